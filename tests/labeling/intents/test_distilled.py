import numpy as np

from labeling.intents.distilled import DistilledModel
from labeling.votes import ABSTAIN

KEYWORDS = ["refund", "password", "invoice"]


def traffic(count, seed):
    """Half of the texts name their intent, and the others' wording says nothing of it."""
    random = np.random.default_rng(seed)
    labels, is_easy = random.integers(3, size=count), random.random(count) < 0.5
    fillers = [" ".join(f"w{n}" for n in row) for row in random.integers(60, size=(count, 4))]
    texts = [
        f"{KEYWORDS[n] * int(e)} {f}" for n, e, f in zip(labels, is_easy, fillers, strict=True)
    ]
    return texts, labels, is_easy


def distil(texts, labels, confidence=0.95):
    return DistilledModel.fit(texts, labels, np.full(len(texts), confidence), sure=0.9, seed=0)


def test_it_settles_easy_new_texts_as_the_labeler_would_and_leaves_the_rest():
    distilled = distil(*traffic(2000, seed=0)[:2])
    texts, labels, is_easy = traffic(1000, seed=1)
    choices, confidences, _ = distilled.settle(texts, 0.9)
    settled = choices != ABSTAIN
    assert settled[is_easy].mean() > 0.7
    assert (choices != labels)[settled].mean() < 0.01
    assert np.allclose(confidences[settled], 0.95, atol=0.01)
    assert set(distilled.settle(["", "nothing it has ever seen"], 0.9)[0]) == {ABSTAIN}


def test_it_leaves_to_the_labeler_what_only_probably_fits_no_intent():
    texts, labels, _ = traffic(3000, seed=0)
    distilled = distil(texts, np.where(labels == 0, ABSTAIN, labels), np.where(labels, 0.95, 0.2))
    texts, labels, is_easy = traffic(1000, seed=1)
    choices, *_ = distilled.settle(texts, 0.9)
    assert set(choices[is_easy & (labels == 0)]) == {ABSTAIN}
    assert np.mean(choices[is_easy & (labels == 2)] == 2) > 0.5


def test_it_settles_what_clearly_fits_no_intent_as_just_that():
    texts, labels, _ = traffic(3000, seed=0)
    distilled = distil(texts, np.where(labels == 0, ABSTAIN, labels), np.where(labels, 0.95, 0.001))
    texts, labels, is_easy = traffic(1000, seed=1)
    choices, confidences, fits_no_intent = distilled.settle(texts, 0.9)
    unknown = fits_no_intent & (choices != ABSTAIN)
    assert unknown[is_easy & (labels == 0)].mean() > 0.5
    assert np.mean(labels[unknown] != 0) < 0.01 and not confidences[unknown].any()
    assert set(choices[unknown]) <= {1, 2}
    assert set(distilled.settle(["", "nothing it has ever seen"], 0.9)[0]) == {ABSTAIN}


def test_unfamiliar_words_are_not_settled_as_the_intent_that_fills_the_pool():
    random = np.random.default_rng(0)
    labels = (random.random(3000) < 0.03).astype(int)
    fillers = [" ".join(f"w{n}" for n in row) for row in random.integers(3000, size=(3000, 4))]
    distilled = distil([f"{KEYWORDS[n]} {f}" for n, f in zip(labels, fillers, strict=True)], labels)
    assert set(distilled.settle(["", "capital of Peru", "w1 or something else"], 0.9)[0]) == {
        ABSTAIN
    }
    assert np.mean(distilled.settle([f"refund {f} " for f in fillers], 0.9)[0] == 0) > 0.5


def test_there_is_no_distilled_model_without_evidence_that_it_is_right():
    texts, labels, _ = traffic(2000, seed=0)
    shuffled = np.random.default_rng(0).permutation(labels)
    assert distil(texts[:300], labels[:300]) is None
    assert distil(texts, shuffled) is None
    assert distil(texts, labels, confidence=0.8) is None
    assert distil(texts, labels * 0) is None
    assert distil([str(number) for number in range(2000)], labels) is None
    repeats = [" " * spaces + text for spaces in range(4) for text in texts[:700]]
    assert distil(repeats, np.tile(shuffled[:700], 4)) is None
