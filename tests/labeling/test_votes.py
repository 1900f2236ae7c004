"""Snorkel and scikit-learn are the oracles for the matrix code."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier
from snorkel.labeling import LabelingFunction, LFAnalysis, LFApplier, PandasLFApplier
from snorkel.labeling.model import LabelModel, MajorityLabelVoter

from labeling import votes
from labeling.errors import InputError
from labeling.intents import DEFAULT, PAPER
from labeling.intents.lfs.classifiers import fit_word_classifiers
from labeling.intents.lfs.regex import RegexRule
from labeling.intents.lfs.snorkel import fit_label_model, one_hot
from labeling.intents.lfs.words import WordRule
from labeling.text.queries import Queries
from tests.labeling.intents.helpdesk import POOL, TRUTH, fitted

INTENTS = ["x", "y", "z"]
WORDS = st.sampled_from(["ab", "cd", "ef", "gh"])
RULES = st.one_of(
    st.builds(WordRule, st.sampled_from(INTENTS), st.sets(WORDS, min_size=1).map(tuple)),
    st.builds(RegexRule, st.sampled_from(INTENTS), st.tuples(WORDS, WORDS).map(" ".join)),
)
MATRICES = arrays(
    int, st.tuples(st.integers(1, 12), st.integers(1, 6)), elements=st.integers(-1, 2)
)


def by_hand(text, rule):
    if isinstance(rule, RegexRule):
        fires = rule.regex in text
    else:
        fires = set(rule.words) <= set(text.split())
    return INTENTS.index(rule.intent) if fires else -1


@given(st.lists(RULES, min_size=1), st.lists(st.lists(WORDS).map(" ".join), min_size=1))
def test_the_matrix_equals_snorkels_applier(rules, texts):
    functions = [LabelingFunction(str(n), by_hand, {"rule": rule}) for n, rule in enumerate(rules)]
    expected = LFApplier(functions).apply(texts, progress_bar=False)
    assert np.array_equal(votes.to_labels(votes.apply(rules, Queries(texts), INTENTS)), expected)


@given(MATRICES)
def test_the_majority_equals_snorkels_voter(labels):
    expected = MajorityLabelVoter(cardinality=3).predict(labels)
    assert np.array_equal(votes.majority_vote(votes.from_labels(labels), 3), expected)


@given(MATRICES)
def test_the_records_equal_snorkels_analysis(labels):
    truth = np.arange(len(labels)) % 3
    expected = LFAnalysis(labels).lf_summary(truth)
    found = votes.records(votes.from_labels(labels), truth)
    assert [each.coverage for each in found] == pytest.approx(list(expected["Coverage"]))
    assert [each.accuracy or 0 for each in found] == pytest.approx(list(expected["Emp. Acc."]))
    assert [each.incorrect for each in found] == list(expected["Incorrect"])
    assert [each.polarity for each in found] == [len(each) for each in expected["Polarity"]]


@pytest.mark.parametrize("recipe", [DEFAULT, PAPER], ids=["default", "paper"])
def test_every_function_works_in_snorkel(recipe):
    labeler = fitted(recipe)
    applier = PandasLFApplier(labeler.snorkel_functions())
    labels = applier.apply(pd.DataFrame({"text": POOL}), progress_bar=False)
    assert np.array_equal(labels, votes.to_labels(labeler.votes(POOL)))


def test_the_papers_recipe_labels_as_snorkels_majority_does():
    labeler = fitted(PAPER)
    majority = MajorityLabelVoter(cardinality=3).predict(votes.to_labels(labeler.votes(POOL)))
    expected = [labeler.intents[number] if number >= 0 else None for number in majority]
    assert [label.intent for label in labeler.label(POOL)] == expected


def test_the_label_model_as_arrays_equals_snorkels():
    rng = np.random.default_rng(0)
    labels = np.where(rng.random((200, 4)) < 0.7, rng.integers(3, size=(200, 1)), -1)
    model = LabelModel(cardinality=3, verbose=False)
    model.fit(labels, seed=0, progress_bar=False)
    cast = votes.from_labels(labels)
    found = fit_label_model(cast, 3, seed=0).probabilities(one_hot(cast, 3))
    assert found == pytest.approx(model.predict_proba(labels), abs=1e-4)


def test_the_label_model_can_be_chosen():
    labeler = fitted(replace(DEFAULT, combiner="label-model"))
    assert [label.intent for label in labeler.label([*TRUTH])] == [*TRUTH.values()]


@pytest.mark.parametrize(("n_functions", "reason"), [(300, "GB for 300"), (2, "needs three")])
def test_the_label_model_is_refused_with_the_reason(n_functions, reason):
    with pytest.raises(InputError, match=reason):
        fit_label_model(sparse.csr_array((5000, n_functions), dtype=np.int32), 77, seed=0)


def test_the_five_classifiers_as_arrays_equal_scikit_learns():
    rng = np.random.default_rng(0)
    vocabulary = [f"w{number}" for number in range(8)]
    counts = rng.integers(12, size=(700, 8))
    queries = Queries([" ".join(np.repeat(vocabulary, row)) for row in counts])
    labels = counts[:100, :3].argmax(axis=1) * 2
    ours = fit_word_classifiers(queries.take(np.arange(100)), vocabulary, labels, 5, seed=0)
    theirs = [
        RandomForestClassifier(random_state=0),
        DecisionTreeClassifier(random_state=0),
        KNeighborsClassifier(),
        LogisticRegression(max_iter=300),
        LinearSVC(random_state=0),
    ]
    for classifier, oracle in zip(ours, theirs, strict=True):
        expected = oracle.fit(counts[:100], labels).predict(counts)
        # Neighbours at the same distance may be taken in another order.
        assert np.mean(classifier.vote(queries, "abcde") == expected) > 0.985, classifier.name
