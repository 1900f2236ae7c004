import time

import pytest

from bot import jobs
from bot.curation.due import ONLY_IF
from bot.intents import changing
from bot.jobs import runner, schedule
from bot.sandbox.demo import SAMPLE
from labeling.text import words
from storage.db import decisions, erasing, examples, topics
from storage.db.decisions import NO_INTENT
from storage.formats.rows import read_rows
from tests.bot.curating import approve, intents_by_text, log, pick, press, submit
from tests.bot.review.test_review import ROOMS
from tests.running import EXAMPLES

BIKES = [
    "where can I park my bike",
    "is there bike parking at the office",
    "where do I store my bicycle",
    "is there a bike rack",
    "can I leave my bike in the garage",
    "where is the bike storage room",
    "how do I get access to the bike shed, mail me at real.person@corp.io",
    "is the bike cage open at night, because I would like to park my bike there until Monday",
]
MORE_BIKES = [f"{text} {place}" for text in BIKES[:6] for place in ("today", "downstairs")]
PRINTERS = [
    "the printer is jammed",
    "printer is out of toner",
    "how do I add the printer",
    "the printer does not print",
    "which printer prints colour",
    "my print job is stuck in the printer",
    "the printer has no paper",
]
KNOWN = [f"{text} please" for texts in EXAMPLES.values() for text in texts]


def discovered(bot):
    runner.run_now(bot.workspace, jobs.Discover())
    return bot.open("/autolf intents")


def named(bot, listing, name):
    form = press(bot, listing, "Name it")
    form.fill("value", name)
    return submit(bot, form)


def texts_under(bot, intent):
    return {text for text, its in intents_by_text(bot).items() if its == intent}


def test_naming_a_topic_approves_the_ticked_texts_as_they_were_shown(bot):
    log(bot, [*BIKES, *BIKES[:2], *KNOWN], users=("U1", "U2", "U3"))
    runner.run_now(bot.workspace, jobs.Discover())
    overview = bot.open("/autolf review")
    assert "1 possible new intent" in overview.text
    listing = press(bot, overview, "Name new intents")
    assert "3 people asked something like this, 10 times in all" in listing.text

    form = press(bot, listing, "Name it")
    assert "real.person" not in form.text
    form.untick(next(e for e in form.elements if e.type == "checkboxes"), BIKES[3])
    form.fill("value", "bike storage")
    done = submit(bot, form)
    assert "7 examples added to bike_storage" in done.text
    assert "found no new topics" in done.text
    approved = texts_under(bot, "bike_storage")
    assert BIKES[3] not in approved
    assert BIKES[7] in approved
    assert all(text in form.text for text in approved)

    assert "1 possible new intent" in press(bot, done, "Undo").text
    assert "bike_storage" not in examples.intents(bot.db)


def test_a_name_that_cannot_be_used_keeps_the_form_and_its_ticks(bot):
    log(bot, [*BIKES, *KNOWN])
    changing.make(bot.db, changing.Plan("rename", "refund", "repay"), bot.maintainer.id)
    form = press(bot, discovered(bot), "Name it")
    form.fill("value", "refund")
    form.submit()
    assert "refund is a former name of repay" in str(form.errors)


def test_a_named_topic_is_annotated_as_the_training_files_are(make_bot, tmp_path):
    (tmp_path / "nlu.yml").write_text(ROOMS)
    bot = make_bot(tmp_path / "nlu.yml")
    log(bot, [*PRINTERS, "the printer in Oak is jammed"])
    bot.run("label")
    assert "autolf marked “Oak” as room" in named(bot, discovered(bot), "printer").text
    annotated = [v for v in decisions.of_kind(bot.db, "query") if v.entities]
    assert [(v.intent, v.entities[0].value) for v in annotated] == [("printer", "Oak")]


def test_a_large_topic_approves_only_the_twenty_shown_and_can_join_an_intent(bot):
    log(bot, [*BIKES, *MORE_BIKES, *(f"{text} thanks" for text in BIKES[:6]), *KNOWN])
    form = press(bot, discovered(bot), "Name it")
    form.submit()
    assert "Give a new name" in str(form.errors)
    pick(form, "intent", "greet")
    submit(bot, form)
    added = texts_under(bot, "greet") - set(EXAMPLES["greet"])
    assert 6 <= len(added) <= 20
    assert all(text in form.text for text in added)


