"""The curating screens stay inside Block Kit's limits, and users' text stays text."""

from collections import Counter
from datetime import UTC

from hypothesis import given, settings
from hypothesis import strategies as st

from bot.answering import why_views
from bot.answering.deciding import Reply
from bot.answering.policy import Guess
from bot.curation import audit_views, topic_views
from bot.curation.naming import LONGEST_TEXT, Member, Topic
from bot.labeler import views as rule_form
from bot.labeler.rules import TypedRule
from bot.review import history_views, overview_views
from bot.review.overview import TEXTS_SHOWN, Overview, Task
from bot.review.undoing import Affected
from bot.sandbox import validate_view
from bot.sandbox.slack.blockkit import text_of
from bot.slack.notices import Notice
from bot.slack.widgets import Page, Titles
from labeling.examples import Example, Prediction
from labeling.intents import Label
from labeling.text import one_line
from labeling.votes import Record
from storage.db.decisions import APPROVE, KEEP, MOVE, NO_INTENT, REMOVE, RecordedDecision
from storage.db.functions import Function
from storage.db.history import Press, Scope, Tally
from storage.db.suspects import Overlap, Suspect
from storage.db.topics import Size
from tests.bot.slack.test_block_limits import PING, marked_up

texts = st.builds(
    lambda text, times: one_line((PING + text) * times),
    st.text(max_size=20) | st.just("😀" * 40),
    st.sampled_from([1, 3, 18, 1300]),
)
amounts = st.sampled_from([1, 7, 150, 5_000])
never = audit_views.Check(None, True)
few = settings(max_examples=25)


def check(*views):
    for view in views:
        validate_view(view)
        assert not any(PING in source for source in marked_up(view))


def decision(text, name, action):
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
    tally, page = (
        Tally(Counter({action: amount}), amount, amount),
        middle_page(history_views.PAGE_SIZE),
    )
    affected = Affected(list(range(amount)), [-1])
    entries = [history_views.Entry(decision(text, name, action), affected, "U2")] * page.size
    listing = history_views.Listing(
        Scope(None, "U1", name, 1e9, 2e9), tally, affected, entries, page
    )
    check(
        history_views.history_view(
            [Press(1, "training files", 0, tally, [name] * amount)] * page.size,
            page,
            5,
            UTC,
            Titles({name: text}),
        ),
        history_views.listing_view(
            listing, UTC, Titles({name: text}), history_views.taken_back(affected, [10**9] * 3)
        ),
        history_views.find_form(UTC),
    )


@few
@given(st.lists(texts, min_size=TEXTS_SHOWN, max_size=TEXTS_SHOWN), texts, amounts)
def test_a_topic_fits_and_its_form_shows_every_text_whole(shown, name, amount):
    shown = [text[:LONGEST_TEXT].strip() for text in shown]
    members = [Member(10**9 + n, "k", text, [name], None) for n, text in enumerate(shown)]
    size = Size(amount, amount, amount, 0)
    listed = [Topic(name, size, members[: topic_views.TEXTS_IN_LIST])] * topic_views.PAGE_SIZE
    above = topic_views.approved([decision(name, name, APPROVE)], name, 1)
    form = topic_views.topic_form(Topic(name, size, members))
    check(form, topic_views.topics_view(listed, middle_page(topic_views.PAGE_SIZE), True, above))
    assert all(text in text_of(form["blocks"]) for text in shown)


@few
@given(texts, texts, st.sampled_from([KEEP, MOVE, REMOVE]))
def test_suspects_and_overlaps_fit(text, name, action):
    above = audit_views.corrected(decision(text, name, action), "suspects", 1, Titles())
    shown = [(Suspect(f"{n:024}", name, text, 1.0), text) for n in range(audit_views.PAGE_SIZE)]
    # One example may be the most confusable in several pairs.
    overlaps = [
        Overlap(name, f"{text}{n}", 0.5, "k", "l") for n in range(audit_views.OVERLAPS_A_PAGE)
    ]
    pairs = [(overlap, [(side, text) for side in overlap.sides]) for overlap in overlaps]
    check(
        audit_views.suspects_view(
            shown, middle_page(audit_views.PAGE_SIZE), 3, never, Titles(), above
        ),
        audit_views.overlaps_view(pairs, middle_page(audit_views.OVERLAPS_A_PAGE), Titles(), above),
    )


@few
@given(texts, texts, st.sampled_from(["written", "pinned", "generated"]), amounts)
def test_rules_and_a_preview_fit(text, name, origin, amount):
    function = Function("f" * 16, text, text, name, {"a": 1}, origin, True, "U1", Record(9, 3, 1))
    shown, page = [(function, [text] * 3)] * rule_form.PAGE_SIZE, middle_page(rule_form.PAGE_SIZE)
    examples = [Example(text, name)] * amount
    preview = rule_form.Preview(text, amount, examples, examples, amount, amount, [text] * 5)
    check(
        rule_form.rules_view(shown, page, text[: rule_form.LONGEST_QUERY], []),
        rule_form.rule_form(TypedRule(name, "regex", text[:500]), preview),
        rule_form.rule_form(),
    )


@few
@given(texts, texts, amounts)
def test_an_explanation_and_the_first_screen_fit_any_number_of_intents(text, name, amount):
    intents = [f"{name[:300]}{number}" for number in range(amount)]
    label = Label(name, 0.5, "unsure", (), ((name, 0.3),) * 3)
    said = Prediction(name, 0.5, "m", likeliest=((name, 0.3),) * 3)
    reply = Reply(said, Guess(choices=(name,) * 3), "model")
    told = why_views.Told(reply, Notice(text), Titles(), intents, is_passed_over=True)
    found = why_views.Explanation(
        text,
        told,
        why_views.Suggestion(label, text, [why_views.OwnRule(name, text)] * amount, Titles()),
    )
    tasks = (Task("topics", amount, 90, 1), Task("suspects", amount, 15, 2))
    waiting = Overview(dict.fromkeys(intents, amount), 10, 9, True, Size(6, 9, 3, 1), tasks)
    check(why_views.why_view(found), overview_views.first_screen(waiting))
