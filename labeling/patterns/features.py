"""What the linear SVM reads of a text: its words, its embeddings, and what it says as feedback."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse, special

from labeling.dialogs import hashing
from labeling.dialogs.cleanup import clean
from labeling.encoder import Encoder
from labeling.patterns.feedback import FeedbackModel, Sentences, cue_features

_BUCKETS = 2**18
_SPREAD = 0.8
"""How far embeddings lie from their mean after scaling, beside words of length one."""


@dataclass(frozen=True)
class Features:
    encoders: Sequence[Encoder]
    feedback: FeedbackModel | None
    rarity: np.ndarray
    means: list[np.ndarray]
    scales: list[float]

    @classmethod
    def fit(
        cls, texts: Sequence[str], encoders: Sequence[Encoder], feedback: FeedbackModel | None
    ) -> tuple["Features", sparse.csr_array]:
        """Also gives the features of the texts."""
        vectors = [encoder.encode(texts) for encoder in encoders]
        means = [block.mean(axis=0) for block in vectors]
        # Some encoders crowd all texts together, and would count for nothing unscaled.
        scales = [_SPREAD / max(float(np.sqrt(block.var(axis=0).sum())), 0.1) for block in vectors]
        features = cls(encoders, feedback, hashing.rarity_of(count_phrases(texts)), means, scales)
        return features, features._assemble(texts, vectors)

    def of(self, texts: Sequence[str]) -> sparse.csr_array:
        return self._assemble(texts, [encoder.encode(texts) for encoder in self.encoders])

    def first_embedding(self, weights: np.ndarray) -> np.ndarray:
        """The part of a weight vector that belongs to the first encoder."""
        return weights[: len(self.means[0])]

    def _assemble(self, texts: Sequence[str], vectors: list[np.ndarray]) -> sparse.csr_array:
        blocks = [(v - m) * s for v, m, s in zip(vectors, self.means, self.scales, strict=True)]
        blocks.append(hashing.tf_idf(count_phrases(texts), self.rarity))
        if self.feedback:
            sentences = Sentences.of(texts, self.feedback.encoder)
            chances = special.expit(self.feedback.linear.scores(sentences.features))
            blocks += [sentences.highest(chances), sentences.highest(cue_features(sentences.fired))]
        return hashing.side_by_side(blocks)


def count_phrases(texts: Sequence[str]) -> sparse.csr_array:
    return hashing.count((hashing.phrases(clean(text)) for text in texts), _BUCKETS)
