import pytest

from bot import jobs
from bot.jobs import runner
from bot.labeler import fitting
from bot.review.saving import decide
from bot.sandbox.simulation import after
from bot.workspace import Workspace
from labeling.errors import InputError
from storage.db import erasing, functions, job_queue
from storage.db.decisions import APPROVE, Decision
from storage.db.values import key_of
from tests.bot.curating import approve, everything_stored, log, pick, press, submit

CARD = "word:card->freeze_card"


def votes(bot, text):
    """Of the labeler as another process would load it."""
    return fitting.current(Workspace(bot.workspace.folder)).label([text])[0].votes


def written(bot, kind, source):
    form = press(bot, bot.open("/autolf rules"), "Write a rule")
    pick(form, "intent", "refund")
    form.choose("kind", kind)
    form.fill("source", source)
    form.submit()
    return form


def test_a_rule_is_described_and_stays_off_or_pinned_through_regeneration(bot):
    bot.run("generate")
    listing = bot.open("/autolf rules word:card")
    assert "Votes for freeze_card when the text has “card”" in listing.text
    assert "it voted on 2, and was right on 2 (100%)" in listing.text
    assert "“freeze my card”" in listing.text
    assert CARD in votes(bot, "my card")

    switched = press(bot, listing, "Switch off")
    listing.press(listing.find_all("Switch off")[0])
    assert after(bot.maintainer, switched).text == switched.text
    approve(bot, {"hello friend": "greet"})
    bot.work()
    assert CARD not in votes(bot, "my card")

    switched.press(switched.find_all("Pin")[0])
    bot.maintainer.wait_modal("Unpin")
    # So many greetings hold the word now that it would not be generated again.
    approve(bot, {f"{word}, here is my greeting card": "greet" for word in ("hi", "hey", "yo")})
    bot.work()
    assert CARD in votes(bot, "my card")
    press(bot, bot.open("/autolf rules word:card"), "Unpin")
    bot.work()
    assert CARD not in votes(bot, "my card")


@pytest.mark.parametrize(
    ("kind", "source"),
    [('"words"', "money back"), ('"regex"', r"money\s+back"), ('"pattern"', "mone* back")],
)
def test_a_written_rule_is_previewed_before_it_is_saved_and_then_votes(bot, kind, source):
    bot.ask("money back to real.person@corp.io", "hello friend")
    written(bot, kind, source)
    bot.slack.wait_for(lambda: jobs.Preview.is_requested(bot.db))
    bot.work()
    preview = bot.maintainer.wait_modal("Not saved yet")
    assert "right on 1 and wrong on 0" in preview.text
    assert "2 recent messages, it matches 1" in preview.text
    assert "real.person" not in preview.text
    assert functions.chosen(bot.db) == []

    listing = submit(bot, preview)
    bot.work()
    [rule] = functions.chosen(bot.db)
    assert rule.name in votes(bot, "money back")
    assert rule.description not in press(bot, listing, "Delete").text.split("in a moment.")[1]


def test_a_rule_that_could_hang_or_does_not_parse_is_refused_at_its_field(bot):
    for kind, source, cause in [
        ('"regex"', r"(a+)+\1", "can hang"),
        ('"regex"', "(open", "missing )"),
        ('"pattern"', "(lost|", "column"),
        ('"pattern"', "@nothing", "column 1"),
        ('"words"', "?!", "at least one word"),
    ]:
        assert cause in written(bot, kind, source).errors["source"]
    assert not job_queue.is_requested(bot.db, ["preview", "generate"])


def test_rules_made_from_erased_text_go_with_it_even_when_pinned(bot):
    texts = [f"zanzibar {word}" for word in ("now", "please", "today", "again", "thanks", "soon")]
    log(bot, texts)
    approve(bot, dict.fromkeys(texts, "refund"))
    bot.run("generate")
    press(bot, bot.open("/autolf rules word:zanzibar"), "Pin")
    press(bot, bot.open("/autolf rules word:card"), "Pin")
    erasing.purge_user(bot.db, "U1")
    bot.run("generate")
    assert [function.name for function in functions.chosen(bot.db)] == [CARD]
    assert functions.count(bot.db, ["zanzibar"]) == 0
    bot.run("forget")  # every erasure asks for it, and it clears the search index
    assert "zanzibar" not in everything_stored(bot)


def test_a_pairs_words_are_listed_and_go_with_erased_text_even_when_switched_off(bot):
    texts = [f"zanzibar refund of my card {word}" for word in ("now", "please", "today", "again")]
    log(bot, texts)
    corrections = [
        Decision("query", key_of(text), APPROVE, text, "refund", suggested="freeze_card")
        for text in texts
    ]
    decide(bot.db, corrections, "UMAINTAINER")
    bot.run("generate")
    listing = bot.open("/autolf rules between zanzibar")
    assert "Tells freeze_card from refund" in listing.text and "“zanzibar”" in listing.text
    press(bot, listing, "Switch off")
    erasing.purge_user(bot.db, "U1")
    bot.run("generate")
    bot.run("forget")
    assert [f.name for f in functions.chosen(bot.db)] == ["between:freeze_card|refund"]
    assert "zanzibar" not in everything_stored(bot)


SNORKEL = """
from snorkel.labeling import labeling_function

@labeling_function()
def code_word(row):
    return "refund" if "%s" in row.text else -1
"""


def test_the_python_file_votes_and_a_change_to_it_regenerates(make_bot):
    bot = make_bot(connect=False, labeler={"functions": "lfs.py"})
    with pytest.raises(InputError, match=r"lfs\.py.*labeler\.functions"):
        runner.run_now(bot.workspace, jobs.Generate())
    for word, other in [("apple", "pear"), ("pear", "apple")]:
        (bot.workspace.folder / "lfs.py").write_text(SNORKEL % word)
        runner.run_now(bot.workspace, jobs.Generate())
        assert "python:code_word" in votes(bot, word)
        assert "python:code_word" not in votes(bot, other)
    assert "nothing has changed" in runner.run_now(bot.workspace, jobs.Generate())
