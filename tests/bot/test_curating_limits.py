"""The curating screens stay inside Block Kit's limits, and users' text stays text."""

from collections import Counter
from datetime import UTC

from hypothesis import given, settings
from hypothesis import strategies as st

from bot.curation.naming import LONGEST_TEXT, TEXTS_SHOWN, Member, Topic
from bot.curation.rulebook import Draft
from bot.curation.taking_back import Reach
from bot.review.overview import Overview, Task
from bot.sandbox import validate_view
from bot.sandbox.slack.blockkit import text_of
from bot.slack.blocks import history, overview, rule_form, rules, suspects, topics, why
from bot.slack.blocks.paging import Page
from labeling.examples import Example
from labeling.intents import Label
from labeling.prediction import Prediction
from labeling.text import one_line
from labeling.votes import Record
from storage.db.decisions import APPROVE, KEEP, MOVE, NO_INTENT, REMOVE, RecordedDecision
from storage.db.functions import Function
from storage.db.history import Press, Scope, Tally
from storage.db.suspects import Overlap, Suspect
from storage.db.topics import Size
from tests.bot.test_block_limits import PING, marked_up

texts = st.builds(
    lambda text, times: one_line((PING + text) * times),
    st.text(max_size=20) | st.just("😀" * 40),
    st.sampled_from([1, 3, 18, 1300]),
)
amounts = st.sampled_from([1, 7, 150, 5_000])
never = suspects.Check(None, True)
few = settings(max_examples=25)


def check(*views):
    for view in views:
        validate_view(view)
        assert not any(PING in source for source in marked_up(view))


def verdict(text, name, action):
    return RecordedDecision(
        *("query", "k" * 24, action, text, name, (), name),
        **{"id": 10**9, "batch": 10**9, "maintainer": "U1", "at": 0, "text_key": "k"},
        **{"undone": False, "written": False, "held": True},
    )


def middle_page(size):
    return Page(1, size, 10**6)


@few
@given(texts, texts, st.sampled_from([APPROVE, NO_INTENT, MOVE]), amounts)
def test_the_history_fits(text, name, action, amount):
    tally, page = Tally(Counter({action: amount}), amount, amount), middle_page(history.PAGE_SIZE)
    reach = Reach(list(range(amount)), [-1])
    entries = [history.Entry(verdict(text, name, action), reach, "U2")] * page.size
    listing = history.Listing(Scope(None, "U1", name, 1e9, 2e9), tally, reach, entries, page)
    check(
        history.history_view(
            [Press(1, "training files", 0, tally, [name] * amount)] * page.size, page, 5, UTC
        ),
        history.listing_view(listing, UTC, history.taken_back(reach)),
        history.find_form(UTC),
    )


@few
@given(st.lists(texts, min_size=TEXTS_SHOWN, max_size=TEXTS_SHOWN), texts, amounts)
def test_a_topic_fits_and_its_form_shows_every_text_whole(shown, name, amount):
    shown = [text[:LONGEST_TEXT].strip() for text in shown]
    members = [Member(10**9 + n, "k", text, [name], None) for n, text in enumerate(shown)]
    size = Size(amount, amount, amount, 0)
    listed = [Topic(name, size, members[: topics.TEXTS_IN_LIST])] * topics.PAGE_SIZE
    above = topics.approved([verdict(name, name, APPROVE)], name, 1)
    form = topics.topic_form(Topic(name, size, members))
    check(form, topics.topics_view(listed, middle_page(topics.PAGE_SIZE), True, above))
    assert all(text in text_of(form["blocks"]) for text in shown)


@few
@given(texts, texts, st.sampled_from([KEEP, MOVE, REMOVE]))
def test_suspects_and_overlaps_fit(text, name, action):
    above = suspects.corrected(verdict(text, name, action), "suspects", 1)
    shown = [(Suspect(f"{n:024}", name, text, 1.0), text) for n in range(suspects.PAGE_SIZE)]
    # One example may be the most confusable in several pairs.
    overlaps = [Overlap(name, f"{text}{n}", 0.5, "k", "l") for n in range(suspects.OVERLAPS_A_PAGE)]
    pairs = [(overlap, [(side, text) for side in overlap.sides]) for overlap in overlaps]
    check(
        suspects.suspects_view(shown, middle_page(suspects.PAGE_SIZE), 3, never, above),
        suspects.overlaps_view(pairs, middle_page(suspects.OVERLAPS_A_PAGE), above),
    )


@few
@given(texts, texts, st.sampled_from(["written", "pinned", "generated"]), amounts)
def test_rules_and_a_preview_fit(text, name, origin, amount):
    function = Function("f" * 16, text, text, name, {"a": 1}, origin, True, "U1", Record(9, 3, 1))
    shown, page = [(function, [text] * 3)] * rules.PAGE_SIZE, middle_page(rules.PAGE_SIZE)
    examples = [Example(text, name)] * amount
    preview = rule_form.Preview(text, amount, examples, examples, amount, amount, [text] * 5)
    check(
        rules.rules_view(shown, page, text[: rules.LONGEST_QUERY], []),
        rule_form.rule_form(Draft(name, "regex", text[:500]), preview),
        rule_form.rule_form(),
    )


@few
@given(texts, texts, amounts)
def test_an_explanation_and_the_first_screen_fit_any_number_of_intents(text, name, amount):
    intents = [f"{name[:300]}{number}" for number in range(amount)]
    label = Label(name, 0.5, "unsure", (), ((name, 0.3),) * 3)
    votes = [why.Vote(text, intent) for intent in intents + intents[:1] * 50]
    found = why.Explanation(text, intents, Prediction(name, 0.5, "m"), 0.7, label, text, votes)
    tasks = (Task("topics", amount, 90, 1), Task("suspects", amount, 15, 2))
    waiting = Overview(dict.fromkeys(intents, amount), 10, 9, True, Size(6, 9, 3, 1), tasks)
    check(why.why_view(found), overview.first_screen(waiting))
