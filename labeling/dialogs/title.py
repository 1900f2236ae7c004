"""A report's title: the sentence that best says what went wrong, cut to size."""

import re
import textwrap
from collections.abc import Sequence

import numpy as np

from labeling.sentences import CODE_BLOCK

MAX_TITLE = 90


def choose_title(sentences: Sequence[str], observed: np.ndarray) -> str:
    if not sentences:
        return ""
    best = sentences[int(np.argmax(observed - 0.05 * np.arange(len(sentences))))]
    return textwrap.shorten(re.sub(CODE_BLOCK, " ", best), MAX_TITLE, placeholder="…")
