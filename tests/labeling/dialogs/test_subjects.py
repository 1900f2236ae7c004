"""The texts are model-written."""

import pytest

from labeling.dialogs.messages import Message, conversations
from labeling.dialogs.untangle.subjects import Subjects
from labeling.encoder.english import english_encoder
from labeling.encoder.layers import MemoLayers

TALKS = [
    [
        ("ana", "The gallery shows every photo upside down since today"),
        ("ben", "Which phone are you on?"),
        ("ana", "Pixel 7 with Android 14"),
        ("cyd", "same here"),
    ],
    [
        ("ben", "Paying with a voucher fails with an error at the checkout"),
        ("ana", "Add a book to the basket, enter the code and press Pay."),
    ],
    [("cyd", "Please add a way to mute a single channel overnight"), ("ana", "+1")],
]
LOG = [said for talk in TALKS for said in talk]
EXPECTED = [[0, 1, 2, 3], [4, 5], [6, 7]]


@pytest.fixture(scope="module")
def subjects():
    return Subjects.load(MemoLayers(english_encoder()))


def log(seconds):
    return [Message(author, text, at * seconds) for at, (author, text) in enumerate(LOG)]


def talks_of(parents):
    return conversations(len(parents), enumerate(parents))


@pytest.mark.parametrize("seconds", [1, 600])
def test_the_same_people_talk_of_one_thing_after_another(subjects, seconds):
    one_chain = [max(0, at - 1) for at in range(len(LOG))]
    assert talks_of(subjects.parents(log(seconds), one_chain, [])) == EXPECTED


def test_a_reply_follows_the_latest_subject_and_not_its_authors_last_words(subjects):
    assert subjects.parents(log(1), [0, 0, 1, 2, 1, 2, 3, 2], [7, 7, 7, 7, 9]) == [4, 6, 6]


def test_overlapping_conversations_stay_as_the_reply_model_has_them(subjects):
    texts = [LOG[0], LOG[4], ("cyd", "my photos in the gallery are upside down too")]
    messages = [Message(author, text, at) for at, (author, text) in enumerate(texts)]
    assert subjects.parents(messages, [0, 1, 0], []) == [0, 1, 0]


def test_a_me_too_opens_no_conversation(subjects):
    messages = [Message(*LOG[0], 0), Message("ben", "oh no, same at our office", 30)]
    assert subjects.parents(messages, [0, 1], []) == [0, 0]


@pytest.mark.parametrize("seconds", [30, 600])
def test_what_could_be_said_of_any_fault_stays_with_its_report(subjects, seconds):
    for more in "I get a red error message and the page just hangs", "started around nine today":
        texts = [LOG[0], ("ben", "looking into it"), ("ana", more)]
        messages = [Message(*said, at * seconds) for at, said in enumerate(texts)]
        assert subjects.parents(messages, [0, 0, 1], []) == [0, 0, 1]


def test_a_fault_that_another_tells_of_after_a_pause_is_a_new_subject(subjects):
    messages = [Message(*LOG[0], 0), Message("ben", "The app crashes every time I open it", 1200)]
    assert subjects.parents(messages, [0, 0], []) == [0, 1]
