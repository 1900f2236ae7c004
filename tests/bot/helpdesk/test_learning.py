import json

import pytest

from bot import jobs
from bot.jobs import runner
from bot.sandbox.simulation import after
from storage.db import answers, decisions, erasing, people_replies
from tests.bot.curating import everything_stored
from tests.bot.helpdesk.steps import REPLY, UNKNOWN, ask, deliver, follow
from tests.support import autolf

ALIKE = "is there a shed for my bicycle here"
THREADS = [
    (UNKNOWN, [("UB", "No idea, sorry, I always walk."), ("UC", REPLY), ("UA", "thanks!")]),
    (ALIKE, [("UB", "Which building are you in?"), ("UC", "Try behind the canteen, I think.")]),
    ("who orders the coffee beans", [("UC", "The office manager does that.")]),
    ("is anybody there", [("UC", "yes")]),
]


def answer_in_thread(bot, question, text):
    asked = ask(bot, question, channel=bot.slack.general)
    said = bot.maintainer.say(bot.slack.general, text, asked.ts)
    runner.run_now(bot.workspace, jobs.Propose())
    return said


def open_proposal(bot):
    return follow(bot, follow(bot, bot.open("/autolf review"), "Read replies"), "Open")


def test_a_reply_in_a_thread_is_offered_masked_and_published_by_a_press(desk, slack):
    ask(desk, ALIKE, slack.add_user("other"))
    answer_in_thread(desk, UNKNOWN, f"{REPLY} Ask jane.doe@corp.io for a key.")
    form = open_proposal(desk)
    assert ALIKE in form.text
    assert "jane.doe" not in str(form.data)
    assert len(answers.by_intent(desk.db)) == 2

    form.submit()
    assert "Give the new entry a title" in str(form.errors)
    form.fill("Or a new entry, titled", "Bike parking")
    form.submit()
    assert "made up: name@example.com" in str(form.errors)
    assert len(answers.by_intent(desk.db)) == 2
    form.fill("Its answer", f"{REPLY} Ask keys@corp.io for a key.")
    form.submit()
    assert "Published. 2 questions get “Bike parking”" in after(desk.maintainer, form).text
    assert {a.maintainer for a in decisions.approvals(desk.db)} == {desk.maintainer.id}
    ask(desk, ALIKE)
    assert "Automatic answer · Bike parking" in slack.member.wait_message(REPLY).text
    assert people_replies.count_proposed(desk.db) == 0


def test_a_reply_can_be_the_same_as_an_existing_answer(desk, slack):
    question = "my payment should be reversed"
    answer_in_thread(desk, question, "A refund takes about five days.")
    form = open_proposal(desk)
    assert "“Refund” says something similar" in form.text
    form.search("The same as an existing answer", "five")
    form.choose("The same as an existing answer", "Refund")
    form.submit()
    assert [(a.text, a.intent) for a in decisions.approvals(desk.db)] == [(question, "refund")]
    assert answers.by_intent(desk.db)["refund"] == "Refunds take five days."


def test_a_dismissed_reply_can_come_back(desk):
    answer_in_thread(desk, UNKNOWN, REPLY)
    screen = follow(desk, open_proposal(desk), "Not for the FAQ")
    assert "No reply from a person waits" in screen.text
    assert REPLY in follow(desk, screen, "Undo").text


@pytest.mark.parametrize("how", ["delete", "forget", "edit"])
def test_an_erased_reply_leaves_the_proposals_for_good(desk, slack, how):
    said = answer_in_thread(desk, UNKNOWN, REPLY)
    assert erasing.count_erasable(desk.db, desk.maintainer.id) == 1
    if how == "delete":
        desk.maintainer.delete(said)
    elif how == "edit":
        desk.maintainer.edit(said, "It has moved to the yard.")
    else:
        assert erasing.purge_user(desk.db, desk.maintainer.id).messages == 1
    slack.redeliver(said.deliveries[0])
    assert "canteen" not in str(everything_stored(desk))


def test_an_export_proposes_the_most_repeated_question_with_its_best_reply(
    make_bot, tmp_path, monkeypatch
):
    bot, export, day = make_bot(None), tmp_path / "export", []
    for number, (question, said) in enumerate(THREADS):
        for turn, (user, text) in enumerate([("UA", question), *said]):
            start = f"17000000{number}0.000000"
            day.append(
                {"user": user, "text": text, "ts": f"{start[:-1]}{turn}", "thread_ts": start}
            )
    secret = [message | {"text": f"{message['text']} zanzibar"} for message in day]
    for name, listing, content in (("help", "channels", day), ("board", "groups", secret)):
        (export / name).mkdir(parents=True)
        (export / name / "2023-11-14.json").write_text(json.dumps(content))
        (export / f"{listing}.json").write_text(json.dumps([{"id": f"C{name}", "name": name}]))
    monkeypatch.chdir(bot.workspace.folder)
    mistyped = autolf("faq", "--propose", export, "--channel", "help", "--channel", "hlep")
    assert mistyped.exit_code == 1 and "in a channel named hlep" in mistyped.stderr
    for _ in range(2):
        result = autolf("faq", "--propose", export)
        assert f"2 × {UNKNOWN}" in result.stdout.splitlines()[0]
        assert "3 questions with a reply, and proposed 2 entries" in result.stdout
    assert answers.by_intent(bot.db) == {}
    assert "zanzibar" not in str(everything_stored(bot))
    listing = follow(bot, bot.open("/autolf faq"), "Read replies")
    assert follow(bot, listing, listing.find_all("Open")[0]).value("Its answer") == REPLY


def test_a_channels_history_proposes_answers(desk, slack):
    people = {name: slack.add_user(name) for name in ("UA", "UB", "UC")}
    with slack.outage():
        for question, said in THREADS:
            asked = people["UA"].say(slack.general, question)
            for name, text in said:
                people[name].say(slack.general, text, asked.ts)
    desk.open("/autolf faq").press("Read its history")
    slack.wait_for(lambda: deliver(desk) or "Found 3 questions" in desk.maintainer.modal.text)
    runner.run_now(desk.workspace, jobs.Propose())
    listing = follow(desk, desk.maintainer.modal, "Read replies")
    assert f"Asked 2 times. Reply: {REPLY}" in listing.text
    assert not any(message.is_from_app for message in slack.member.messages(slack.general))


def test_a_question_about_another_floor_starts_unticked(desk, slack):
    ask(desk, "where is the printer on floor 3?", slack.add_user("other"))
    answer_in_thread(desk, "where is the printer on floor 2?", "It is next to the kitchen.")
    form = open_proposal(desk)
    assert "floor 3" in form.text
    form.fill("Or a new entry, titled", "Printer")
    form.submit()
    assert [a.text for a in decisions.approvals(desk.db)] == ["where is the printer on floor 2?"]
