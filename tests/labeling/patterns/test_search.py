from dataclasses import replace
from random import Random

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from labeling.patterns import search as terminals
from labeling.patterns import tree
from labeling.patterns.corpus import Corpus, match
from labeling.patterns.evolution import Breeder, Settings
from labeling.patterns.parser import parse
from labeling.patterns.search import sample, search
from labeling.patterns.tree import factor, simplify
from tests.labeling.patterns import reference
from tests.labeling.patterns.corpora import reviews

QUICK = Settings(population=40, generations=4, patience=3)


def found_in(texts, labels, settings=QUICK, seed=0, **options):
    corpus, labels = Corpus(texts), np.array(labels)
    pieces = terminals.class_terminals(corpus, labels, tagged=False)
    return [found.pattern for found in search(corpus, labels, pieces, settings, seed, **options)]


def test_the_group_covers_each_way_of_asking_and_carries_over_to_new_texts():
    patterns = found_in(*reviews(160, seed=0))
    texts, labels = reviews(80, seed=1)
    assert match(patterns, texts).any(axis=1).tolist() == labels


def test_evolution_finds_a_pattern_that_no_unigram_or_bigram_equals():
    forms = ["from {} home", "home {} from", "from {} work", "work {} home"]
    texts = [form.format(f"w{n}") for n in range(20) for form in forms]
    labels = [row % 4 == 0 for row in range(len(texts))]
    patterns = found_in(texts, labels, Settings(generations=10))
    new = [form.format("elsewhere") for form in forms]
    assert match(patterns, new).any(axis=1).tolist() == [True, False, False, False]


def test_the_same_seed_gives_the_same_patterns():
    assert found_in(*reviews(80, 0), seed=3) == found_in(*reviews(80, 0), seed=3)


def test_the_group_keeps_to_its_limit():
    texts = [f"w{n % 10}" for n in range(100)] + ["other"] * 100
    labels = [True] * 100 + [False] * 100
    assert len(found_in(texts, labels, replace(QUICK, max_patterns=2))) == 2


def test_a_pattern_that_only_guesses_back_is_not_kept():
    texts = ["sync fails"] * 20 + ["nice"] * 20 + ["zebra"] * 6 + ["zebra"] * 40
    labels = [True] * 20 + [False] * 26 + [True] * 40
    patterns = found_in(texts, labels, confirmed=np.arange(86) < 46)
    assert match(patterns, ["sync fails", "zebra"]).any(axis=1).tolist() == [True, False]


def test_a_ready_made_pattern_is_kept_only_if_the_examples_bear_it_out():
    good, bad = parse("please (add|bring) (a|the)"), parse("love")
    patterns = found_in(*reviews(80, 0), known=[bad, good])
    assert patterns[0] == good
    assert bad not in patterns


def test_a_sample_keeps_to_its_budget_and_takes_flagged_texts_first():
    rows = sample(["abcde"] * 100, 52, seed=0, first=np.arange(100) >= 93)
    assert len(rows) == 10
    assert set(range(93, 100)) <= set(rows)


@given(reference.patterns, reference.patterns, st.integers(0, 1000))
def test_every_child_is_a_pattern_that_a_person_could_have_typed(mother, father, seed):
    breeder = Breeder([mother, father], [tree.Literal("it"), tree.Tag("VERB")], Random(seed))
    children = [breeder.cross(mother, father), breeder.mutate(mother)]
    for child in children + breeder.first_generation(4):
        assert tree.can_be_empty(child) or parse(str(child)) == child


@given(st.text())
@example("can't o'clock İstanbul _private ½price")
def test_every_terminal_of_any_text_parses_back(text):
    for terminal in terminals.class_terminals(
        Corpus([text, text]), np.ones(2, dtype=bool), tagged=False
    ):
        assert parse(str(terminal)) == terminal


@given(reference.patterns, st.lists(reference.texts, min_size=3, max_size=8))
def test_factoring_changes_no_match(pattern, texts):
    before, after = match([pattern, factor(pattern)], texts, reference.GAZETTEER).T
    assert before.tolist() == after.tolist()
    assert parse(str(factor(pattern))) == factor(pattern)


@pytest.mark.parametrize(
    ("long", "short"),
    [("please bring|please add", "please (add|bring)"), ("b c|a c|d|d", "(d|(a|b) c)")],
)
def test_factoring_writes_shared_parts_once(long, short):
    assert str(factor(parse(long))) == short


def test_simplifying_drops_the_parts_that_change_nothing():
    texts = ["please add it", "please stop", "please go", "add up"]

    def fitness(pattern):
        return (match([pattern], texts)[:, 0] == [True, False, False, False]).sum()

    assert str(simplify(parse("(please|zebra) add&!stop"), fitness)) == "please add"
