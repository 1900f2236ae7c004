import pytest
from hypothesis import given
from hypothesis import strategies as st

from labeling.text.sentences import sentence_spans, split_sentences


@pytest.mark.parametrize(
    "sentences",
    [
        ["It crashes.", "why?", "No idea!"],
        ["Use 1.2.3, e.g. from a.b.Main vs. the old one.", "Then wait... and wait."],
        ["See https://example.org/a?B=1.", "It is `x. y? z` there."],
        ["I get this:\n```\nError. Line 3\n\nmore\n```", "Any idea?"],
        ["It fails.\n```boom. Boom``` when I save."],
        ['He said "stop."', "It went on."],
        ["Left open ```a. B\nc"],
    ],
)
def test_text_is_cut_only_between_sentences(sentences):
    assert split_sentences(" ".join(sentences)) == sentences


def test_list_items_keep_their_numbers():
    assert split_sentences("Steps:\n1. open it\n2. save") == ["Steps:", "1. open it", "2. save"]


def test_a_wrapped_line_goes_on():
    text = "When the path already holds an encoded space, the percent sign in it is\nencoded again."
    assert split_sentences(text) == [text]


def test_a_forgotten_space_still_ends_the_sentence():
    assert split_sentences("It keeps crashing.Please fix it!Thanks") == [
        "It keeps crashing.",
        "Please fix it!",
        "Thanks",
    ]


@given(st.text(alphabet="aB1 .?`\n。", max_size=80))
def test_sentences_hold_everything_but_white_space_in_order(text):
    pieces = [text[start:end] for start, end in sentence_spans(text)]
    assert all(piece and piece == piece.strip() for piece in pieces)
    assert "".join("".join(pieces).split()) == "".join(text.split())
