"""Texts that are not to be `sure`, whatever the LFs say."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from labeling.encoder.languages import is_unreadable
from labeling.intents.labels import Assessment
from labeling.intents.wording.negation import negations
from labeling.intents.wording.requests import Part, parts_of, stray_parts
from labeling.intents.wording.usage import Usage

MOST_CONFIDENCE = 0.65
"""For a doubtful text. It is then `unsure`, and comes up for review."""
_CHARACTERS_READ = 2000
"""The encoders read less."""


def is_plain(text: str) -> bool:
    """Whether it is one clause that denies nothing."""
    text = text[:_CHARACTERS_READ]
    return len(parts_of(text)) == 1 and not negations(text.lower())


@dataclass(frozen=True)
class Doubts:
    usage: Usage
    scripts: tuple[str, ...]
    """Those that the encoder reads."""

    def of(
        self,
        texts: Sequence[str],
        intents: np.ndarray,
        assess: Callable[[Sequence[str]], Assessment] | None = None,
    ) -> np.ndarray:
        """A flag for each text, given its likeliest intent.

        Without `assess`, which encodes, a text is doubted as soon as it may hold two requests.
        """
        texts = [text[:_CHARACTERS_READ] for text in texts]
        doubted = np.array(
            [
                is_unreadable(text, self.scripts) or self.usage.contradicts(text, intent)
                for text, intent in zip(texts, intents.tolist(), strict=True)
            ],
            dtype=bool,
        )
        if stray := stray_parts(texts, intents, self.usage):
            rows = np.array([part.row for part in stray])
            if assess:
                found = assess([part.text for part in stray])
                own = found.probabilities[np.arange(len(rows)), intents[rows]]
                rows = rows[list(map(Part.asks_for_another, stray, own, found.in_scope))]
            doubted[rows] = True
        return doubted
