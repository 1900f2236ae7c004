import sys
import time
from dataclasses import replace

import pytest

from bot import jobs
from bot.answering.policy import Guess, guess
from bot.jobs import runner
from bot.labeler import fitting
from bot.sandbox.simulation import after
from bot.slack import outbox as slack_outbox
from bot.training.data import read_training
from labeling.examples import Prediction
from storage.db import answers, decisions, messages, outbox, replies
from storage.db.messages import Message
from storage.db.values import key_of
from tests.bot.nlu.rasa.stand_in import StandIn, listening
from tests.rasa import TOKEN, copy_office
from tests.running import EXAMPLES, example_rows
from tests.support import write_jsonl

ANSWERS = {"refund": "Refunds take *five* days.", "freeze_card": "Freeze it in the app."}
CLEAR, VAGUE = "please refund my payment", "stop the payment"
FOREIGN = "which planet has the most moons"


@pytest.fixture
def bot(make_bot):
    return make_bot(threshold=0.7)


def answering(bot):
    for intent, text in ANSWERS.items():
        answers.put(bot.db, intent, text, bot.maintainer.id)
    bot.run("label")
    return bot


def said(slack, channel=None):
    """The bot's messages that everybody there sees."""
    member = slack.member
    return [m for m in member.messages(channel) if m.is_from_app and not m.only_for]


def press(bot, screen, label):
    screen.press(label)
    bot.work()


def test_from_an_empty_init_to_the_first_answered_question(make_bot, slack):
    bot = make_bot(None)
    bot.ask("how do I get a refund")
    assert said(slack) == []
    assert "there is none yet" in bot.open("/autolf answers").text

    screen = bot.open("/autolf review 1")
    screen.choose(
        "review_menu",
        next(o["value"] for o in screen.find("review_menu").options if '"new"' in o["value"]),
    )
    form = after(bot.maintainer, screen)
    form.fill("Name", "refund")
    form.submit()
    after(bot.maintainer, form).submit()
    bot.work()

    listing = bot.open("/autolf answers")
    listing.press("Write")
    form = after(bot.maintainer, listing)
    form.fill("Answer", "Refunds take five days.")
    form.submit()
    assert "Saved the answer to “Refund”" in after(bot.maintainer, form).text

    bot.ask("How do I get a refund")
    slack.member.wait_message("Refunds take five days.")
    bot.ask("can I get a refund")
    press(bot, slack.member.wait_message("Did you mean"), "Refund")
    assert [message.text for message in said(slack)] == ["Refunds take five days."] * 2


def test_a_direct_message_is_answered_in_place_and_a_mention_in_its_thread(bot, slack):
    answering(bot).ask(CLEAR)
    [reply] = said(slack)
    assert (reply.blocks[0]["text"]["text"], reply.thread_ts) == (ANSWERS["refund"], None)
    asked = slack.member.say(slack.general, f"{slack.mention} {CLEAR}")
    bot.work()
    assert [reply.thread_ts for reply in said(slack, slack.general)] == [asked.ts]


def test_a_foreign_question_and_an_intent_without_an_answer_get_no_answer(bot, slack):
    answering(bot)
    answers.remove(bot.db, "refund")
    bot.ask(FOREIGN, CLEAR)
    assert [reply.text for reply in said(slack)] == ["I don't know yet."] * 2


def test_an_example_that_a_maintainer_moved_gets_its_new_intents_answer(bot, slack):
    text = "stop all payments on my card"
    move = decisions.Decision(
        "example", key_of(text), decisions.MOVE, text, "refund", suggested="freeze_card"
    )
    decisions.record(bot.db, [move], bot.maintainer.id)
    answering(bot).ask(text)
    assert [reply.text for reply in said(slack)] == ["Refunds take five days."]


def test_a_new_question_is_parsed_before_a_backlog_that_was_logged_after_it(bot, slack):
    slack.member.say(slack.member.dm, CLEAR)
    messages.log_all(bot.db, (Message(f"file:{n}", "file", "hi", 0) for n in range(300)))
    runner.run_now(bot.workspace, jobs.Parse())
    first = "SELECT text FROM predictions p JOIN texts t ON t.id = text_id ORDER BY p.id"
    assert bot.db.value(first) == CLEAR


