from dataclasses import replace
from random import Random

import pytest

from labeling.evaluation.disputes import QUESTIONS, Question, candidate_wins, choose_questions
from labeling.evaluation.evidence import Evidence, Message, Tally, is_right, renamed_intents
from labeling.evaluation.gate import decide, is_harm_bounded
from labeling.evaluation.vetting import vet
from labeling.examples import Entity, Example, Prediction, TrainingData
from labeling.intents import Labeler
from tests.bot.training.test_retraining import OLD_FORMS, honest, texts

INTENTS = [f"intent{number}" for number in range(20)]
OLD = [Example(f"{intent} example {n}", intent) for intent in INTENTS for n in range(10)]
ROOM = Entity(0, 3, "room", "Oak")


def said(intent, confidence=0.9, **more):
    return Prediction(intent, confidence, "", **more)


def messages(number, before, after, confidence=0.9, **more):
    sides = said(before, confidence), said(after, confidence)
    return [Message(f"{before} to {after} {n}", 1, *sides, **more) for n in range(number)]


CALM = [message for intent in INTENTS for message in messages(20, intent, intent)]
RESTLESS = [*CALM, *messages(40, "intent0", "intent1", 0.4)]


def week(traffic=CALM, new=OLD, **more):
    return Evidence(OLD, new, traffic, **more)


def test_a_model_that_changes_only_what_the_old_one_was_unsure_of_goes_live():
    assert decide(week(RESTLESS, approvals=50, held_back=2, untouched=30)).outcome == "deployed"


@pytest.mark.parametrize("review", [{"held_back": 20}, {"untouched": 50}])
def test_a_doubtful_review_matters_only_where_the_models_disagree(review):
    assert decide(week(CALM, approvals=50, **review)).outcome == "deployed"
    verdict = decide(week(RESTLESS, approvals=50, **review))
    assert (verdict.outcome, verdict.answers_can_settle) == ("asked", True)
    gain = Tally(40, 25, gained=8, lost=0)
    assert decide(week(RESTLESS, approvals=50, spot_checks=gain, **review)).outcome == "deployed"


def test_agreement_on_a_few_messages_bounds_nothing_and_repeats_count():
    assert is_harm_bounded(week(CALM))
    assert not is_harm_bounded(week(CALM[:20]))
    [rare] = messages(1, "intent0", "intent1")
    assert is_harm_bounded(week([*CALM, rare]))
    assert not is_harm_bounded(week([*CALM, replace(rare, asked=50)]))


def test_an_intent_that_loses_its_traffic_is_noticed_however_small_its_share():
    traffic = [*CALM[20:] * 5, *messages(6, "intent0", "intent1"), *CALM[:6]]
    assert is_harm_bounded(week(traffic))
    assert decide(week(traffic)).at_risk == ["intent0"]


def test_answers_that_the_old_model_probably_had_wrong_are_no_loss():
    traffic = [*CALM, *messages(20, "intent0", "intent1", expected="intent1")]
    assert decide(week(traffic)).outcome == "deployed"


@pytest.mark.parametrize(("taken", "outcome"), [(30, "deployed"), (200, "asked")])
def test_a_new_intent_may_take_from_a_neighbour_but_not_replace_it(taken, outcome):
    new = [*OLD, Example("something new", "new")]
    assert decide(week([*CALM, *messages(taken, "intent0", "new")], new)).outcome == outcome


@pytest.mark.parametrize(
    ("new", "reason"),
    [
        (OLD[:-10], "no example left of intent19"),
        (OLD[:-6], "have left intent19"),
        (OLD[::2], "100 of 200 examples"),
        ([replace(e, intent="intent1") for e in OLD[:6]] + OLD[6:], "have left intent0"),
    ],
)
def test_lost_examples_are_put_to_a_maintainer_even_if_the_traffic_shows_nothing(new, reason):
    verdict = decide(week(new=new))
    assert (verdict.outcome, verdict.answers_can_settle) == ("asked", False)
    assert reason in verdict.reasons[0]


def test_examples_that_maintainers_took_out_are_no_fault():
    withdrawn = [example.text for example in OLD[-6:]]
    assert decide(week(new=OLD[:-6], withdrawn=withdrawn)).outcome == "deployed"


