"""From channel talk to a filed issue."""

import time
from dataclasses import replace

import pytest
from hypothesis import given, settings

from bot import jobs
from bot.jobs.runner import run_now, run_requested
from bot.reports import filing_views, form_views, views
from bot.reports.filing import decide
from bot.reports.writing import MAX_PART, part_of
from bot.sandbox import Post, validate_view
from bot.sandbox.simulation import after
from bot.slack.client import Identity
from bot.slack.outbox import deliver
from storage.db import chat, decisions, erasing, outbox, reports
from storage.db.draft_content import OFFERED, Content, Line
from storage.db.drafts import StoredDraft
from storage.db.reports import Evidence, Report
from tests.bot.privacy.test_forgetting import traces_of
from tests.bot.reports.steps import (
    BUG,
    FILE_IT,
    OTHER_BUG,
    REQUESTS,
    finish,
    open_drafts,
    open_first,
    pick,
    press,
    report,
    stored_draft,
)
from tests.bot.slack.test_block_limits import PING, marked_up, texts
from tests.support import autolf


def test_watching_begins_by_telling_the_channel_and_takes_nothing_from_before(make_bot, slack):
    bot = make_bot(None, reports={"quiet_minutes": 0})
    earlier = slack.member.say(slack.general, "lunch?")
    slack.maintainer.command("/autolf watch", slack.general)
    slack.maintainer.wait_modal()
    finish(bot, "is watched")
    slack.member.wait_message("reads this channel", slack.general)
    slack.member.edit(earlier, BUG)
    sent = report(bot)
    assert bot.db.column("SELECT count(*) FROM chat") == [1]

    slack.maintainer.command("/autolf unwatch", slack.general)
    slack.member.say(slack.general, "and another thing")
    slack.member.say(slack.general, "and one in the thread", sent.ts)
    assert bot.db.column("SELECT count(*) FROM chat") == [1]


def test_a_channel_that_the_bot_is_not_in_is_not_watched(make_bot, slack):
    bot = make_bot(None)
    slack.maintainer.command("/autolf watch", slack.add_channel("elsewhere", has_bot=False))
    slack.maintainer.wait_modal()
    finish(bot, "/invite")
    assert chat.watched_channels(bot.db) == {}
    slack.refusals.clear()


def test_the_list_says_what_it_waits_for_and_can_have_it_read_now(make_bot, slack):
    bot = make_bot(None)
    chat.watch(bot.db, slack.general.id, slack.maintainer.id, since=0)
    sent = slack.member.say(slack.general, BUG)
    assert "1 new message into conversations. Read 0 finished" in run_now(
        bot.workspace, jobs.Reports()
    )
    listing = bot.open("/autolf bugs")
    assert "quiet for 30 minutes, so the latest will be read in about 30 minutes" in listing.text
    assert "No drafts wait" not in listing.text
    press(bot, listing, "Read now")
    while not run_requested(bot.workspace, "reports"):
        time.sleep(0.01)
    deliver(bot.workspace, bot.client)
    assert "yet to read" not in bot.maintainer.wait_modal("1 person met it").text

    slack.member.say(slack.general, "I expected it to download a quuxish file.", sent.ts)
    run_now(bot.workspace, jobs.Reports())
    assert "quuxish" in open_drafts(bot)[0].content.body


@pytest.mark.parametrize("hub", ["github", "gitlab"], indirect=True)
def test_a_report_is_filed_once_on_a_press_masked_and_with_a_reply_in_its_thread(bot, slack, hub):
    slack.member.say(slack.general, "anyone up for lunch?", ts="1000.000001")
    sent = report(bot, f"{BUG} It fails for <@UMAINTAINER> and real.person@corp.io too.")
    screen = open_first(bot)
    assert "zephyrine export crashes" in screen.text
    assert hub.issues == []

    screen.press(FILE_IT)
    after(bot.maintainer, screen)
    finish(bot, "Filed: ")
    filed = bot.maintainer.modal
    screen.press(FILE_IT)
    after(bot.maintainer, filed)
    finish(bot, "Filed: ")

    [issue] = hub.issues
    assert "zephyrine export crashes" in issue.body
    assert not any(secret in issue.body for secret in ("real.person", "UMAINTAINER", "Hi,"))
    [reply] = [call for call in slack.calls if call.arguments.get("thread_ts") == sent.ts]
    assert "now filed" in reply.arguments["text"]
    assert [d.maintainer for d in decisions.of_kind(bot.db, "bug")] == [slack.maintainer.id]