def test_one_reply_a_message_across_redelivery_restart_and_edits(make_bot, slack):
    bot = answering(make_bot(connect=False, threshold=0.7))
    with bot.connected():
        [sent] = bot.ask(CLEAR)
    with bot.connected():
        slack.redeliver(sent.deliveries[0], retry=1)
        slack.member.edit(sent, "freeze my card")
        bot.work()
    assert len(said(slack)) == 1


def test_a_reply_is_not_sent_again_after_a_crash_but_is_after_a_refusal(bot, slack, monkeypatch):
    answering(bot)
    slack.member.say(slack.member.dm, CLEAR)
    runner.run_now(bot.workspace, jobs.Parse())
    slack.faults.fail("chat.postMessage", "service_unavailable")
    slack_outbox.deliver(bot.workspace, bot.client)
    slack.refusals.clear()
    assert said(slack) == []

    now = time.time()
    with monkeypatch.context() as crash, pytest.raises(SystemExit):
        crash.setattr(outbox, "remove", lambda *_: sys.exit())
        crash.setattr(time, "time", lambda: now + 5)
        slack_outbox.deliver(bot.workspace, bot.client)
    for later in (10, 3600):
        monkeypatch.setattr(time, "time", lambda later=later: now + later)
        slack_outbox.deliver(bot.workspace, bot.client)
    assert (len(said(slack)), outbox.count(bot.db)) == (1, 0)


def test_old_imported_and_deleted_messages_get_no_reply(bot, slack):
    answering(bot)
    member, now = slack.member, time.time()
    member.say(member.dm, CLEAR, ts=f"{now - 3600:.6f}")
    messages.log(bot.db, Message("x", "export", CLEAR, now, member.id, member.dm.id, "1.0"))
    deleted = member.say(member.dm, "freeze my card")
    runner.run_now(bot.workspace, jobs.Parse())
    member.delete(deleted)
    slack_outbox.deliver(bot.workspace, bot.client)
    assert said(slack) == []


def test_only_the_asker_chooses_once_and_it_is_a_vote_but_no_approval(bot, slack):
    answering(bot)
    slack.member.say(slack.general, f"{slack.mention} {VAGUE}")
    bot.work()
    offer = slack.member.wait_message("Did you mean", slack.general)
    bot.maintainer.wait_message("Did you mean", slack.general).press("Freeze card")
    bot.maintainer.wait_message("Only the person who asked", slack.general)
    assert replies.hints(bot.db) == {}

    press(bot, offer, "Refund")
    assert [reply.text for reply in said(slack, slack.general)] == ["Refunds take five days."]
    press(bot, offer, "Freeze card")
    slack.member.wait_message("out of date", slack.general)
    [label] = fitting.current(bot.workspace).label([VAGUE])
    assert label.intent == "refund" and "asker" in label.reasons
    assert decisions.of_kind(bot.db, "query") == []


def test_a_channel_that_opted_in_gets_only_sure_answers_to_top_level_questions(make_bot, slack):
    support, logged = (slack.add_channel(name, id=f"C{name}") for name in ("SUPPORT", "LOGGED"))
    bot = answering(
        make_bot(slack={"answer_channels": [support.id], "channels": [logged.id]}, threshold=0.7)
    )
    asked = slack.member.say(support, CLEAR)
    for text in (VAGUE, FOREIGN):
        slack.member.say(support, text)
    slack.member.say(support, CLEAR, thread_ts=asked.ts)
    slack.member.say(logged, CLEAR)
    bot.maintainer.say(support, CLEAR)
    bot.work()
    bot.maintainer.say(support, "I will refund it", thread_ts=asked.ts)
    bot.work()
    assert [reply.thread_ts for reply in said(slack, support)] == [asked.ts]
    assert said(slack, logged) == []
    assert messages.count(bot.db) == 6


