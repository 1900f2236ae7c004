"""Versions, browsers, systems and devices that are named in passing."""

import re

from labeling.text.sentences import CODE_BLOCK, FILE_NOTE, INLINE_CODE, STRUCK_OUT, URL

_NOT_PROSE = re.compile("|".join((CODE_BLOCK, INLINE_CODE, FILE_NOTE, STRUCK_OUT, URL)))
# "Chrome 3 times" names no version.
_NUMBER = (
    r"v?\d{1,4}(?:\.\w{1,6}){0,3}\b(?:-\w{1,12})?"
    r"(?![:%]|\ (?:times|days|hours|min|sec|weeks|months|users|people|of\b|[ap]m\b))"
)
_MODEL = r"(?:\ (?:[a-z]?\d{1,3}[a-z]?|pro|max|mini|air|plus|ultra|se|xr|tab|fold|flip)\b){0,3}"
_NAMED = re.compile(
    rf"""\b(?:
      (?:chrome|chromium|firefox|safari|internet\ explorer|samsung\ internet|vivaldi|ios|ipados
        |android|mac\ ?os(?:\ x)?|os\ ?x|chrome\ ?os|ubuntu|debian|fedora|linux)\b
      (?:\ (?:version\ )?{_NUMBER})?(?:\ (?:app|sonoma|sequoia|ventura)\b)?
    | (?:iphone|ipad|macbook|imac|chromebook|thinkpad|samsung\ galaxy|oneplus)\b{_MODEL}
    | (?:pixel|galaxy)(?=\ [a-z]?\d|\ tab){_MODEL}
    # These are everyday words too.
    | (?:edge|opera|brave|windows|win)\ {_NUMBER}
    | (?:(?<=\bon\ )|(?<=\bin\ )|(?<=\busing\ ))(?:edge|opera|brave|windows|mac)\b(?!\ cases?)
    | (?:(?:app|portal|client|server|desktop|mobile|firmware)\ )?
      (?:version|build|firmware|release)\ {_NUMBER}
    | (?:app\ |(?=v\d)|(?<=\bon\ )(?=\d+\.\d+\.\d\b)|(?<=ed\ to\ )(?=\d+\.\d+\.\d\b))
      (?=v?\d+\.\d){_NUMBER}
    )(?:\ ?[❌✅])?""",
    re.VERBOSE | re.IGNORECASE,
)
_SPARED = re.compile(
    r"\b(?:fine|ok(?:ay)?|works|worked|but not|except|not (?:on|in))\b", re.IGNORECASE
)
_CLAUSE = re.compile(r"[,;]\s|\s(?=but\b)")


def environment_in(sentence: str) -> list[str]:
    """Verbatim. What is named as working is not where the fault was met."""
    clauses = _CLAUSE.split(_NOT_PROSE.sub("…", sentence))
    return [name for c in clauses if not _SPARED.search(c) for name in _NAMED.findall(c)]
