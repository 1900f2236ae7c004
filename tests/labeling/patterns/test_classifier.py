import numpy as np
import pytest

from labeling.errors import InputError
from labeling.patterns.classifier import PatternClassifier, choose_threshold
from labeling.patterns.features import Features, TextModels
from tests.labeling.patterns.corpora import reviews


@pytest.fixture(scope="module")
def models():
    return TextModels.for_language(encoder="default")


def test_one_asking_sentence_makes_a_long_text_positive(models):
    classifier = PatternClassifier.fit(*reviews(60, 0), reviews(40, 1)[0], models)
    praise = "I love the camera. The editor is great. "
    texts = [praise + "I wish it had a folder theme.", praise, ""]
    assert classifier.label(texts).tolist() == [True, False, False]


def test_one_example_of_each_class_and_no_pool_are_enough(models):
    classifier = PatternClassifier.fit(["it crashes", "lovely"], [True, False], [], models)
    assert classifier.label(["crashes a lot", "so lovely"]).tolist() == [True, False]


@pytest.mark.parametrize(("label", "missing"), [(False, "positive"), (True, "negative")])
def test_examples_of_one_class_are_refused(models, label, missing):
    with pytest.raises(InputError, match=f"no {missing} example"):
        PatternClassifier.fit(["a", "b"], [label, label], [], models)


def test_a_pool_with_more_positives_gets_a_lower_threshold(models):
    texts, labels = reviews(48, 0)
    labels = np.pad(labels, (0, 200))
    described = Features.fit(texts + ["pool"] * 200, models)[1]
    weights = (np.arange(248) < 48).astype(float)
    few, many = (
        choose_threshold(described, labels, weights, np.where(np.arange(200) < n, 1.0, -1.0), 0)
        for n in (10, 150)
    )
    assert -1 < many < few < 1