@pytest.mark.parametrize("is_member", [True, False])
def test_the_screen_says_when_the_tracker_dropped_the_labels(bot, hub, is_member):
    hub.is_member = is_member
    report(bot)
    press(bot, open_first(bot), FILE_IT)
    is_warned = "did not set these labels: bug" in finish(bot, "Filed: ").text
    assert (hub.issues[0].labels, is_warned) == ((["bug"], False) if is_member else ([], True))


def test_a_time_out_that_did_file_is_not_filed_again(bot, hub):
    report(bot)
    hub.break_next_write(takes_effect=True, status=502)
    press(bot, open_first(bot), FILE_IT)
    finish(bot, "Filed: ")
    assert len(hub.issues) == 1


def test_text_that_may_be_private_reaches_a_public_repository_only_when_confirmed(bot, slack, hub):
    hub.visibility = "public"
    private = slack.add_channel("secret", private=True)
    slack.maintainer.shortcut("draft_report", slack.member.say(private, BUG))
    slack.maintainer.wait_modal()
    press(bot, finish(bot, "zephyrine"), FILE_IT)
    question = finish(bot, "private channel")
    assert hub.issues == []
    press(bot, question, "File it in public")
    finish(bot, "Filed: ")
    assert len(hub.issues) == 1
    assert slack.refusals.pop().error == "missing_scope"  # for the private channel's history


def test_where_the_bot_cannot_post_the_screens_say_so(bot, slack, hub):
    elsewhere = slack.add_channel("elsewhere", has_bot=False)
    press(bot, pick(bot, slack.member.say(elsewhere, BUG), "zephyrine"), "Ask the reporter")
    screen = finish(bot, "could not post in that channel, so nobody was asked")
    assert "reporter was asked" not in screen.text and screen.find_all("Ask the reporter")
    press(bot, screen, FILE_IT)
    assert "could not post the link in the thread" in finish(bot, "Filed: ").text
    assert (len(hub.issues), outbox.count(bot.db)) == (1, 0)
    assert {refusal.error for refusal in slack.refusals} == {"not_in_channel"}
    slack.refusals.clear()


def test_the_reporter_is_whoever_wrote_the_picked_message(make_bot, slack):
    bot = make_bot(None, reports={"quiet_minutes": 0})
    root = slack.maintainer.say(slack.general, "Release 4.3 is out")
    sent = slack.member.say(slack.general, BUG, root.ts)
    screen = pick(bot, sent, "zephyrine")
    assert f"Reported by <@{slack.member.id}>" in screen.text and "4.3" not in screen.text
    other = slack.add_user("other").say(slack.general, OTHER_BUG, root.ts)
    press(bot, screen, "Ask the reporter")
    finish(bot, "has asked")
    slack.member.wait_message(f"<@{slack.member.id}> To make this a bug report", slack.general)

    press(bot, pick(bot, other, "has this draft already"), "Draft it separately")
    assert "zephyrine" not in finish(bot, "password reset").text
    slack.member.say(slack.general, "I expected it to download a quuxish file.", root.ts)
    bot.work()
    bodies = [draft.content.body for draft in sorted(open_drafts(bot), key=lambda d: d.id)]
    assert [("quuxish" in b, "password" in b) for b in bodies] == [(True, False), (False, True)]


def test_a_draft_shows_why_it_is_one_who_met_it_and_the_screenshot(bot, slack):
    sent = slack.member.say(slack.general, BUG)
    place = {"channel": slack.general.id, "channel_type": "channel", "thread_ts": sent.ts}
    file = {"id": "F1", "name": "a.png", "mimetype": "image/png", "filetype": "png"}
    ts = f"{float(sent.ts) + 1:.6f}"
    shared = {"type": "message", "subtype": "file_share", "text": "", "files": [file], "ts": ts}
    slack.send_event(shared | place | {"user": slack.member.id})
    slack.wait_for(lambda: chat.holds(bot.db, slack.general.id, ts))
    bot.work()
    text = open_first(bot).text
    assert f"/p{ts.replace('.', '')}|Screenshot>" in text
    assert "Drafted because of this sentence: “" in text and "1 person met it" in text


def test_an_issue_that_exists_is_shown_whatever_is_deleted_after_it(bot, slack, hub):
    sent = report(bot)
    more = slack.member.say(slack.general, "I expected it to download a quuxish file.", sent.ts)
    remark = slack.maintainer.say(slack.general, "Let me look.", sent.ts)
    bot.work()
    press(bot, open_first(bot), FILE_IT)
    finish(bot, "Filed: ")
    slack.member.delete(more)
    bot.work()
    screen = pick(bot, sent, "has this draft already")
    assert "/issues/1" in screen.text and not screen.find_all(FILE_IT)
    slack.member.delete(sent)
    bot.work()
    assert "/issues/1" in pick(bot, remark, "has this draft already").text
    assert not traces_of(bot, "quuxish") and not traces_of(bot, "zephyrine")