def test_a_dismissed_topic_stays_dismissed_as_it_grows_and_others_still_show(bot):
    log(bot, [*BIKES, *KNOWN])
    listing = discovered(bot)
    assert "Dismissed" in press(bot, listing, "Dismiss").text
    listing.press("Name it")
    bot.maintainer.wait_modal("out of date")
    log(bot, [*MORE_BIKES, *PRINTERS])
    again = discovered(bot).text
    assert "printer" in again
    assert "bike" not in again


def test_a_form_outlasts_a_new_search_but_not_another_maintainers_decision(bot):
    log(bot, [*BIKES, *KNOWN])
    form = press(bot, discovered(bot), "Name it")
    runner.run_now(bot.workspace, jobs.Discover())
    approve(bot, dict.fromkeys(BIKES, "greet"), "USECOND")
    form.fill("value", "bikes")
    assert "out of date" in submit(bot, form).text
    assert "bikes" not in examples.intents(bot.db)


def test_texts_that_fit_no_intent_or_are_out_of_scope_are_found_and_renamed(make_bot):
    bot = make_bot({**EXAMPLES, "out_of_scope": ["tell me a joke", *BIKES[:2]]})
    log(bot, [*BIKES, *KNOWN])
    approve(bot, dict.fromkeys(BIKES[2:4], "out_of_scope"))
    approve(bot, dict.fromkeys(BIKES[4:6]), action=NO_INTENT)
    assert "8 examples added" in named(bot, discovered(bot), "bikes").text
    assert set(BIKES[:6]) <= texts_under(bot, "bikes")
    assert texts_under(bot, "out_of_scope") == {"tell me a joke"}
    assert all(v.undone for v in decisions.of_kind(bot.db, "query") if v.intent != "bikes")
    assert not any("bike" in text.text for text in topics.unexplained(bot.db, 100))


def test_a_workspace_without_examples_starts_from_its_first_messages(make_bot):
    bot = make_bot(None)
    clock = iter(range(int(time.time()), 2**32, 61))

    def is_search_requested():
        schedule.request_due(bot.workspace, next(clock), ONLY_IF)
        return jobs.Discover.is_requested(bot.db)

    assert [is_search_requested(), is_search_requested()] == [False, False]
    bot.ask(*BIKES, *PRINTERS)
    assert is_search_requested()
    bot.work()
    assert not is_search_requested()

    overview = bot.open("/autolf review")
    assert overview.elements[0].label == "Name new intents"
    listing = named(bot, press(bot, overview, "Name new intents"), "bikes")
    bot.work()
    named(bot, listing, "printer")
    bot.ask("the printer is broken")
    assert "✓ printer" in bot.open("/autolf review 5").text


@pytest.mark.parametrize(
    ("users", "sentence"),
    [
        ([None], "Something like this was asked 8 times."),
        (["U1", None], "At least 1 person asked something like this, 8 times in all."),
    ],
)
def test_askings_without_a_sender_are_not_counted_as_people(bot, users, sentence):
    log(bot, [*BIKES, *KNOWN], users)
    assert sentence in discovered(bot).text


def test_a_topic_loses_its_phrases_and_an_asking_with_an_erased_text(bot):
    log(bot, [*BIKES, *KNOWN])
    assert "8 times" in discovered(bot).text
    erasing.delete_message(bot.db, "test:0")
    listing = bot.open("/autolf intents").text
    assert "Similar messages" in listing
    assert "7 times" in listing


def test_the_demo_shows_its_two_unseen_topics(make_bot):
    bot = make_bot(SAMPLE / "nlu.yml")
    log(bot, [row["text"] for row in read_rows(SAMPLE / "queries.jsonl")])
    headings = [
        block["text"]["text"] for block in discovered(bot).blocks if block["type"] == "header"
    ]
    assert {"bike", "authenticator"} <= set(words(" ".join(headings[:2])))
