"""What the models read in place of a message: its prose, with a marker for all that is not."""

import re

from labeling.text import one_line
from labeling.text.sentences import CODE_BLOCK, FILE_NOTE, INLINE_CODE, STRUCK_OUT, URL

CODE, LINK, ISSUE, VERSION = "[code]", "[link]", "[ticket]", "[version]"
MARKER = re.compile("|".join(map(re.escape, (CODE, LINK, ISSUE, VERSION))))

_TRACKER_PATH = re.compile(r"/(?:issues?|browse|bugs?)/[\w-]*\d|show_bug\.cgi")
_SHORT_CODE = 20

# BugListener's data holds placeholders where a live message holds the thing itself.
_NOT_PROSE = re.compile(
    rf"""
      (?P<code>{CODE_BLOCK}|\[?<-C[A-Z]{{3}}->\]?|(?<![a-z])_code_|==BLOCK[ ]REMOVED==)
    | (?P<inline>{INLINE_CODE})
    | (?P<issue>\[?<-ISSUE\w?->\]?|(?<![a-z])_issue_|(?<![\w&])\#\d{{3,6}}\b)
    | (?P<url><?{URL}(?:\|[^>\n]{{0,200}})?>?|\[?<-(?:LINK|URL)->\]?|(?<![a-z])_url_)
    | (?P<version>(?<![\d.])\bv?\d{{1,4}}(?:\.[\dx]{{1,5}}){{1,3}}(?:-\w{{1,12}})?|_version_)
    | (?P<nothing>{FILE_NOTE}|{STRUCK_OUT}
        |<?(?<!\w)@[\w.-]{{1,40}}>?:?|(?<!\w):[a-z_+-]{{2,40}}\d?:(?!\w))
    """,
    re.VERBOSE,
)
_CONTRACTIONS = {
    "can't": "cannot",
    "won't": "will not",
    "n't": " not",
    "'m": " am",
    "'re": " are",
    "'ve": " have",
    "'ll": " will",
    "'d": " would",
    "it's": "it is",
    "that's": "that is",
    "there's": "there is",
    "here's": "here is",
    "what's": "what is",
}
_CONTRACTION = re.compile(rf"(?:{'|'.join(_CONTRACTIONS)})\b")
_BARE_NEGATION = re.compile(r"\b(do|does|did|is|was|are|could|should|would|have|has)nt\b")


def clean(text: str) -> str:
    """Lower case on one line, with contractions spelt out. Mentions, emoji and struck words go."""
    prose = _NOT_PROSE.sub(_marker, text).lower().replace("’", "'")
    prose = _CONTRACTION.sub(lambda match: _CONTRACTIONS[match[0]], prose)
    return one_line(_BARE_NEGATION.sub(r"\1 not", prose))


def _marker(match: re.Match[str]) -> str:
    if match.lastgroup == "inline":
        return match[0][1:-1] if len(match[0]) <= _SHORT_CODE else f" {CODE} "
    if match.lastgroup == "url":
        return f" {ISSUE if _TRACKER_PATH.search(match[0]) else LINK} "
    markers = {"code": CODE, "issue": ISSUE, "version": VERSION}
    return f" {markers.get(match.lastgroup or '', '')} "
