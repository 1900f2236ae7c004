"""Review screens stay inside Block Kit's limits, and users' text stays text, whatever it is."""

from hypothesis import given
from hypothesis import strategies as st

from bot.review.aids import Aids
from bot.review.saving import Saved
from bot.review.views import Blind, Reasons, Sample, saved_blocks, screen_view
from bot.sandbox import validate_blocks, validate_view
from bot.slack import kit
from bot.slack.notices import Notice
from bot.slack.widgets import Titles, intent_options
from labeling.examples import Prediction
from storage.db.decisions import APPROVE, DUPLICATE, NO_INTENT, REJECT, RecordedDecision
from storage.db.review_batches import SKIP, Item, ReviewBatch
from storage.db.review_queue import Suggestion

PING = "<!channel>"
texts = st.builds(
    lambda text, times: (text + PING) * times, st.text(max_size=20), st.sampled_from([1, 30, 1300])
)


@st.composite
def shown(draw, text_id):
    text, name, other = draw(texts), draw(texts), draw(texts)
    action = draw(st.sampled_from([APPROVE, NO_INTENT, REJECT, SKIP]))
    intent = draw(st.sampled_from([name, text])) if action == APPROVE else None
    alternatives = [other, other + "2"]
    item = Item(
        text_id, "k", text, [text], name, 0.5, alternatives, draw(st.booleans()), action, intent
    )
    nlu = Prediction(name, 0.4, "model")
    suggestion = Suggestion(
        text_id, "k", text, 3, name, 0.5, "unsure", [other] * 9, [], "k", nlu, text, "C1", "1.0"
    )
    return item, Reasons(suggestion, text, "https://example.org/archives/C1/p10")


def marked_up(node):
    if isinstance(node, dict) and node.get("type") == "mrkdwn":
        yield node["text"]
    elif isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            yield from marked_up(child)


@given(st.tuples(*(shown(text_id) for text_id in range(10))), texts)
def test_a_review_screen_fits_and_pings_nobody(pairs, text):
    screen = ReviewBatch(1, None, 5, 1, [item for item, _ in pairs])
    reasons = {item.text_id: why for item, why in pairs}
    duplicate = RecordedDecision(
        *("query", "k", DUPLICATE, text, text),
        **{"id": 1, "batch": 1, "maintainer": "U1", "at": 0, "text_key": "k"},
        **dict.fromkeys(("undone", "written", "held"), False),
    )
    above = saved_blocks(Saved(1, [duplicate] * 10, 1, 1, "split"))
    rest = above, Blind([text], {}), Aids(), Titles()
    view = screen_view(screen, reasons, Sample(20, 10, 500), "out_of_scope", *rest)
    validate_view(view)
    assert not any(PING in source for source in marked_up(view))


@given(texts)
def test_a_notice_fits_and_pings_nobody(text):
    arguments = Notice(text).as_arguments()
    validate_blocks(arguments["blocks"])
    assert PING not in arguments["text"]


@given(st.text(), st.integers(3, 50))
def test_clipping_keeps_what_fits_and_never_exceeds_the_limit(text, limit):
    def units(some):
        return len(some.encode("utf-16-le")) // 2

    assert units(kit.clip(text, limit)) <= limit
    assert kit.clip(text, limit) == text or units(text) > limit


def test_the_search_finds_an_intent_by_any_of_its_words():
    intents = ["card_arrival", "card_not_working", "top_up_by_card", "card"]
    labels = [option["text"]["text"] for option in intent_options(intents, "Card")]
    assert labels[0] == "card" and len(labels) == 4
    assert len(intent_options(intents, "working card")) == 1
