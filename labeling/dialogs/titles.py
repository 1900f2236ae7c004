"""A title out of people's own words: what is wrong, or what is wanted."""

import re
from collections.abc import Sequence

import numpy as np

from labeling.dialogs.cues import FAULT
from labeling.text import one_line
from labeling.text.cleanup import clean
from labeling.text.sentences import CODE_BLOCK, URL

MAX_TITLE = 100

_CHARACTERS_READ = 4000
_BLOCK = re.compile(CODE_BLOCK)
_NOT_FOR_A_TITLE = re.compile(rf"{CODE_BLOCK}|(?<!\w)@[\w.-]+|(?<!\w):[a-z_+-]{{2,40}}:")
_LINK = re.compile(rf"{URL}|\[<-\w+->\]")
_ENDS_IN_LINK = re.compile(rf"(?:{_LINK.pattern})\W{{0,9}}$")
_DANGLING = re.compile(r",? (?:on|at|in|from|to|of|with|see|here)$")
_PLAIN_START = re.compile(r"[a-z'’]+ ")
_LEAD_IN = re.compile(
    r"""(?:\d{1,2}[.)]\ |[-*•>]\ |(?:so(?!\ (?:far|much|many))
        |(?:well|ok(?:ay)?|yes)(?=[,.!]|\ so\b)
        |but|and|also|however|now|h+m+|u+m+|o+h+|btw|fwiw|fyi|actually|sadly
        |yeah|in\ particular|sorry
        |unfortunately|basically|anyway|apparently|strangely|interesting(?:ly)?|for\ some\ reason
        |(?:it\ )?(?:looks|seems|appears)\ (?:like|that|as\ if)
        |i\ (?:think|guess|believe)(?:\ that)?
        |i(?:['’]ve|\ have)?\ (?:just\ )?noticed(?:\ that)?
        |(?:the|my)\ (?:problem|issue|thing)\ is(?:\ that)?
        |(?:does\ )?any(?:one|body)\ knows?\ why|any\ ideas?\ why
        |i(?:['’]m|\ am)(?=\ (?:getting|seeing)))(?![\w'’-])[\s,.:…!]*)+""",
    re.VERBOSE | re.IGNORECASE,
)
_POINTS_AT_CODE = re.compile(
    r"(?: that looks)?(?: (?:something )?like)?(?: (?:this|so|the following|as follows))?\s*:$"
)
_ANNOUNCES_ERROR = re.compile(
    r"^(?:\S+ ){0,7}(?:error|exception|message)s?\W*$|following (?:error|exception)", re.IGNORECASE
)
_ERROR_LINE = re.compile(
    r"^.{0,80}(?:error|exception|violation|fail(?:ed|ure)|cannot|undefined|denied|not found).*",
    re.IGNORECASE | re.MULTILINE,
)
_LEANS_ON_ANOTHER = re.compile(r"\(|(?:it|this|that|they|these|same|instead|which)\b")
_DEPENDS = re.compile(r"which|\(")
_CLAUSE_END = re.compile(r"[,;] | [(—–-]|—| (?:but|and|because|which|even though|so) ")


def choose_title(sentences: Sequence[str], observed: np.ndarray) -> tuple[str, int]:
    """The title, and which sentence gave it.

    `observed` holds each sentence's probability of describing the fault.
    """
    titles = [_as_title(sentence[:_CHARACTERS_READ]) for sentence in sentences]
    merits = [_merit(title, at) for at, title in enumerate(titles)] + observed
    # A paste is the title only where the reporter wrote nothing else.
    best = int(merits.argmax()) if any(titles) else 0
    title = titles[best] or sentences[best][:_CHARACTERS_READ]
    return _shorten(one_line(title.replace("```", " "))), best


def request_title(sentence: str) -> str:
    """What the sentence asks for."""
    return choose_title([sentence], np.ones(1))[0]


def _as_title(sentence: str) -> str:
    prose = one_line(_LINK.sub("…", _NOT_FOR_A_TITLE.sub(" ", sentence))).strip(" …,")
    prose = prose.lstrip(": ")
    if lead_in := _LEAD_IN.match(prose):
        prose = prose[lead_in.end() :]
    pasted = "\n".join(block.strip("`") for block in _BLOCK.findall(sentence))
    # "I get this error:" names no fault, and the line it leads to does.
    if pasted.strip() and _ANNOUNCES_ERROR.search(prose):
        error = _ERROR_LINE.search(pasted)
        return one_line(error[0] if error else pasted.strip().partition("\n")[0])
    prose = _POINTS_AT_CODE.sub("", prose).strip(" .,:;!…")
    if _ENDS_IN_LINK.search(sentence):
        prose = _DANGLING.sub("", prose)
    return prose[0].upper() + prose[1:] if _PLAIN_START.match(prose) else prose


def _merit(title: str, position: int) -> float:
    """Early, able to stand alone, naming a fault, and needing no cut."""
    if not title:
        return -np.inf
    text = clean(title).replace("a bug", "")  # "is this a bug?" names no fault
    return (
        0.4 * bool(FAULT.search(text))
        - 0.3 * bool(_LEANS_ON_ANOTHER.match(text))
        - 0.15 * max(0, 6 - len(title.split()))
        - 0.15 * (len(title) > MAX_TITLE)
        - 0.25 * np.log1p(position)
    )


def _shorten(title: str) -> str:
    """Keep the part that names the fault, and end between clauses or at least between words."""
    if len(title) <= MAX_TITLE:
        return title
    cuts = [m for m in _CLAUSE_END.finditer(title) if title.count("`", 0, m.start()) % 2 == 0]
    fault = FAULT.search(title.lower())
    fault_end = fault.end() if fault else 0
    late_starts = [
        cut.end()
        for cut in cuts
        if cut.end() < fault_end
        and not _DEPENDS.search(title, cut.start(), cut.end() + len("which"))
        and len(title[cut.end() :].split()) >= 5
    ]
    if fault_end > MAX_TITLE - 10 and late_starts:
        return _shorten(_as_title(title[late_starts[-1] :]))
    ends = [cut.start() for cut in cuts if max(50, fault_end) <= cut.start() <= MAX_TITLE]
    if fault and ends:
        return title[: ends[-1]].rstrip(",;")
    head = title[: MAX_TITLE - 2]
    head = head.rpartition(" ")[0] or head
    return head + "…" + "`" * (head.count("`") % 2)
