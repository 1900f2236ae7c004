"""A word model distilled from the labeler, so that easy texts need no encoding.

A linear model of the words and a small network on their vectors make different mistakes, so
together they are clear about more texts than either.
"""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, cast

import numpy as np
from scipy import sparse

from labeling.encoder import INT8, Encoder, load_encoder
from labeling.models.folds import assign_folds, out_of_fold
from labeling.models.linear import Linear, linear_of
from labeling.models.network import Network
from labeling.text import hashing, normalize
from labeling.votes import ABSTAIN

if TYPE_CHECKING:
    from labeling.encoder.int8 import Int8Encoder

_BUCKETS = 2**18
_MAX_TEXTS = 15_000
_FOLDS = 3
_GROUP = 200
"""How many held-out texts share one estimate of confidence, at least."""
_DISAGREEMENT_OF_SETTLED = 0.01
_DISAGREEMENT_OF_ALL = 0.0035
_CLEARLY_NO_INTENT = 0.03
"""Above this confidence, the labeler's guess for an `unknown` text is worth asking for."""
_VECTOR_LENGTH, _NETWORK_WEIGHT = 8, 0.2
_NEW_WORD_PENALTY = 0.4


class Settled(NamedTuple):
    """Each is (texts,)."""

    intents: np.ndarray
    """`ABSTAIN` where the labeler must be asked."""
    confidences: np.ndarray
    fits_no_intent: np.ndarray


@dataclass(frozen=True)
class DistilledModel:
    rarity: np.ndarray
    """(buckets,)"""
    known: np.ndarray
    """The buckets that have weights."""
    linear: Linear
    """Its class 0 stands for abstaining, and n + 1 for intent n."""
    threshold: float
    """The least clarity at which it settles a text."""
    curve: np.ndarray
    """(2, groups): rising clarities, and the labeler's mean confidence in its choice there."""
    has_no_intent: bool = False
    """Whether the last class stands for texts that clearly fit no intent."""
    network: Network | None = None

    @classmethod
    def fit(
        cls,
        texts: Sequence[str],
        labels: np.ndarray,
        confidences: np.ndarray,
        sure: float,
        seed: int,
        encoder: Encoder,
    ) -> "DistilledModel | None":
        """Learn the labeler's answers, with `ABSTAIN` for a text that fits no intent.

        It settles only as clear a text as it got right out of fold, and is None if there is none.
        """
        # Repeats would vouch for each other across the folds.
        distinct = list({normalize(text): row for row, text in enumerate(texts)}.values())
        rows = np.random.default_rng(seed).permutation(distinct)[:_MAX_TEXTS].astype(np.int64)
        labels, confidences = labels[rows], confidences[rows]
        no_intent = int(labels.max(initial=0)) + 1
        is_clear = (labels == ABSTAIN) & (confidences < _CLEARLY_NO_INTENT)
        classes = np.where(is_clear, no_intent, labels) + 1
        if len(rows) < _GROUP * _FOLDS or np.sum(np.bincount(classes) >= _FOLDS) < 2:
            return None
        texts = [texts[row] for row in rows]
        counts = _counts(texts)
        rarity = hashing.rarity_of(counts)
        known = np.flatnonzero(np.bincount(counts.indices, minlength=_BUCKETS) > 1)
        if not len(known):
            return None
        features = hashing.tf_idf(counts, rarity)[:, known]
        new_words = _new_words(texts, known)
        vectors, n_classes = _word_vectors(texts, encoder), no_intent + 2
        # The network learns to abstain where the labeler is unsure.
        sure_classes = np.where(is_clear | (confidences >= sure), classes, 0)

        def fit_on(seen: np.ndarray) -> tuple[Linear, Network | None]:
            linear = _fit_linear(features[seen], classes[seen], n_classes, seed)
            if not vectors.size:
                return linear, None
            return linear, Network.fit(vectors[seen], sure_classes[seen], n_classes, seed)

        def held_out(seen: np.ndarray, held: np.ndarray) -> np.ndarray:
            return _scores(*fit_on(seen), features[held], vectors[held], new_words[held])

        choices, clarity = _choose(out_of_fold(assign_folds(classes, _FOLDS, seed), held_out))
        order = np.argsort(-clarity, kind="stable")[: np.isfinite(clarity).sum()]
        says_none = (choices == no_intent)[order]
        labels, confidences = labels[order], confidences[order]
        # To call an unknown text so loses only the chance that the labeler's guess was right.
        losses = np.where(says_none & (labels == ABSTAIN), confidences, choices[order] != labels)
        rightness = np.where(says_none, 1, confidences) * (1 - losses)
        groups = _trusted_groups(losses, rightness, sure, len(rows))
        if not groups:
            return None
        named = [some for group in reversed(groups) if len(some := group[~says_none[group]])]
        curve = [(clarity[order[some]].mean(), rightness[some].mean()) for some in named]
        threshold = float(clarity[order[groups[-1][-1]]])
        linear, network = fit_on(np.arange(len(texts)))
        return cls(rarity, known, linear, threshold, np.array(curve or [(0, 0)]).T, True, network)

    def settle(self, texts: Sequence[str], sure: float, encoder: Encoder) -> Settled:
        features = hashing.tf_idf(_counts(texts), self.rarity)[:, self.known]
        vectors, new_words = _word_vectors(texts, encoder), _new_words(texts, self.known)
        scores = _scores(self.linear, self.network, features, vectors, new_words)
        choices, clarity = _choose(scores)
        confidences = np.interp(clarity, *self.curve)
        fits_no_intent = (choices == scores.shape[1] - 2) & self.has_no_intent
        if fits_no_intent.any():
            choices[fits_no_intent] = scores[fits_no_intent, 1:-1].argmax(axis=1)
            confidences[fits_no_intent] = 0
        # A group may have been trusted for its texts of the other kind.
        is_settled = (clarity >= self.threshold) & (fits_no_intent | (confidences >= sure))
        return Settled(np.where(is_settled, choices, ABSTAIN), confidences, fits_no_intent)


