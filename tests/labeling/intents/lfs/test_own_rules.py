import json
from dataclasses import replace

import pytest

from labeling.errors import InputError
from labeling.examples import TrainingData
from labeling.intents import PAPER, Feedback, Labeler, RegexRule, Rules, WordRule
from labeling.intents.lfs.rules import matches
from tests.labeling.intents.helpdesk import DATA, POOL, TRUTH, fit, fitted, label, report

PRINTER = "word:printer->printer_help"


def test_a_function_is_described_with_its_record_and_examples():
    found = report(fitted(), PRINTER)
    assert found.description == "Votes for printer_help when the text has “printer”"
    assert (found.accuracy, found.intent) == (1, "printer_help")
    assert 0 < found.coverage <= 1 / 3
    assert [("printer" in text) for text in found.examples] == [True] * 3


@pytest.mark.parametrize("name", [PRINTER, "neighbours"])
def test_a_function_stays_off_through_regeneration(name):
    rules, text = Rules().switch_off(name), "the printer needs more ink"
    labeler = fit(rules=rules, seed=1).refit(DATA, POOL, Feedback())
    assert name in label(fitted(), text).votes
    assert name not in label(labeler, text).votes
    assert report(labeler, name).state == "off"
    assert rules.switch_on(name) == Rules()


def test_switching_off_every_source_leaves_the_rules():
    embedding_lfs = [each.name for each in fitted().functions if each.intent is None]
    labeler = fit(rules=Rules(off=tuple(embedding_lfs)))
    assert label(labeler, "printer on fire").intent == "printer_help"
    assert label(labeler, "play some jazz").status == "unknown"
    # A pair's words only mend the embedding LFs' votes, and go with them.
    pairs = {name for name in embedding_lfs if name.startswith("between:")}
    assert {each.name for each in labeler.idle_functions} == set(embedding_lfs) - pairs


def test_a_pinned_function_outlasts_the_pruner():
    rules = Rules().pin(report(fitted(), PRINTER).rule)
    labeler = fit(recipe=replace(PAPER, min_support=1000), rules=rules)
    assert [(each.name, each.state) for each in labeler.functions] == [(PRINTER, "pinned")]


@pytest.mark.parametrize(
    "rule", [WordRule.of("book_room", "Quokka, wing"), RegexRule("book_room", r"quok+a\s+w")]
)
def test_a_written_rule_labels_texts_like_no_example(rule):
    texts = ["the QUOKKA wing", "a quokka"]
    assert matches(rule, texts) == [0]
    found = fit(rules=Rules().pin(rule)).label(texts)
    assert (found[0].intent, found[0].reasons[0]) == ("book_room", rule.name)
    assert [each.status == "unknown" for each in found] == [False, True]


def test_a_written_rule_that_the_examples_refute_loses_its_say():
    labeler = fit(rules=Rules().pin(WordRule.of("book_room", "printer")))
    assert report(labeler, "word:printer->book_room").accuracy == 0
    assert [each.intent for each in labeler.label([*TRUTH])] == [*TRUTH.values()]


def test_a_rule_is_suspended_while_its_intent_is_gone():
    rule = WordRule.of("book_room", "quokka")
    without = TrainingData(tuple(e for e in DATA.examples if e.intent != "book_room"))
    labeler = fit(rules=Rules().pin(rule)).refit(without, POOL, Feedback())
    assert report(labeler, rule.name).state == "suspended"
    assert "book_room" not in {each.intent for each in labeler.functions}
    assert report(labeler.refit(DATA, POOL, Feedback()), rule.name).state == "pinned"


def test_choices_are_stored_as_json():
    rules = Rules().switch_off("examples").pin(RegexRule("a", "x+")).pin(WordRule.of("b", "y z"))
    assert Rules.from_json(json.loads(json.dumps(rules.to_json()))) == rules
    assert rules.unpin("regex:x+->a").pinned == (WordRule("b", ("y", "z")),)


@pytest.mark.parametrize("source", ["(unclosed", r"(a+)\1", "(?<=a)b", "x*", "(a{999}){999}", ""])
def test_a_regular_expression_that_is_invalid_or_could_hang_is_refused(source):
    with pytest.raises(InputError, match="regular expression"):
        RegexRule("a", source)


def test_nested_repeats_do_not_hang():
    assert matches(RegexRule("a", "(a+)+$"), ["a" * 40_000 + "!", "\ud83d aa"]) == [1]


def test_a_rule_needs_a_word():
    with pytest.raises(InputError, match="at least one word"):
        WordRule.of("a", "?!")


def python_file(tmp_path, body):
    path = tmp_path / "mine.py"
    head = "from snorkel.labeling import labeling_function\n@labeling_function()\ndef quokka(x):\n"
    path.write_text(head + body)
    return path


@pytest.mark.parametrize(
    "body",
    [
        "    return 'book_room' if 'quokka' in x.text else -1",
        "    return 1 if 'quokka' in x.text else -1\nINTENTS = ['gone', 'book_room']",
    ],
)
def test_snorkel_functions_in_a_file_vote_but_are_never_saved(body, tmp_path):
    path = python_file(tmp_path, body)
    labeler = fit(rules=Rules(python_file=path))
    assert label(labeler, "a quokka").reasons[0] == "python:quokka"
    labeler.save(tmp_path)
    assert "python:quokka" not in label(Labeler.load(tmp_path), "a quokka").votes
    assert label(Labeler.load(tmp_path, python_file=path), "a quokka") == label(labeler, "a quokka")


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("    return 1 / 0", "mine.py, line 4: ZeroDivisionError"),
        ("    return (", "mine.py.*SyntaxError.*line 4"),
        ("    return 2", "quokka returned 2"),
        ("    pass\ndel quokka", "defines no Snorkel labeling function"),
    ],
)
def test_a_fault_in_the_python_file_is_named(body, message, tmp_path):
    with pytest.raises(InputError, match=message):
        fit(rules=Rules(python_file=python_file(tmp_path, body)))
