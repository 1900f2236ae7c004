"""LFs that repeat what people said of single texts, and the weight of people's own LFs."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import blake2b

import numpy as np

from labeling.examples import TrainingData
from labeling.intents.feedback import Feedback
from labeling.text import normalize
from labeling.text.queries import Queries
from labeling.text.vectors import shares
from labeling.votes import ABSTAIN, Record

_HEAD_START = 0.2
_USUAL_ODDS = 9


def trust_in(record: Record) -> float:
    """The log odds that a person's own LF is right: high until its record says otherwise."""
    return max(float(np.log((record.correct + _USUAL_ODDS / 2) / (record.incorrect + 0.5))), 0.0)


def apply_trusted_votes(probabilities: np.ndarray, log_odds: np.ndarray) -> np.ndarray:
    """Probabilities after trusted votes, which win even where all else is against them.

    The result is then unsure, and so comes up for review.
    """
    if not log_odds.any():
        return probabilities
    weighted = (probabilities + _HEAD_START * (log_odds > 0)) * np.exp(np.minimum(log_odds, 8))
    return shares(weighted)


def fingerprint(text: str) -> str:
    """Stands for a text and its repeats, so that a saved labeler holds no unapproved text."""
    return blake2b(normalize(text).encode(errors="replace"), digest_size=8).hexdigest()


@dataclass(frozen=True)
class KnownTexts:
    """An LF that votes on just the texts that it was told about."""

    name: str
    lf_type: str
    description: str
    intents: dict[str, str]
    """By fingerprint."""
    log_odds: float

    def vote(self, queries: Queries, intents: Sequence[str]) -> np.ndarray:
        position = {intent: number for number, intent in enumerate(intents)}
        told = (self.intents.get(fingerprint(text), "") for text in queries.texts)
        return np.array([position.get(intent, ABSTAIN) for intent in told], dtype=np.int64)


def known_texts(data: TrainingData, feedback: Feedback) -> list[KnownTexts]:
    intents_of = defaultdict(set)
    for example in data.examples:
        if example.read:
            intents_of[fingerprint(example.text)].add(example.intent)
    confirmed = KnownTexts(
        "confirmed",
        "ConfirmedTextLabeller",
        "Votes for the intent of a confirmed example with the very same text",
        {text: min(intents) for text, intents in intents_of.items() if len(intents) == 1},
        7.0,
    )
    picked = KnownTexts(
        "asker",
        "AskerChoiceLabeller",
        "Votes for the intent that the person who asked picked from “Did you mean”",
        {fingerprint(text): intent for text, intent in feedback.hints.items()},
        float(np.log(_USUAL_ODDS)),
    )
    return [known for known in (confirmed, picked) if known.intents]


def ruled_out(data: TrainingData, feedback: Feedback) -> dict[str, tuple[int, ...]]:
    """By fingerprint, the intents that a person said a text does not have."""
    intents = data.intents
    examples = {normalize(example.text) for example in data.examples}
    return {
        fingerprint(answer.text): tuple(
            number
            for number, intent in enumerate(intents)
            if answer.fits_no_intent or intent in feedback.rejections[key]
        )
        for key, answer in feedback.last_answers.items()
        if answer.intent is None and key not in examples
    }
