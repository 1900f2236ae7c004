import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labeling.patterns.corpus import match
from labeling.patterns.parser import parse
from labeling.patterns.tokens import tag, tokenize
from labeling.text import MAX_TEXT_LENGTH
from tests.labeling.patterns import reference

DEVICES = {"device": ["Galaxy S5", "phone"]}


def occurs(source, text):
    return match([parse(source)], [text], DEVICES)[0, 0]


@pytest.mark.parametrize(
    ("source", "yes", "no"),
    [
        ("please (add|bring) * NOUN", "Please add a widget", "please add widgets"),
        ("crash*", "It CRASHED", "a car-rash"),
        ("on my @device again", "on my galaxy s5 again", "on my galaxy again"),
        ("NEG VERB", "I cant open it", "I can open it"),
        ("NEG VERB", "It doesn’t work", "It does work"),
        ("the update&NOUN", "after the update", "after the sync"),
        ("good !but", "good app", "good but slow"),
        ("good !but", "good app", "good"),
        ("so{2,} slow", "so so so slow", "so slow"),
        ("wish *{0,2} sync", "wish it would sync", "wish that it would sync"),
        ("love ... but", "love it a lot, but no", "but I love it"),
        ("add [a] widget", "add widget", "add the widget"),
        ("夜间模式", "请添加夜间模式吧", "夜间的模式"),
    ],
)
def test_each_kind_of_node_matches_what_it_says(source, yes, no):
    assert occurs(source, yes)
    assert not occurs(source, no)


@settings(max_examples=200)
@given(reference.patterns, st.lists(reference.texts, max_size=6))
def test_the_bit_sets_agree_with_a_plain_matcher(pattern, texts):
    expected = [reference.Reference(text, reference.GAZETTEER).occurs(pattern) for text in texts]
    assert match([pattern], texts, reference.GAZETTEER)[:, 0].tolist() == expected


def test_a_match_never_runs_from_one_text_into_the_next():
    patterns = [parse("dark ... mode"), parse("dark * mode"), parse("@theme")]
    assert not match(patterns, ["so dark", "mode", ""], {"theme": ["dark mode"]}).any()


def test_rows_keep_their_order_in_a_pool_of_several_batches():
    texts = ["add it" if row % 7 == 0 else "no" for row in range(2500)]
    assert match([parse("add")], texts)[:, 0].tolist() == [row % 7 == 0 for row in range(2500)]


def test_a_pattern_that_would_stall_a_backtracking_matcher_is_answered():
    assert not occurs("a+ ... " * 30 + "b", "a " * (MAX_TEXT_LENGTH // 2))


def test_the_tagger_reads_words_in_their_sentence():
    assert tag(tokenize("It's crashing after the update!")) == [
        *["PRON", "VERB", "PREP", "DET", "NOUN", "PUNCT"]
    ]
    assert len(tag(["x" * MAX_TEXT_LENGTH, *["so"] * 450])) == 451
