"""From channel talk to a filed issue."""

import time

import pytest
from hypothesis import given

from bot import jobs
from bot.jobs.runner import run_now
from bot.reports import views as blocks
from bot.reports.filing import decide
from bot.reports.writing import MAX_PART, part_of
from bot.sandbox import Post, validate_view
from bot.sandbox.github import FakeGitHub
from bot.sandbox.gitlab import FakeGitLab
from bot.sandbox.simulation import after
from storage.db import chat, decisions, drafts, erasing
from storage.db.drafts import Content, StoredDraft
from tests.bot.privacy.test_forgetting import traces_of
from tests.bot.slack.test_block_limits import PING, marked_up, texts
from tests.support import autolf

BUG = (
    "Hi, I think I found a bug: the zephyrine export crashes since the last update. "
    "When I click Export, it throws an error and no file is downloaded. "
    "This worked in the previous version, so it looks like a regression."
)
FILE_IT = "bug_file#0"
REQUESTS = [
    "Please add a dark mode to the portal.",
    "It would be great if the portal had a dark mode.",
]


@pytest.fixture
def hub(request, monkeypatch):
    kind = getattr(request, "param", "github")
    with {"github": FakeGitHub, "gitlab": FakeGitLab}[kind]() as fake:
        monkeypatch.setenv(f"{kind.upper()}_TOKEN", fake.token)
        fake.settings = {"kind": kind, "repository": fake.repository, "api_url": fake.api_url}
        yield fake


def watching(make_bot, slack, **settings):
    bot = make_bot(reports={"quiet_minutes": 0}, **settings)
    chat.watch(bot.db, slack.general.id, slack.maintainer.id, since=0)
    return bot


@pytest.fixture
def bot(make_bot, slack, hub):
    return watching(make_bot, slack, tracker=hub.settings)


def report(bot, text=BUG):
    sent = bot.slack.member.say(bot.slack.general, text)
    bot.work()
    return sent


def press(bot, screen, label):
    screen.press(label)
    return after(bot.maintainer, screen)


def open_first(bot):
    return press(bot, bot.open("/autolf bugs"), "Open")


def finish(bot, text):
    """Let the job behind a placeholder run, and wait for what it shows."""

    def is_shown():
        bot.work()
        return text in bot.maintainer.modal.text

    while not is_shown():
        assert "One moment" in bot.maintainer.modal.text
        time.sleep(0.02)
    return bot.maintainer.modal


def open_drafts(bot):
    return drafts.still_open(bot.db, slice(0, 99))


def test_watching_begins_by_telling_the_channel_and_takes_nothing_from_before(make_bot, slack):
    bot = make_bot(reports={"quiet_minutes": 0})
    earlier = slack.member.say(slack.general, "lunch?")
    slack.maintainer.command("/autolf watch", slack.general)
    slack.maintainer.wait_modal()
    finish(bot, "is watched")
    slack.member.wait_message("reads this channel", slack.general)
    slack.member.edit(earlier, BUG)
    sent = report(bot)
    assert bot.db.column("SELECT count(*) FROM chat") == [1]

    slack.maintainer.command("/autolf unwatch", slack.general)
    report(bot, "and another thing")
    slack.member.say(slack.general, "and one in the thread", sent.ts)
    assert bot.db.column("SELECT count(*) FROM chat") == [1]


def test_a_channel_that_the_bot_is_not_in_is_not_watched(make_bot, slack):
    bot = make_bot()
    slack.maintainer.command("/autolf watch", slack.add_channel("elsewhere", has_bot=False))
    slack.maintainer.wait_modal()
    finish(bot, "/invite")
    assert chat.watched_channels(bot.db) == {}
    slack.refusals.clear()


def test_a_dialog_is_not_read_before_it_has_gone_quiet(make_bot, slack):
    bot = make_bot(reports={"quiet_minutes": 30})
    chat.watch(bot.db, slack.general.id, slack.maintainer.id, since=0)
    slack.member.say(slack.general, BUG)
    assert "1 message untangled, 0 dialogs read" in run_now(bot.workspace, jobs.Reports())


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
    bot = make_bot(reports={"quiet_minutes": 0})
    root = slack.member.say(slack.general, BUG)
    slack.maintainer.shortcut("draft_report", root)
    slack.maintainer.wait_modal()
    screen = finish(bot, "zephyrine")
    slack.member.say(slack.general, "Anyway, lunch?", root.ts)
    press(bot, screen, "Ask the reporter")
    slack.member.say(slack.general, "I expected a file.", root.ts)
    assert bot.db.column("SELECT text FROM chat") == [BUG, "I expected a file."]


def test_the_shortcut_drafts_a_whole_thread_that_the_detector_would_pass_over(make_bot, slack):
    bot = make_bot()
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
    assert "Ask the reporter" not in press(bot, screen, "Ask the reporter").text
    bot.work()
    slack.member.wait_message("could you add", slack.general)
    slack.member.say(slack.general, "I expected it to download a quuxish file.", sent.ts)
    bot.work()
    [draft] = open_drafts(bot)
    assert "quuxish" in draft.content.body
    screen.press(FILE_IT)
    bot.maintainer.wait_modal("out of date")