def test_an_intent_that_only_the_serving_model_knows_is_missed():
    assert "left of theirs" in decide(week([*CALM, *messages(5, "theirs", "intent0")])).reasons[0]


@pytest.mark.parametrize(
    ("known", "outcome"),
    [
        ({"spot_checks": Tally(40, 35, 0, 7)}, "refused"),
        ({"spot_checks": Tally(40, 35, 1, 3)}, "deployed"),
        ({"tests": Tally(200, 180, 2, 14)}, "refused"),
        ({"tests": Tally(10, 10, 0, 1)}, "asked"),
        ({"tests": Tally(500, 450, 6, 8)}, "deployed"),
        ({"broken_stories": ["a greeting"]}, "refused"),
    ],
)
def test_known_answers_outweigh_quiet_traffic(known, outcome):
    assert decide(week(**known)).outcome == outcome


def test_a_second_opinion_catches_a_training_that_went_badly():
    for opinion, outcome in ("intent0", "asked"), ("intent1", "deployed"):
        traffic = [*CALM, *messages(40, "intent0", "intent1", 0.4, second_opinion=opinion)]
        assert decide(week(traffic)).outcome == outcome


def test_a_model_that_falls_silent_or_loses_its_entities_waits():
    silent = [replace(m, after=replace(m.after, confidence=0.3)) for m in CALM]
    assert "unsure" in decide(week(silent)).reasons[0]
    blind = [replace(m, before=replace(m.before, entities=(ROOM,))) for m in CALM[:10]]
    assert "entities" in decide(week([*blind, *CALM[10:]])).reasons[0]


@pytest.mark.parametrize("threshold", [0.95, 1])
def test_what_the_bot_does_not_answer_now_is_not_lost(threshold):
    assert decide(week(threshold=threshold)).outcome == "deployed"
    hesitant = [replace(m, before=replace(m.before, confidence=1)) for m in CALM]
    assert "unsure" in decide(week(hesitant, threshold=threshold)).reasons[0]


def test_a_test_example_needs_its_entities_but_not_its_response_key():
    truth = Example("Oak hours", "faq/hours", (ROOM,))
    assert is_right(said("faq", entities=(ROOM,)), truth)
    assert not is_right(said("faq"), truth)
    assert not is_right(said("faq/prices", entities=(ROOM,)), truth)


def test_a_renamed_intent_is_told_from_a_deleted_one():
    new = [replace(e, intent=e.intent.replace("intent0", "first")) for e in OLD[:-10]]
    assert renamed_intents(OLD, new) == {"intent0": "first"}


def test_questions_are_disputed_unlearnt_and_include_the_intent_at_risk():
    learnt = messages(50, "intent2", "intent3", is_learnt=True)
    traffic = [*RESTLESS, *learnt, *messages(5, "intent9", "intent1")]
    questions = choose_questions(traffic, ["intent9"])
    assert len({question.text for question in questions}) == QUESTIONS
    assert {question.before for question in questions} == {"intent0", "intent9"}
    assert sum(question.is_at_risk for question in questions) == 4


@pytest.mark.parametrize(
    ("usual", "at_risk", "wins"),
    [("nnno", "", True), ("nnoo", "", False), ("--", "", True), ("nnnnnn", "oo-", False)],
)
def test_answers_decide(usual, at_risk, wins):
    answers = [
        (Question("", "o", "n", is_at_risk), None if answer == "-" else answer)
        for is_at_risk, given in ((False, usual), (True, at_risk))
        for answer in given
    ]
    assert candidate_wins(answers) == wins


def test_vetting_holds_the_wrong_approvals_and_leaves_new_intents_alone(encoder):
    old = [Example(text, name) for name, some in texts(OLD_FORMS).items() for text in some]
    earlier = Labeler.fit(TrainingData(tuple(old)), [], encoder)
    right = [Example(*pair) for pair in honest()]
    assert vet([*right, Example("my printer is wrong", "brand_new")], earlier) == []
    wrong = [replace(example, intent="vpn") for example in Random(0).sample(right[50:], 20)]
    held = {suspicion.approval for suspicion in vet([*right[:50], *wrong], earlier)}
    assert held <= set(wrong)
    assert len(held) >= 18
