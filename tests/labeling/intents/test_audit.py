from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labeling.examples import Example
from labeling.intents.audit import audit
from tests.labeling.intents.week import EXAMPLES, TRAFFIC, remembering

WRONG = Example("the printer on the second floor is out of toner", "request_leave")


@pytest.fixture
def check(encoder):
    return lambda examples: audit(examples, remembering(encoder))


def test_a_misfiled_example_is_the_first_suspect_and_gets_its_intent(check):
    worst = check([*EXAMPLES, WRONG]).suspects[0]
    assert (worst.example, worst.suggested) == (WRONG, "printer_help")


def test_clean_examples_raise_almost_no_suspicion(check):
    found = check(EXAMPLES)
    assert len(found.suspects) <= 1
    assert len(found.overlaps) <= 1


def test_repeats_of_a_wrong_label_do_not_vouch_for_it(check):
    copies = [WRONG, replace(WRONG, text=WRONG.text.upper())] * 3
    assert [finding.example for finding in check(EXAMPLES + copies).suspects[:6]] == copies


def test_unread_approvals_do_not_vouch_for_each_other(check):
    printing = [each for each in TRAFFIC if each.intent == "printer_help"]
    caught = {}
    for read in (True, False):
        wrong = [replace(each, intent="request_leave", read=read) for each in printing]
        caught[read] = sum(each.example in wrong for each in check(EXAMPLES + wrong).suspects)
    assert caught[False] > len(printing) / 2 > caught[True]


def test_one_topic_under_two_intents_overlaps(check):
    printing = [each for each in TRAFFIC if each.intent == "printer_help"]
    twice = [replace(each, intent="printing") for each in printing[::2]] + printing[1::2]
    worst = check(EXAMPLES + twice).overlaps[0]
    assert worst.intents == ("printer_help", "printing")
    assert worst.share > 0.3


def test_an_intents_only_example_is_not_suspected(check):
    last = check([*EXAMPLES, Example("where can I park my bike", "bike_storage")]).findings[-1]
    assert (last.suggested, last.score) == (None, 0)


@settings(max_examples=20)
@given(
    st.lists(
        st.builds(Example, st.text(max_size=5), st.sampled_from("abc"), read=st.booleans()),
        max_size=14,
    )
)
def test_any_examples_get_a_probability_each_in_order(encoder, examples):
    findings = audit(examples, remembering(encoder)).findings
    assert [finding.example for finding in findings] == examples
    assert all(0 <= each.score <= 1 for each in findings)
    assert all(each.suggested != each.example.intent for each in findings)
