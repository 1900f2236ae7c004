"""The words and marks that patterns match, and their parts of speech."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from labeling.text import normalize

STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")

# Chinese and Japanese leave no spaces, so each of their characters is a token.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_LETTERS = rf"[^\W{_UNSPACED}]+"
_TOKEN = re.compile(rf"{_LETTERS}(?:'{_LETTERS})*|\S")

# HanTa answers in the tag set of the British National Corpus; these are its tags' beginnings.
_CORPUS_TAGS = {
    "NOUN": ("NN", "NP"),
    "VERB": ("VV",),
    "AUX": ("VB", "VD", "VH"),
    "MODAL": ("VM",),
    "ADJ": ("AJ",),
    "ADV": ("AV0", "AVP"),
    "PRON": ("PNP", "PNI", "PNX", "EX"),
    "DET": ("AT", "DT0", "DPS"),
    "PREP": ("PR", "TO"),
    "CONJ": ("CJ",),
    "WH": ("AVQ", "DTQ", "PNQ"),
    "NUM": ("CRD", "ORD"),
    "NEG": ("XX",),
    "PUNCT": ("PU",),
}
TAGS = tuple(_CORPUS_TAGS)

_CONTRACTION = re.compile(r"(\w+)('\w+)")
_NEGATION = re.compile(
    r"(ca|wo|do|does|did|is|are|was|were|has|have|had|could|would|should)n(?:'|no)?t"
)
# The tagger's time grows with the square of a word's length, and it is made for sentences.
_LONGEST_WORD = 24
_LONGEST_RUN = 200


def tokenize(text: str) -> list[str]:
    """Unlike `words`, it keeps marks and whole contractions, which patterns can name."""
    return _TOKEN.findall(normalize(text).translate(STRAIGHT_QUOTES))


def is_word(token: str) -> bool:
    return token[0].isalnum()


def tag(tokens: Sequence[str]) -> list[str | None]:
    """The part of speech of each token of an English text; None where none of TAGS fits."""
    runs = (tokens[start : start + _LONGEST_RUN] for start in range(0, len(tokens), _LONGEST_RUN))
    return [name for run in runs for name in _tag_run(tuple(run))]


@lru_cache(maxsize=20_000)
def _tag_run(tokens: tuple[str, ...]) -> list[str | None]:
    pieces: list[str] = []
    firsts = []
    for token in tokens:
        firsts.append(len(pieces))
        pieces += _pieces(token[-_LONGEST_WORD:])
    found = _tagger().tag_sent(pieces, taglevel=0, casesensitive=False)
    return [
        "NEG" if _NEGATION.fullmatch(token) else _coarse(found[first])
        for token, first in zip(tokens, firsts, strict=True)
    ]


def _pieces(token: str) -> Sequence[str]:
    """The token as the tagger's corpus writes it: "can't" and "cant" are "ca n't"."""
    if negation := _NEGATION.fullmatch(token):
        return negation[1], "n't"
    contraction = _CONTRACTION.fullmatch(token)
    return contraction.groups() if contraction else [token]


@cache
def _coarse(corpus_tag: str) -> str | None:
    return next((name for name, tags in _CORPUS_TAGS.items() if corpus_tag.startswith(tags)), None)


@cache
def _tagger() -> Any:
    from HanTa.HanoverTagger import HanoverTagger

    # Given a bare name, HanTa would unpickle a file of that name from the current folder.
    tagger = HanoverTagger(str(files("HanTa") / "morphmodel_en.pgz"))
    # Analysing a word that it does not know is most of its work, and it keeps no answer.
    tagger.analyze_forward = lru_cache(maxsize=50_000)(tagger.analyze_forward)
    return tagger
