import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labeling.patterns import tree
from labeling.patterns.parser import PatternError, parse
from labeling.patterns.tokens import tokenize
from tests.labeling.patterns.reference import patterns


def test_the_text_form_gives_the_tree_it_shows():
    choice = tree.Or((tree.Literal("add"), tree.Literal("bring")))
    expected = tree.Seq((tree.Literal("please"), choice, tree.ANY, tree.Tag("VERB")))
    assert parse("please (add|bring) * VERB") == expected
    assert str(expected) == "please (add|bring) * VERB"


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        ("Please  ADJ", "please ADJ"),
        ("I can’t", "i can't"),
        ("a b | c", "(a b|c)"),
        ("“PDF”", "pdf"),
        ("e-mail*", 'e "-" mail*'),
        ("why?", 'why "?"'),
        ("wish…sync", "wish ... sync"),
        ("NOUN & !app{ 1, }", "(NOUN&!app)+"),
        ("((a) (b c))", "a b c"),
    ],
)
def test_what_people_type_is_printed_in_one_form(typed, printed):
    assert str(parse(typed)) == printed


@settings(max_examples=150)
@given(patterns)
def test_a_printed_pattern_parses_back_to_the_same_tree(pattern):
    assert parse(str(pattern)) == pattern


@given(st.text(min_size=1))
def test_any_token_of_any_text_can_be_written_as_a_literal(text):
    for token in tokenize(text):
        assert parse(str(tree.Literal(token))) == tree.Literal(token)


@settings(max_examples=300)
@given(st.text('ab VERB()[]{}|&!*+@"\\.,12', max_size=12))
def test_any_typing_is_a_pattern_or_a_mistake_with_a_place(source):
    try:
        pattern = parse(source)
    except PatternError as error:
        assert 1 <= error.column <= len(source) + 1
    else:
        assert parse(str(pattern)) == pattern


@pytest.mark.parametrize(
    ("source", "column", "cause"),
    [
        ("please (add|bring", 8, "never closed"),
        ("please add)", 11, "closes nothing"),
        ("(add|) it", 6, "a word should stand here"),
        ("add VREB", 5, "not a part of speech"),
        ("add @colour", 5, "no gazetteer type colour (types: device)"),
        ("!(dark mode)", 2, "applies to one word"),
        ("a (dark mode)+", 3, "applies to one word"),
        ("a{3,2}", 2, "at least 3"),
        ("a{999}", 2, "at most 50"),
        ("a{x}", 2, "a count is written"),
        ('say "hi', 5, "quote is never closed"),
        ("*ing", 2, "stands alone"),
        ("VERB*", 1, "only a word"),
        ("[please]", 1, "every text"),
        ("", 1, "ends where a word should follow"),
        ("(" * 500 + "a" + ")" * 500, 31, "too deeply"),
        ("a " * 1001, 2001, "at most 2000"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_mistake_is_named_with_its_column(source, column, cause):
    with pytest.raises(PatternError) as raised:
        parse(source, types=["device"])
    assert raised.value.column == column
    assert cause in raised.value.cause


def test_the_message_points_at_the_mistake():
    with pytest.raises(PatternError) as raised:
        parse("please (add")
    assert str(raised.value) == "column 8: this ( is never closed\n  please (add\n         ^"


def test_parts_of_speech_are_refused_outside_english():
    with pytest.raises(PatternError, match="English only"):
        parse("bitte VERB", english=False)
