"""The pieces of a text at whose edges an entity may start and end."""

import re
import unicodedata
from functools import cache

# Thai, Lao, Burmese, Khmer, Japanese and Chinese.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uff66-\uff9f"
UNSPACED = re.compile(f"[{_UNSPACED}]")


@cache
def token_pattern() -> re.Pattern[str]:
    """A word with its accents and vowel signs or, in a script with no spaces, one letter."""
    characters = map(chr, range(0x300, 0x3100))
    marks = "".join(each for each in characters if unicodedata.category(each).startswith("M"))
    letter = rf"[^\W{_UNSPACED}]"
    return re.compile(rf"{letter}+(?:[{marks}]+{letter}*)*|\w[{marks}]*")
