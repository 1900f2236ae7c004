import pytest

from labeling.errors import InputError
from labeling.examples import Example, TrainingData
from labeling.intents import DEFAULT, Labeler, Rules
from labeling.intents.lfs.kinds import rule_from_json
from labeling.patterns.functions import PatternRule
from labeling.patterns.parser import PatternError
from labeling.text.queries import Queries

CITIES = TrainingData(lookups={"city": ("Oslo", "New York"), "unused": ("x",)})
THINGS = ["lamp", "heater", "radio", "fan", "oven", "alarm", "pump", "router", "kettle", "light"]
# Both intents have the same words, in another order.
DATA = TrainingData(
    tuple(
        Example(form.format(thing, when), intent)
        for intent, form in (("ask", "is it on, the {} {}"), ("tell", "it is on, the {} {}"))
        for thing in THINGS
        for when in ("now", "today")
    )
)


def patterns_of(labeler):
    return [report for report in labeler.functions if report.lf_type == "PatternLabeller"]


def test_intents_that_words_cannot_tell_apart_get_patterns_that_are_saved(encoder, tmp_path):
    labeler = Labeler.fit(DATA, [], encoder)
    assert {report.rule.intent for report in patterns_of(labeler)} == {"ask", "tell"}
    assert all(report.record.accuracy == 1 for report in patterns_of(labeler))
    labeler.save(tmp_path)
    (label,) = Labeler.load(tmp_path).label(["is it on, the stove"])
    assert label.intent == "ask"
    assert any(name.startswith("pattern:") and name.endswith("->ask") for name in label.votes)


def test_intents_that_words_serve_get_no_pattern(encoder):
    examples = [Example(f"{verb} my {t}", verb) for verb in ("buy", "repair") for t in THINGS]
    assert patterns_of(Labeler.fit(TrainingData(tuple(examples)), [], encoder)) == []


def test_a_written_pattern_votes_and_outlasts_storage(encoder):
    rule = PatternRule.of("ask", "VERB to @city", CITIES)
    rules = Rules.from_json(Rules().pin(rule).to_json())
    assert rules.pinned == (rule,)
    assert rule.types == (("city", ("Oslo", "New York")),)
    recipe = DEFAULT.with_settings({"kinds": ["words"]})
    labeler = Labeler.fit(DATA, [], encoder, rules=rules, recipe=recipe)
    near, far = labeler.label(["we drove to new york", "we drove to york"])
    assert rule.name in near.votes
    assert rule.name not in far.votes


def test_rules_keep_their_own_terms_for_a_type():
    later = TrainingData(lookups={"city": ("Lima",)})
    rules = [PatternRule.of("go", "to @city", data) for data in (CITIES, later)]
    fired = PatternRule.fire(rules, Queries(["to Oslo", "to Lima"]))
    assert fired.tolist() == [[True, False], [False, True]]


def test_a_rule_may_name_only_the_projects_types_and_language():
    with pytest.raises(PatternError, match="no gazetteer type town"):
        PatternRule.of("go", "to @town", CITIES)
    with pytest.raises(PatternError, match="English only"):
        PatternRule.of("go", "nach NOUN", TrainingData(language="de"))


@pytest.mark.parametrize(
    "fields", [{}, {"pattern": "(a"}, {"pattern": "@a"}, {"pattern": "@a", "gazetteer": {"a": 1}}]
)
def test_a_damaged_stored_rule_is_refused(fields):
    with pytest.raises(InputError):
        rule_from_json({"lf_type": "PatternLabeller", "class_intent": "go"} | fields)