def test_an_edit_by_a_maintainer_is_masked_and_outlasts_new_talk(bot, slack):
    sent = report(bot)
    form = press(bot, open_first(bot), "Edit")
    form.fill(form.elements[0], "Export fails for real.person@corp.io")
    form.submit()
    after(bot.maintainer, form)
    slack.member.say(slack.general, "It still crashes.", sent.ts)
    bot.work()
    [draft] = open_drafts(bot)
    assert draft.content.title.startswith("Export fails for ")
    assert "real.person" not in draft.content.title


def test_a_pinned_draft_is_flagged_when_its_author_takes_words_back(bot, slack, hub):
    sent = report(bot)
    form = press(bot, open_first(bot), "Edit")
    form.submit()
    screen = after(bot.maintainer, form)
    slack.member.edit(sent, BUG.replace("zephyrine ", ""))
    bot.work()
    screen = press(bot, screen, FILE_IT)
    assert "words that they took back" in screen.text
    assert hub.issues == []
    form = press(bot, screen, "Edit")
    form.submit()
    assert "took back" not in after(bot.maintainer, form).text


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
    bot.work()
    assert bot.db.column("SELECT content FROM drafts") == [None]
    assert decisions.of_kind(bot.db, "bug") == []


def test_a_second_report_of_one_fault_points_to_the_first(bot, slack):
    slack.maintainer.say(slack.general, BUG.replace("Hi, ", ""), ts="1000.000001")
    report(bot)
    first, second = sorted(open_drafts(bot), key=lambda draft: draft.id)
    assert second.similar == first.id


def test_people_who_ask_for_one_thing_share_a_draft(bot, slack):
    for user, text in zip((slack.member, slack.maintainer), REQUESTS, strict=True):
        user.say(slack.general, text)
        bot.work()
    [draft] = open_drafts(bot)
    assert (draft.kind, draft.content.parts["requests"].splitlines()) == ("request", REQUESTS)
    assert "2 people asked" in open_first(bot).text
    bot.run("summary")
    bot.maintainer.wait_message("1 draft of bug reports and requests")


@pytest.mark.parametrize(("action", "state"), [("file", "filed"), ("dismiss", "dismissed")])
def test_a_request_that_was_decided_already_is_pointed_out(bot, action, state):
    report(bot, REQUESTS[0])
    decide(bot.db, open_drafts(bot)[0], action, "U1")
    report(bot, REQUESTS[1])
    assert f"Like an earlier report ({state})" in open_first(bot).text


def test_the_title_of_the_markdown_to_copy_pings_nobody():
    content = Content("Export fails for @user", {"observed": "It fails."})
    draft = StoredDraft(1, "bug", 1, content, 0.9, 0, False, False, None, None, 0, None)
    assert "@user" not in str(blocks.markdown_form(draft))


def test_enough_decisions_bring_in_the_second_stage(bot):
    evidence = {"detected": 0.7, "is_maintainer": 0, "earlier_reports": 0}
    for number in range(60):
        text = (
            f"{BUG} Build {number}."
            if number % 2
            else f"How do I set up the printer on floor {number}?"
        )
        content = Content(text[:40], {"observed": text}, evidence=evidence)
        draft = drafts.find(bot.db, drafts.create(bot.db, "bug", content, 0.7))
        decide(bot.db, draft, "file" if number % 2 else "dismiss", "U1")
    report(bot)
    [draft] = open_drafts(bot)
    assert draft.confidence != draft.content.evidence["detected"]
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


def test_a_huge_paste_and_a_huge_thread_are_drafted(bot, slack):
    root = slack.member.say(slack.general, f"{BUG} ```{'Traceback line 1' * 2400}```")
    slack.say_all(
        Post(slack.member, slack.general, f"Still broken {n}.", root.ts) for n in range(2000)
    )
    slack.maintainer.shortcut("draft_report", root)
    slack.maintainer.wait_modal()
    assert "The rest is in the conversation" in finish(bot, "zephyrine").text


@given(texts, texts)
def test_a_drafts_screens_fit_and_ping_nobody(title, sentence):
    part = part_of([sentence] * 3)
    assert len(part) <= MAX_PART
    content = Content(title, {"observed": part, "expected": "", "steps": part, "description": part})
    draft = StoredDraft(1, "bug", 1, content, 0.9, 0, False, False, None, None, 0, None)
    links = ["https://example.org/p1"] * 30
    shown = blocks.draft_view(draft, links=links, people=1, similar=draft, repository="a/b")
    for view in (shown, blocks.edit_form(draft), blocks.markdown_form(draft)):
        validate_view(view)
        assert not any(PING in source for source in marked_up(view))