def test_after_a_failed_try_the_answer_shows_and_an_issue_that_arose_is_not_doubled(
    bot, slack, hub
):
    sent = report(bot)
    hub.break_next_write(takes_effect=True)
    hub.requests_allowed = 2  # so that the look-up after it fails too
    hub.visibility = "public"
    press(bot, open_first(bot), FILE_IT)
    screen = finish(bot, "rate limit")
    slack.member.say(slack.general, "I expected it to download a quuxish file.", sent.ts)
    bot.work()
    screen = press(bot, screen, "Back")
    assert "quuxish" in screen.text
    press(bot, screen, "Make it a request")
    hub.requests_allowed = 99
    press(bot, finish(bot, "now a request"), FILE_IT)
    assert "It was there already, so nothing was added" in finish(bot, "Filed: ").text
    assert len(hub.issues) == 1


def test_a_watched_channel_counts_as_public_only_while_its_events_say_so(bot, slack, hub):
    hub.visibility = "public"
    report(bot)
    press(bot, open_first(bot), FILE_IT)
    finish(bot, "Filed: ")

    made_private = slack.add_channel("secret", private=True)
    chat.watch(bot.db, made_private.id, slack.maintainer.id, since=0)
    chat.note_privacy(bot.db, made_private.id, True)
    bot.maintainer.modal.close()
    slack.maintainer.shortcut("draft_report", slack.member.say(made_private, BUG))
    slack.maintainer.wait_modal()
    press(bot, finish(bot, "zephyrine"), FILE_IT)
    finish(bot, "private channel")
    assert len(hub.issues) == 1
    assert slack.refusals.pop().error == "missing_scope"


def test_a_picked_thread_is_followed_only_once_its_reporter_is_asked(make_bot, slack):
    bot = make_bot(None, reports={"quiet_minutes": 0})
    root = slack.member.say(slack.general, BUG)
    slack.maintainer.shortcut("draft_report", root)
    slack.maintainer.wait_modal()
    screen = finish(bot, "zephyrine")
    slack.member.say(slack.general, "Anyway, lunch?", root.ts)
    press(bot, screen, "Ask the reporter")
    finish(bot, "has asked")
    slack.member.say(slack.general, "I expected a file.", root.ts)
    assert bot.db.column("SELECT text FROM chat") == [BUG, "I expected a file."]


def test_the_shortcut_drafts_a_whole_thread_that_the_detector_would_pass_over(make_bot, slack):
    bot = make_bot(None, reports={"quiet_minutes": 0})
    root = slack.member.say(slack.general, "The total looks odd to me.")
    reply = slack.member.say(slack.general, "It should be 12 euros.", thread_ts=root.ts)
    slack.maintainer.shortcut("draft_report", reply)
    slack.maintainer.wait_modal()
    screen = finish(bot, "looks odd")
    assert "12 euros" in screen.text
    form = press(bot, screen, "Get the Markdown")
    assert "12 euros" in form.value("value")
    form.submit()
    marked = after(bot.maintainer, form)
    assert "Marked as filed" in marked.text
    assert open_drafts(bot) == []
    press(bot, marked, "Undo")
    assert len(open_drafts(bot)) == 1


def test_the_reporter_is_asked_once_and_the_answer_joins_the_draft(bot, slack):
    sent = report(bot)
    screen = open_first(bot)
    press(bot, screen, "Ask the reporter")
    assert "Ask the reporter" not in finish(bot, "has asked").text
    press(bot, screen, "Ask the reporter")
    finish(bot, "asked already")
    assert sum("could you add" in m.text for m in slack.member.messages(slack.general)) == 1
    slack.member.say(slack.general, "I expected it to download a quuxish file.", sent.ts)
    bot.work()
    [draft] = open_drafts(bot)
    assert "quuxish" in draft.content.body
    screen.press(FILE_IT)
    bot.maintainer.wait_modal("out of date")


def test_a_dismissed_draft_stays_away_until_it_is_reopened(bot, slack):
    sent = report(bot)
    listing = press(bot, open_first(bot), "Dismiss")
    slack.member.say(slack.general, "It still crashes.", sent.ts)
    bot.work()
    assert open_drafts(bot) == []
    press(bot, listing, "Undo")
    assert len(open_drafts(bot)) == 1


