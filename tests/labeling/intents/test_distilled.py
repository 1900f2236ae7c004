from types import SimpleNamespace

import numpy as np

from labeling.encoder import load_encoder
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


def distil(texts, labels, confidence=0.95, encoder=None):
    confidences = np.full(len(texts), confidence)
    return DistilledModel.fit(texts, labels, confidences, 0.9, 0, encoder or load_encoder())


def settle(distilled, texts):
    return distilled.settle(texts, 0.9, load_encoder())


def test_it_settles_easy_new_texts_as_the_labeler_would_and_leaves_the_rest():
    distilled = distil(*traffic(2000, seed=0)[:2])
    texts, labels, is_easy = traffic(1000, seed=1)
    choices, confidences, _ = settle(distilled, texts)
    settled = choices != ABSTAIN
    assert settled[is_easy].mean() > 0.7
    assert (choices != labels)[settled].mean() < 0.01
    assert np.allclose(confidences[settled], 0.95, atol=0.01)
    assert set(settle(distilled, ["", "nothing it has ever seen"])[0]) == {ABSTAIN}


def test_it_leaves_to_the_labeler_what_only_probably_fits_no_intent():
    texts, labels, _ = traffic(3000, seed=0)
    distilled = distil(texts, np.where(labels == 0, ABSTAIN, labels), np.where(labels, 0.95, 0.2))
    texts, labels, is_easy = traffic(1000, seed=1)
    choices, *_ = settle(distilled, texts)
    assert set(choices[is_easy & (labels == 0)]) == {ABSTAIN}
    assert np.mean(choices[is_easy & (labels == 2)] == 2) > 0.5


def test_it_settles_what_clearly_fits_no_intent_as_just_that():
    texts, labels, _ = traffic(3000, seed=0)
    distilled = distil(texts, np.where(labels == 0, ABSTAIN, labels), np.where(labels, 0.95, 0.001))
    texts, labels, is_easy = traffic(1000, seed=1)
    choices, confidences, fits_no_intent = settle(distilled, texts)
    unknown = fits_no_intent & (choices != ABSTAIN)
    assert unknown[is_easy & (labels == 0)].mean() > 0.5
    assert np.mean(labels[unknown] != 0) < 0.01 and not confidences[unknown].any()
    assert set(choices[unknown]) <= {1, 2}
    assert set(settle(distilled, ["", "nothing it has ever seen"])[0]) == {ABSTAIN}


def test_unfamiliar_words_are_not_settled_as_the_intent_that_fills_the_pool():
    random = np.random.default_rng(0)
    labels = (random.random(3000) < 0.03).astype(int)
    fillers = [" ".join(f"w{n}" for n in row) for row in random.integers(3000, size=(3000, 4))]
    distilled = distil([f"{KEYWORDS[n]} {f}" for n, f in zip(labels, fillers, strict=True)], labels)
    assert set(settle(distilled, ["", "capital of Peru", "w1 or something else"])[0]) == {ABSTAIN}
    assert np.mean(settle(distilled, [f"refund {f} " for f in fillers])[0] == 0) > 0.5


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


def test_word_vectors_tell_the_intent_of_words_that_the_pool_never_had():
    known = (
        "dog cat horse cow sheep pig goat duck lion tiger bear deer mouse monkey",
        "red green blue yellow brown pink black white grey violet crimson turquoise",
    )
    new = ["wolf fox rabbit", "purple scarlet beige"]
    random = np.random.default_rng(0)
    labels = random.integers(2, size=2000)
    texts = [" ".join(random.choice(known[n].split(), 4)) for n in labels]
    vectors = 8 * load_encoder().word_vectors(new)
    assert distil(texts, labels).network.probabilities(vectors).argmax(axis=1).tolist() == [1, 2]


def test_an_encoder_on_torch_has_no_word_vectors_and_easy_texts_are_still_settled():
    on_torch = SimpleNamespace(name="sentence-transformers/all-mpnet-base-v2")
    distilled = distil(*traffic(2000, seed=0)[:2], encoder=on_torch)
    texts, labels, is_easy = traffic(1000, seed=1)
    assert (distilled.settle(texts, 0.9, on_torch).intents == labels)[is_easy].mean() > 0.7


def test_a_text_is_settled_alike_in_any_company():
    distilled = distil(*traffic(2000, seed=0)[:2])
    texts = [*traffic(40, seed=1)[0], "", " ", "\ud83d refund", "退款", "refund " * 5000]
    alone = [settle(distilled, [text]).intents[0] for text in texts]
    assert settle(distilled, texts).intents.tolist() == alone


def test_a_text_with_a_word_that_the_pool_never_had_is_settled_less_readily(monkeypatch):
    distilled = distil(*traffic(2000, seed=0)[:2])
    texts = traffic(1000, seed=1)[0]

    def settled(ending):
        return np.sum(settle(distilled, [text + ending for text in texts]).intents != ABSTAIN)

    plain, with_new_word = settled(""), settled(" sushi")
    monkeypatch.setattr("labeling.intents.distilled._NEW_WORD_PENALTY", 0)
    assert settled("") == plain
    assert settled(" sushi") > with_new_word
