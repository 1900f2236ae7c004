"""Which encoder suits some texts, and which texts an encoder cannot read."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from typing import TYPE_CHECKING, cast

from labeling.encoder import (
    DEFAULT_ENCODER,
    MULTILINGUAL_ENCODER,
    Encoder,
    encoder_for,
    load_encoder,
)
from labeling.examples import TrainingData

if TYPE_CHECKING:
    from labeling.encoder.int8 import Int8Encoder

_LATIN = "LATIN"
_MULTILINGUAL_SCRIPTS = (
    *(_LATIN, "CYRILLIC", "GREEK", "ARABIC", "HEBREW", "DEVANAGARI", "GUJARATI", "THAI", "HANGUL"),
    *("CJK", "HIRAGANA", "KATAKANA", "ARMENIAN", "GEORGIAN", "MYANMAR"),
)
_ENGLISH_MODELS = re.compile(r"(?:all|multi-qa)-(?:MiniLM|mpnet)|e5-\w+-v2|bge-\w+-en")
_LETTERS_READ = 300
_TEXTS_READ = 500
_LONG_WORD = re.compile(r"(?<![\w/.@-])[^\W\d_]{4,}(?![\w/@-])")
_ENGLISH_WORD = re.compile(
    r"\b(?:the|my|you|your|how|what|when|where|why|which|can|does|with|and|not|this|that|have|it"
    r"|from|please|need|for|of|is|are)\b"
)
_FOREIGN_EXAMPLES, _FOREIGN_TRAFFIC, _FEWEST_FOREIGN = 0.25, 0.15, 3


@cache
def _script(letter: str) -> str:
    name = unicodedata.name(unicodedata.normalize("NFKC", letter)[0], "")
    return re.split("[ -]", name)[0]


def _letters(text: str) -> Counter[str]:
    return Counter(_script(letter) for letter in text[:_LETTERS_READ] if letter.isalpha())


def is_unreadable(text: str, scripts: Collection[str]) -> bool:
    """Whether much of it is in other scripts, or it has neither a letter nor a digit."""
    if not any(map(str.isalnum, text)):
        return True
    if text.isascii():
        return False
    letters = _letters(text)
    # Product names in Latin letters can be most of a question in another script.
    return 3 * sum(n for script, n in letters.items() if script not in scripts) > letters.total()


def readable_scripts(encoder: Encoder, examples: Iterable[str]) -> tuple[str, ...]:
    """A model of the user's own choice is trusted with the scripts of the examples too."""
    from labeling.encoder.english import is_default

    if encoder.name == MULTILINGUAL_ENCODER:
        return _MULTILINGUAL_SCRIPTS
    if _ENGLISH_MODELS.search(encoder.name) or is_default(encoder):
        return (_LATIN,)
    shown = {script for text in examples if not text.isascii() for script in _letters(text)}
    return tuple(sorted(shown.union(_MULTILINGUAL_SCRIPTS)))


def choose_encoder(data: TrainingData, traffic: Sequence[str] = ()) -> str:
    """The multilingual encoder where the project or enough of the texts are not in English."""
    examples = [example.text for example in data.examples]
    is_foreign = (
        encoder_for(data.language) != DEFAULT_ENCODER
        or _are_foreign(examples, _FOREIGN_EXAMPLES)
        or _are_foreign(traffic, _FOREIGN_TRAFFIC)
    )
    return MULTILINGUAL_ENCODER if is_foreign else DEFAULT_ENCODER


def _are_foreign(texts: Sequence[str], share: float) -> bool:
    sample = [text[:_LETTERS_READ].lower() for text in texts[:: len(texts) // _TEXTS_READ + 1]]
    sample = [text for text in sample if any(map(str.isalpha, text))]
    if not sample:
        return False
    enough = max(share * len(sample), min(_FEWEST_FOREIGN, len(sample)))
    latin = [text for text in sample if not is_unreadable(text, (_LATIN,))]
    foreign = len(sample) - len(latin)
    return foreign >= enough or foreign + sum(map(_is_foreign, latin)) >= enough


def _is_foreign(text: str) -> bool:
    """Most of its longer words are unknown to the English encoder, and none is English grammar."""
    words = _LONG_WORD.findall(text)
    if len(words) < 2 or _ENGLISH_WORD.search(text):
        return False
    return 2 * sum(map(cast("Int8Encoder", load_encoder()).knows, words)) < len(words)
