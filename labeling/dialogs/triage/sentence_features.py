"""How an issue's sentences lean, one by one."""

import re
from collections.abc import Sequence

import numpy as np

from labeling.dialogs.cues import FAULT

_WISH = re.compile(
    r"^(?:please )?(?:add|allow|support|provide|implement|introduce)\b(?! ?:)"
    r"|\b(?:(?:would|could|might|will) (?:\w+ )?be (?:\w+ )?"
    r"(?:nice|great|good|cool|useful|helpful|better|handy|convenient)"
    r"|(?:i|we) (?:would (?:like|love)|wish|propose|suggest)|please (?:add|allow|consider|support)"
    r"|(?:could|can|should) (?:we|you) (?:please )?(?:add|allow|support|provide)"
    r"|(?:we )?should (?:add|allow|support|provide)|feature request|new (?:feature|option))\b"
)


def perplexity(chances: np.ndarray) -> float:
    """How much the bug probability jumps between neighbours; 0 when it never moves.

    The paper averages log(next - previous), which is undefined whenever the probability falls or
    stays. This averages log(1 + |next - previous|).
    """
    return float(np.log1p(np.abs(np.diff(chances))).sum() / len(chances))


def summarize(chances: np.ndarray) -> list[float]:
    """The paper's sentence features, from each sentence's probability of being about a bug."""
    is_bug = chances >= 0.5
    changes = np.diff(is_bug).sum()
    counts = np.array([len(chances), chances.argmin(), is_bug.sum(), (~is_bug).sum(), changes])
    return [chances.max(), 1 - chances.min(), perplexity(chances), *np.log1p(counts)]


def is_confused(sentences: Sequence[str], chances: np.ndarray) -> bool:
    """One sentence tells of a fault, and another of a wish.

    The paper asks only that two sentences lean different ways, as they do in most long texts.
    """
    wishes = [_WISH.search(sentence) is not None for sentence in sentences]
    return any(wishes) and any(
        not is_wish and chance >= (0.4 if FAULT.search(sentence) else 0.8)
        for sentence, chance, is_wish in zip(sentences, chances, wishes, strict=True)
    )