def test_an_answer_follows_a_renamed_intent_but_not_a_merged_one(bot, slack):
    answering(bot)
    renamed = {"money_back": EXAMPLES["refund"], "greet": EXAMPLES["greet"]}
    write_jsonl(
        bot.workspace.train, example_rows(renamed | {"freeze_card": EXAMPLES["freeze_card"]})
    )
    bot.run("label")
    bot.ask(CLEAR)
    assert "Money back" in slack.member.wait_message("Refunds take").text

    merged = renamed | {"greet": EXAMPLES["greet"] + EXAMPLES["freeze_card"]}
    write_jsonl(bot.workspace.train, example_rows(merged))
    read_training(bot.workspace)
    assert answers.by_intent(bot.db) == {"money_back": ANSWERS["refund"]}


def test_an_adopted_reply_is_stored_only_as_submitted_and_replaces_nothing_unseen(bot, slack):
    answers.put(bot.db, "refund", "Ask finance.", bot.maintainer.id)
    reply = bot.maintainer.say(
        bot.maintainer.dm,
        f"<!channel> <@{slack.member.id}> see <https://example.org/?a&amp;b|Q&amp;A>",
    )
    bot.maintainer.shortcut("adopt_answer", reply)
    form = bot.maintainer.wait_modal("your own text")
    assert form.value("Answer") == "@channel @user see <https://example.org/?a&b|Q&A>"
    form.search("intent", "refund")
    form.choose("intent", "refund")
    form.fill("Answer", "See the wiki.")
    form.submit()
    again = after(bot.maintainer, form)
    assert "Not saved yet" in again.text and "Ask finance." in again.text
    assert answers.by_intent(bot.db) == {"refund": "Ask finance."}
    again.submit()
    assert answers.by_intent(bot.db) == {"refund": "See the wiki."}


def test_a_stale_remove_button_changes_nothing_and_a_fresh_one_removes(bot):
    def edit_form():
        listing = bot.open("/autolf answers")
        listing.press("Edit")
        return after(bot.maintainer, listing)

    answers.put(bot.db, "refund", "Ask finance.", bot.maintainer.id)
    form = edit_form()
    answers.put(bot.db, "refund", "See the wiki.", "UOTHER")
    form.press("Remove answer")
    assert "out of date" in after(bot.maintainer, form).text
    assert answers.by_intent(bot.db) == {"refund": "See the wiki."}
    edit_form().press("Remove answer")
    assert answers.by_intent(bot.db) == {}


@pytest.mark.parametrize("relay", [False, True])
def test_with_rasa_it_is_silent_unless_it_relays(make_bot, slack, tmp_path, monkeypatch, relay):
    class Assistant(StandIn):
        def answer(self, path, body):
            if path.startswith("/webhooks"):
                heard.append(body["message"])
                return 200, [{"text": "Booked, <!channel>"}]
            return super().answer(path, body)

    heard = []
    monkeypatch.setenv("AUTOLF_RASA_TOKEN", TOKEN)
    with listening(Assistant().handler()) as url:
        bot = make_bot(copy_office(tmp_path / "office"), rasa={"server": url, "relay": relay})
        answers.put(bot.db, "greet", "Hello.", bot.maintainer.id)
        sent = slack.member.say(slack.member.dm, "book a room")
        runner.run_now(bot.workspace, jobs.Parse())
        slack.member.edit(sent, "book two rooms")
        runner.run_now(bot.workspace, jobs.Parse())
    slack_outbox.deliver(bot.workspace, bot.client)
    assert heard == ["book a room"] * relay
    assert [reply.text for reply in said(slack)] == ["Booked, &lt;!channel&gt;"] * relay


SURE = Prediction("a", 0.99, "model", likeliest=(("a", 0.99), ("b", 0.01)))
TORN = Prediction("a", 0.5, "model", likeliest=(("a", 0.5), ("c", 0.3), ("b", 0.15)))


@pytest.mark.parametrize(
    ("said", "threshold", "expected"),
    [
        (SURE, 0.7, Guess("a")),
        (SURE, 1.0, Guess(choices=("a", "b"))),
        (replace(SURE, intent="c"), 0.7, Guess()),
        (Prediction("a", 0.05, "model", True, likeliest=(("a", 0.05),)), 0.7, Guess()),
        (TORN, 0.3, Guess(choices=("a", "b"))),
    ],
)
def test_it_answers_outright_only_when_the_model_is_sure(said, threshold, expected):
    assert guess(said, threshold, {"a", "b"}) == expected