def _counts(texts: Sequence[str]) -> sparse.csr_array:
    return hashing.count_phrases(map(normalize, texts), _BUCKETS)


def _new_words(texts: Sequence[str], known: np.ndarray) -> np.ndarray:
    """Flags for the texts with a word that has no weights. Numbers do not count."""
    words = ([w for w in hashing.tokens(normalize(text)) if w.isalpha()] for text in texts)
    is_new = np.ones(_BUCKETS, dtype=np.float32)
    is_new[known] = 0
    return hashing.count(words, _BUCKETS) @ is_new > 0


def _word_vectors(texts: Sequence[str], encoder: Encoder) -> np.ndarray:
    """They have no dimensions if the encoder runs on torch."""
    if not encoder.name.startswith(INT8):
        return np.empty((len(texts), 0))
    return _VECTOR_LENGTH * cast("Int8Encoder", load_encoder(encoder.name)).word_vectors(texts)


def _scores(
    linear: Linear,
    network: Network | None,
    features: sparse.csr_array,
    vectors: np.ndarray,
    new_words: np.ndarray,
) -> np.ndarray:
    scores = linear.scores(features)
    if network:
        scores += _NETWORK_WEIGHT * np.log(network.probabilities(vectors) + 1e-6)
        # One new word can change the topic: "how much does parking cost".
        scores[:, 1:-1] -= _NEW_WORD_PENALTY * new_words[:, None]
    return scores


def _fit_linear(
    features: sparse.csr_array, classes: np.ndarray, n_classes: int, seed: int
) -> Linear:
    from sklearn.svm import LinearSVC

    # Blank texts train it to abstain where it knows no word, not to name the commonest intent.
    blanks = sparse.csr_array((len(classes) // 10, features.shape[1]), dtype=features.dtype)
    features = sparse.vstack([features, blanks], format="csr")
    classes = np.pad(classes, (0, blanks.shape[0]))
    with warnings.catch_warnings(action="ignore"):  # about many classes with few texts
        return linear_of(LinearSVC(tol=0.01, random_state=seed).fit(features, classes), n_classes)


def _choose(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The best intent, and how clear it is: its score, plus its lead over the next."""
    choices = scores.argmax(axis=1) - 1
    second, best = np.partition(scores, -2, axis=1)[:, -2:].T
    return choices, np.where(choices == ABSTAIN, -np.inf, 2 * best - second)


def _trusted_groups(
    losses: np.ndarray, rightness: np.ndarray, sure: float, total: int
) -> list[np.ndarray]:
    """Runs of held-out texts, from the clearest down to the last that is safe to settle."""
    size = max(_GROUP, total // 40)
    groups, trusted = [], 0
    for end in range(size, len(losses) + 1, size):
        groups.append(np.arange(end - size, end))
        if rightness[groups[-1]].mean() < sure:
            break
        # One more than seen, since few disagreements in few texts prove little.
        disagreements = losses[:end].sum() + 1
        if disagreements <= min(_DISAGREEMENT_OF_SETTLED * end, _DISAGREEMENT_OF_ALL * total):
            trusted = len(groups)
    return groups[:trusted]
