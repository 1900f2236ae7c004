import httpx
import pytest

from bot import jobs
from bot.helpdesk import upload_views, uploading
from bot.jobs import runner
from labeling.errors import InputError
from storage.db import answers, decisions
from tests.bot.helpdesk.conftest import ANSWERS
from tests.bot.helpdesk.steps import KNOWN, deliver

SHEET = f"question,answer\n{KNOWN},Two days.\nwhen do you open,At nine.\n".encode()


def shows(bot, text):
    bot.slack.wait_for(lambda: deliver(bot) or text in bot.maintainer.modal.text)
    return bot.maintainer.modal


def upload(bot, content, name="faq.csv"):
    bot.open("/autolf faq").press("Load a sheet")
    form = shows(bot, "A CSV or Excel file")
    form.attach("A CSV or Excel file", name, content)
    form.submit()
    bot.slack.wait_for(lambda: jobs.PreviewSheet.is_requested(bot.db))
    runner.run_requested(bot.workspace, jobs.PreviewSheet.lane)


def test_an_upload_is_previewed_then_published_and_can_be_undone(desk):
    upload(desk, SHEET, "../my faq.csv")
    preview = shows(desk, "1 new entry, 1 changed answer, 1 new question")
    assert "Before: Refunds take five days.\nAnswer: Two days." in preview.text
    assert answers.by_intent(desk.db) == ANSWERS

    answers.put(desk.db, "refund", "Two days.", "UOTHER")
    preview.submit()
    shows(desk, "Not published yet").submit()
    done = shows(desk, "Published")
    assert answers.by_intent(desk.db)["when do you open"] == "At nine."
    assert [approval.maintainer for approval in decisions.approvals(desk.db)] == ["UMAINTAINER"]
    assert not list(desk.workspace.state.rglob("*.csv"))
    done.press("Undo")
    shows(desk, "Undone")
    assert "when do you open" not in answers.by_intent(desk.db)


def test_a_faulty_upload_names_its_line(desk):
    upload(desk, SHEET + b"is there a garage,\n")
    shows(desk, "Nothing was changed. faq.csv, line 4: 'is there a garage' has no answer")


def test_an_app_installed_without_the_scope_is_told_what_to_do(desk, slack):
    file = slack.workspace.add_private_file("faq.csv", SHEET)
    assert httpx.get(file["url_private"]).status_code == 302
    slack.scopes.discard("files:read")
    desk.open("/autolf faq").press("Load a sheet")
    view_id = shows(desk, "installed without files:read").data["id"]
    with pytest.raises(InputError, match="needs files:read"):
        uploading.fetch(desk.workspace, desk.client, "U1", file)
    with pytest.raises(Exception, match="missing_scope"):
        desk.client.views_update(view_id=view_id, view=upload_views.upload_form())
    slack.refusals.clear()


def test_the_token_goes_to_slack_alone(desk, slack):
    elsewhere = slack.url.replace("127.0.0.1", "localhost")
    with pytest.raises(InputError, match="not stored in Slack"):
        uploading.fetch(desk.workspace, desk.client, "U1", {"url_private": f"{elsewhere}/files/F1"})


def test_the_preview_shows_which_entry_a_rewritten_row_replaces(make_bot):
    bot = make_bot(None)
    upload(bot, b"question,answer\nwhen do you open,At nine.\n")
    shows(bot, "1 new entry").submit()
    shows(bot, "Published").close()
    upload(bot, b"question,answer\nwhat are your opening hours,From ten.\n")
    shows(bot, "“what are your opening hours” takes the place of “when do you open”.").submit()
    shows(bot, "Published")
    assert list(answers.by_intent(bot.db).values()) == ["From ten."]