def test_words_that_the_author_edits_out_leave_a_dismissed_draft_which_stays_away(bot, slack):
    sent = report(bot)
    press(bot, open_first(bot), "Dismiss")
    slack.member.edit(sent, BUG.replace("zephyrine ", ""))
    bot.run("expire")
    assert not traces_of(bot, "zephyrine")
    assert open_drafts(bot) == []


@pytest.mark.parametrize(("action", "state"), [("file", "filed"), ("dismiss", "dismissed")])
def test_a_request_that_was_decided_already_is_pointed_out(bot, action, state):
    report(bot, REQUESTS[0])
    decide(bot.db, open_drafts(bot)[0], action, "U1")
    report(bot, REQUESTS[1])
    assert f"Like an earlier report ({state})" in open_first(bot).text


def test_the_title_of_the_markdown_to_copy_pings_nobody():
    draft = StoredDraft(1, Content("bug", (Line("title", "Export fails for @user"),)))
    assert "@user" not in str(filing_views.markdown_form(draft))


def test_enough_decisions_bring_in_the_second_stage(bot):
    evidence = {"detected": 0.7, "is_maintainer": 0, "earlier_reports": 0}
    for number in range(60):
        text = (
            f"{BUG} Build {number}."
            if number % 2
            else f"How do I set up the printer on floor {number}?"
        )
        draft = stored_draft(bot, text, Evidence(evidence))
        decide(bot.db, draft, "file" if number % 2 else "dismiss", "U1")
    report(bot)
    [draft] = open_drafts(bot)
    assert draft.confidence != reports.of_draft(bot.db, draft.id)[0].evidence.numbers["detected"]
    assert draft.confidence > 0.5


@pytest.mark.parametrize("way", ["purge", "delete", "expire"])
@pytest.mark.parametrize("decided", [False, True])
def test_erasing_leaves_no_trace_of_talk_or_drafts(bot, slack, monkeypatch, way, decided):
    monkeypatch.chdir(bot.workspace.folder)
    sent = report(bot)
    if decided:
        press(bot, open_first(bot), "Dismiss")
    assert traces_of(bot, "zephyrine")
    if way == "purge":
        assert autolf("purge", "--user", slack.member.id).exit_code == 0
    elif way == "delete":
        slack.member.delete(sent)
    else:
        erasing.expire(bot.db, time.time() + 1, 100)
        bot.run("expire")
    slack.redeliver(sent.deliveries[0], retry=1)
    bot.work()
    assert not traces_of(bot, "zephyrine")


def test_a_huge_paste_and_a_thread_of_two_pages_are_drafted(bot, slack):
    root = slack.member.say(slack.general, f"{BUG} ```{'Traceback line 1' * 2400}```")
    slack.say_all(
        Post(slack.member, slack.general, f"Still broken {n}.", root.ts) for n in range(250)
    )
    slack.maintainer.shortcut("draft_report", root)
    slack.maintainer.wait_modal()
    assert "The rest is in the conversation" in finish(bot, "zephyrine").text


@settings(max_examples=15)
@given(texts, texts)
def test_a_drafts_screens_fit_and_ping_nobody(title, sentence):
    part = part_of([sentence] * 3)
    assert len(part) <= MAX_PART
    lines = [Line(name, part, 1, 1) for name in ("reason", "observed", "steps", "description")]
    lines += [Line("title", title), *[Line("steps", part, 1, 1, OFFERED)] * 30]
    draft = StoredDraft(1, Content("bug", tuple(lines), outdated=True))
    told = [Report(1, 1, 1, "bug", 0.9, Evidence(), False, "C1", "1.1", None, "U1", 1)]
    told += [replace(told[0], id=number) for number in range(2, 300)]
    shown = views.draft_view(
        draft,
        told,
        Identity("T1", "U0", "https://example.org/"),
        quoted_from=[],
        people=[f"U{number}" for number in range(500)],
        similar=draft,
        repository="a/b",
    )
    forms = (
        form_views.edit_form(draft),
        form_views.merge_form(draft),
        form_views.split_form(draft, told),
    )
    for view in (shown, *forms, filing_views.markdown_form(draft)):
        validate_view(view)
        assert not any(PING in source for source in marked_up(view))


def test_a_paste_is_shown_once_and_leaves_the_title_whole(bot):
    report(bot, "The nightly backup crashes with this:\n```\nOSError: disk quota exceeded\n```")
    assert open_first(bot).text.count("disk quota") == 1
    assert open_drafts(bot)[0].content.title == "The nightly backup crashes"
