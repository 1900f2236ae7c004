"""The linear SVM's features of a text: its embeddings, its words and its feedback scores."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse, special

from labeling.encoder import DEFAULT_ENCODER, INT8, Encoder, MemoEncoder, encoder_for, load_encoder
from labeling.encoder.english import english_encoder
from labeling.patterns.feedback import KINDS, FeedbackModel, Sentences
from labeling.text import hashing
from labeling.text.cleanup import clean

_BUCKETS = 2**18
_SPREAD = 0.8
"""How far embeddings lie from their mean after scaling, beside words of length one."""


class _E5:
    """MiniLM says what a text is about. This says more of what it does, such as complain."""

    def __init__(self) -> None:
        self._encoder = load_encoder(INT8 + "intfloat/e5-small-v2")
        self.name, self.identity = self._encoder.name, f"query {self._encoder.identity}"

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        return self._encoder.encode([f"query: {text}" for text in texts])  # as it was trained


@dataclass(frozen=True)
class TextModels:
    encoders: Sequence[Encoder]
    """The first also finds the neighbours of words."""
    feedback: FeedbackModel | None
    """None outside English, where there are no parts of speech or shipped patterns either."""

    @classmethod
    def for_language(cls, language: str | None = None, encoder: str | None = None) -> "TextModels":
        usual = encoder_for(language)
        encoders = [MemoEncoder(load_encoder(encoder or usual))]
        if usual != DEFAULT_ENCODER:
            return cls(encoders, None)
        if not encoder:
            encoders.append(MemoEncoder(_E5()))
        return cls(encoders, FeedbackModel.load(english_encoder(encoders[0].name)))


@dataclass(frozen=True)
class Described:
    """The same features for whole texts and for each of their sentences."""

    sentences: Sentences
    of_texts: sparse.csr_array
    of_sentences: sparse.csr_array


@dataclass(frozen=True)
class Features:
    models: TextModels
    rarity: np.ndarray
    means: list[np.ndarray]
    scales: list[float]

    @classmethod
    def fit(cls, texts: Sequence[str], models: TextModels) -> tuple["Features", Described]:
        """Also describes the texts."""
        prose = [clean(text) for text in texts]
        vectors = [encoder.encode(prose) for encoder in models.encoders]
        means = [block.mean(axis=0) for block in vectors]
        # Some encoders crowd all texts together, and would count for nothing unscaled.
        scales = [_SPREAD / max(float(np.sqrt(block.var(axis=0).sum())), 0.1) for block in vectors]
        features = cls(
            models, hashing.rarity_of(hashing.count_phrases(prose, _BUCKETS)), means, scales
        )
        return features, features.describe(texts)

    def describe(self, texts: Sequence[str]) -> Described:
        sentences = Sentences(texts)
        of_texts = self._blocks([clean(text) for text in texts])
        of_sentences = self._blocks(sentences.prose)
        if feedback := self.models.feedback:
            chances = special.expit(feedback.scores(sentences)[:, : len(KINDS)])
            said = np.hstack([chances, sentences.cue_features])
            of_sentences.append(said)
            of_texts.append(sentences.highest(said))
        return Described(sentences, *map(hashing.join_columns, (of_texts, of_sentences)))

    def of_first_encoder(self, weights: np.ndarray) -> np.ndarray:
        return weights[: len(self.means[0])]

    def _blocks(self, prose: Sequence[str]) -> list:
        vectors = [encoder.encode(prose) for encoder in self.models.encoders]
        centred = [(v - m) * s for v, m, s in zip(vectors, self.means, self.scales, strict=True)]
        return [*centred, hashing.tf_idf(hashing.count_phrases(prose, _BUCKETS), self.rarity)]
