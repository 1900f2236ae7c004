from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import f1_score, roc_auc_score

from labeling.examples import Example
from labeling.intents.study import correlations, score, split


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(-1, 4)), max_size=30))
def test_scores_are_scikit_learns(pairs):
    truth, guesses = np.array([(0, 0), (1, -1), *pairs]).T
    auc = np.mean([roc_auc_score(truth == n, guesses == n) for n in set(truth)])
    f1 = f1_score(truth, guesses, average="weighted", zero_division=0)
    assert score(truth, guesses) == pytest.approx((auc, f1))


def test_every_intent_is_split_30_20_50():
    examples = [Example(f"{intent} {n}", intent) for intent in "abc" for n in range(20)]
    counts = [Counter(each.intent for each in part) for part in split(examples, 0)]
    assert counts == [dict.fromkeys("abc", size) for size in (6, 4, 10)]
    assert split(examples, 0) != split(examples, 1)


@given(st.lists(st.sampled_from(["a", "A", "b", "b ", *"cdefghij"]), min_size=1), st.integers(0, 9))
def test_no_text_is_in_two_parts(texts, seed):
    parts = split([Example(text, "x") for text in texts], seed)
    keys = [{each.text.lower().strip() for each in part} for part in parts]
    assert sum(map(len, parts)) == len(texts)
    assert sum(map(len, keys)) == len(set().union(*keys))


def test_a_trait_that_never_varies_has_no_correlation():
    (found,) = correlations(np.array([[0.1, 1, 9], [0.2, 1, 6], [0.3, 1, 3]]))
    assert (found.traits, found.r) == (("coverage", "support"), pytest.approx(-1))
