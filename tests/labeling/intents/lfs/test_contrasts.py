from dataclasses import replace
from functools import cache

import pytest

from labeling.intents import Answer, Feedback, Labeler, Rules
from labeling.intents.frozen import FrozenLabeler
from labeling.intents.lfs.embedding.contrasts import without_words
from tests.labeling.intents.helpdesk import TEXTS, data_of, fit, label, report

AGAINST, BETWEEN = "against:book_room", "between:book_room|cancel_room"
CANCELLING = [
    "cancel the meeting room",
    "cancel my room for tomorrow",
    "please cancel the big room",
    "free the conference room",
]
DATA = data_of({intent: texts[:8] for intent, texts in TEXTS.items()} | {"cancel_room": CANCELLING})
FEEDBACK = Feedback(
    (
        Answer("the meeting room is freezing", None, "book_room"),
        Answer("why is the big room freezing, Zelda", None, "book_room"),
        Answer("cancel the meeting room", "cancel_room", "book_room"),
    )
)


@cache
def taught(*off):
    return fit(DATA, feedback=FEEDBACK, rules=Rules(off=off))


def test_a_word_of_two_dismissed_texts_votes_against_the_intent_that_was_suggested():
    description = report(taught(), AGAINST).description
    assert "“freezing”" in description
    assert "zelda" not in description and "“room”" not in description
    texts = ["reserve a freezing room for Monday", "reserve a room for Monday"]
    on, off = taught().assess(texts).confidence, taught(AGAINST).assess(texts).confidence
    assert on[0] < off[0] and on[1] == pytest.approx(off[1])
    assert report(taught(AGAINST), AGAINST).state == "off"


def test_a_pairs_words_vote_only_between_its_two_intents():
    assert "“cancel” for cancel_room" in report(taught(), BETWEEN).description
    text = "cancel the room for Friday"
    assert BETWEEN in label(taught(), text).reasons
    without = Labeler(replace(taught()._fitted, contrasts=None), taught().encoder)
    assert label(taught(), text).confidence > label(without, text).confidence
    assert BETWEEN not in label(taught(), "cancel the print job on the printer").votes


def test_a_frozen_labeler_votes_alike_and_holds_none_of_their_words(tmp_path):
    FrozenLabeler.of(taught()).save(tmp_path / "model")
    assert b"freezing" not in (tmp_path / "model").read_bytes()
    loaded = Labeler(FrozenLabeler.load(tmp_path / "model").fitted, taught().encoder)
    text = ["reserve a freezing room for Monday"]
    assert loaded.assess(text).confidence == taught().assess(text).confidence
    assert "freezing" not in without_words(report(taught(), AGAINST).description)
