"""A title out of people's own words: what is wrong, or what is wanted."""

import re
from collections.abc import Sequence

import numpy as np

from labeling.dialogs.cues import FAULT
from labeling.text import one_line
from labeling.text.cleanup import clean
from labeling.text.sentences import CODE_BLOCK, FILE_NOTE, STRUCK_OUT, URL

MAX_TITLE = 100

_CHARACTERS_READ = 4000
_STANDS_ALONE = 6
"""Words."""
_BLOCK = re.compile(CODE_BLOCK)
_NOT_FOR_A_TITLE = re.compile(
    rf"{CODE_BLOCK}|{FILE_NOTE}|{STRUCK_OUT}|\({URL}\)|(?<!\w)@[\w.-]+"
    r"|(?<!\w):[a-z_+-]{2,40}:(?=[\s.!?]*$|:)|[\U0001f600-\U0001f64f]"
)
_LINK = re.compile(rf"{URL}|\[<-\w+->\]")
_ENDS_IN_LINK = re.compile(rf"(?:{_LINK.pattern})\W{{0,9}}$")
_DANGLING = re.compile(r",? (?:on|at|in|from|to|of|with|see|here)$")
_PLAIN_START = re.compile(r"[a-z'’]+,? ")
_CAPITALISED = re.compile(r"(?!I\b)[A-Z][a-z'’]*\b")
_LEAD_IN = re.compile(
    r"""(?:\d{1,2}[.)]\ |[-*•>]\ |(?:so(?!\ (?:far|much|many))
        |(?:well|ok(?:ay)?|yes)(?=[,.!]|\ so\b)
        |but|and|also|however|now|h+m+|u+m+|o+h+|btw|fwiw|fyi|actually|sadly
        |yeah|in\ particular|sorry(?:\ to\ \w+(?:\ \w+){0,3}(?=,|\ but))?
        |u+gh+|argh+|oof|yikes|lol|yo|psa|heads[ -]up|by\ the\ way|just\ so\ you\ know
        |(?:morning|afternoon|evening)(?:\ (?:all|team|folks|everyone))?(?=[,!])
        |(?:no|nope|thanks|nice|great|good|fine|(?:looks|love|went|mostly)\ \w+)(?=,?\ but)
        |(?:team|unrelated|separately|second|first)(?=,|\ but)
        |(?:(?:an?|one|another|first|small|minor|quick|weird|odd|strange|possible|more)\ ){0,3}
         (?:thing|one|bug|issue|problem|question|bug\ report)(?:\ though)?
         (?:(?=[,:])|\ [-–—](?=\ ))
        |(?:actual|result|observed|what\ happen(?:s|ed))(?:\ \w+)?(?=:)
        |(?:not\ (?:sure|to)|no\ idea|hate\ to|(?:this\ )?(?:might|may)\ be|maybe\ it['’]s)
         \ [^,.]{1,50}?,?\ but
        |is\ it\ just\ me,?\ or(?=\ the)
        |(?:is\ |has\ )?any(?:one|body)\ else\ (?:see|find|notic)\w*\ that
        |(?:s?he|they|(?:an?|the|one|our)\ (?:customer|client|user))\ (?:says?|said|reports?
         |reported|is\ saying)(?:\ that)?
        |(?:here|as)\ you\ can\ see(?:\ that)?|(?:just\ )?noticed(?:\ that)?
        |unfortunately|basically|anyway|apparently|strangely|interesting(?:ly)?|for\ some\ reason
        |(?:it\ )?(?:looks|seems|appears)\ (?:like|that|as\ if)
        |i\ (?:think|guess|believe|mean|(?:just\ )?found(?:\ out)?(?=,?\ that))(?:,?\ that)?
        |i(?:['’]m|\ am|['’]ve)?\ \w+(?:\ \w+)?\ an?\ (?:\w+\ )?
         (?:issue|problem|bug|behaviou?r)(?=:)
        |i(?:['’]ve|\ have)?\ (?:just\ )?(?:noticed|did\ notice)(?:\ that)?
        |(?:the|my)\ (?:problem|issue|thing)\ is(?:\ that)?
        |(?:does\ )?any(?:one|body)\ knows?\ why|any\ ideas?\ why
        |i(?:['’]m|\ am)(?=\ (?:getting|seeing)))(?![\w'’-])[\s,.:…!]*)+""",
    re.VERBOSE | re.IGNORECASE,
)
_TRAILER = re.compile(
    r"(?:[,\s]+(?:lol|haha|btw|fyi|tbh|please|pl[sz]|thanks|thx|thank you|for some reason"
    r"|any ideas?|is (?:this|that) (?:known|normal|expected|a bug)|anyone else))+\W*$",
    re.IGNORECASE,
)
_ASKS = re.compile(
    r"(?:wh\w+|how|is|are|do|does|did|can|could|has|have|should|would|will|any\w*)(?:n['’]?t)?\b",
    re.IGNORECASE,
)
_WE = r"(?:i|we|you|one|users|people)"
_WISHING = re.compile(
    rf"""(?:(?:feature\ )?(?:request|idea|suggestion|wish)\ ?[:–—-]|please|pl[sz]
    | (?:(?:(?:it|that)(?:\ would|['’]d)|would)\ (?:\w+\ )?(?:be|help)(?:\ \w+){{1,3}}?
        |(?:i|we)\ (?:\w+\ )?wish|(?:i|we)(?:\ would|['’]d)\ love\ it|any\ chance|what)
      (?:\ if)?\ (?:{_WE}\ (?:could|can|had)|there\ (?:was|were)|to(?=\ )|of)
    | (?:(?:i|we)(?:\ would|['’]d)|would)\ (?:\w+\ )?(?:love|like)(?:\ to)?(?!\ (?:it|if|the)\b)
    | (?:i|we)\ (?:really\ )?(?:need|want)(?:\ to)?(?!\ it)
    | any\ chance(?:\ of)?(?=\ (?:an?|some)\ )
    | (?:can|could|would)\ (?:we|you)(?:\ guys)?
    | (?:is|would)\ (?:it\ (?:be\ )?possible|there\ (?:a|any)\ way)\ to
    | (?<=\w\ )(?:be\ able\ to|(?:have|get)(?!\ (?:it|them|to)\b)|see(?=\ an?\ ))
    )[\s,]+""",
    re.VERBOSE | re.IGNORECASE,
)
_REASON = re.compile(
    r"[?!]\s.*|,? (?:because|since|so that) .*|(?: would be (?:\w+ )?\w+)?\W*?[?]?$"
)
_NAMED_ERROR = re.compile(r"^.{0,80}\w(?:Error|Exception)(?::.*|$)", re.MULTILINE)
_POINTS_AT_CODE = re.compile(
    r"(?: that looks)?(?: (?:something )?like| with)?"
    r"(?: (?:this|so|the following|as follows))?\s*:$"
)
_ANNOUNCES_ERROR = re.compile(
    r"^(?:\S+ ){0,7}(?:error|exception|message)s?\W*$|following (?:error|exception)", re.IGNORECASE
)
_ERROR_LINE = re.compile(
    r"^.{0,80}(?:error|exception|violation|fail(?:ed|ure)|cannot|undefined|denied|not found).*",
    re.IGNORECASE | re.MULTILINE,
)
_LEANS_ON_ANOTHER = re.compile(
    r"\(|(?:it|this|that|they|their|these|same|then|still|instead|which)\b"
)
_VAGUE = re.compile(
    r"\b(?:something|an? (?:\w+ )?(?:issue|problem|bug)|trouble) (?:\w+ ){0,2}with\b[^:,]*$"
)
_DEPENDS = re.compile(r"which|\(")
_CLAUSE_END = re.compile(r"[,;] | [(—–-]|—| (?:but|and|because|which|even though|so) ")


def choose_title(
    sentences: Sequence[str], observed: np.ndarray, leading_up: Sequence[Sequence[str]] = ()
) -> tuple[str, int]:
    """The title, and which sentence gave it.

    `observed` holds each sentence's probability of describing the fault, and `leading_up` the steps
    that were told just before it.
    """
    titles = [_as_title(sentence[:_CHARACTERS_READ]) for sentence in sentences]
    merits = [_merit(title, at) for at, title in enumerate(titles)] + 2 * observed
    # A paste is the title only where the reporter wrote nothing else.
    best = int(merits.argmax()) if any(titles) else 0
    title = titles[best] or sentences[best][:_CHARACTERS_READ]
    title = _shorten(one_line(title.replace("```", " ")))
    return _after(leading_up[best] if leading_up else (), title), best


def request_title(sentence: str) -> str:
    """What the sentence asks for."""
    title, position = _as_title(sentence[:_CHARACTERS_READ]), 0
    while wishing := _WISHING.match(title, position):
        position = wishing.end()
    wanted = _as_title(_REASON.sub("", title[position:]))
    is_enough = position and len(wanted.split()) > 1
    return _shorten(wanted) if is_enough else choose_title([sentence], np.ones(1))[0]


def _after(steps: Sequence[str], title: str) -> str:
    """Words such as "it's back again" say what is wrong only with what led to it."""
    if len(title.split()) > _STANDS_ALONE and not _LEANS_ON_ANOTHER.match(title.lower()):
        return title
    told = [_as_title(step[:_CHARACTERS_READ]) for step in steps[-5:]]
    for first in range(len(told)):
        whole = f"{', '.join(map(_lower, told[first:]))}: {_lower(title)}"
        if all(told[first:]) and len(whole) <= MAX_TITLE:
            return _upper(whole)
    return title


def _upper(text: str) -> str:
    return text[0].upper() + text[1:] if _PLAIN_START.match(text) else text


def _lower(text: str) -> str:
    return text[0].lower() + text[1:] if _CAPITALISED.match(text) else text


def _as_title(sentence: str) -> str:
    prose = one_line(_LINK.sub("…", _NOT_FOR_A_TITLE.sub(" ", sentence))).strip(" …,")
    prose = prose.lstrip(": ")
    if lead_in := _LEAD_IN.match(prose):
        prose = prose[lead_in.end() :]
    pasted = "\n".join(block.strip("`") for block in _BLOCK.findall(sentence))
    # "I get this error:" names no fault, and the line it leads to does.
    named = _NAMED_ERROR.search(pasted)
    if pasted.strip() and (
        _ANNOUNCES_ERROR.search(prose)
        or (named and len(prose.split()) < 5 and not FAULT.search(prose))
    ):
        error = named or _ERROR_LINE.search(pasted)
        return one_line(error[0] if error else pasted.strip().partition("\n")[0])
    prose = _POINTS_AT_CODE.sub("", prose).strip(" .,:;!…")
    if _ENDS_IN_LINK.search(sentence):
        prose = _DANGLING.sub("", prose)
    prose = _TRAILER.sub("", prose)
    return _upper(prose.rstrip("?!") if lead_in and not _ASKS.match(prose) else prose)


def _merit(title: str, position: int) -> float:
    """Early, able to stand alone, naming a fault, and needing no cut."""
    if not title:
        return -np.inf
    text = clean(title)
    return (
        0.4 * bool(FAULT.search(text.replace("a bug", "")))  # "is this a bug?" names no fault
        - 0.3 * bool(_LEANS_ON_ANOTHER.match(text))
        - 0.8 * bool(_VAGUE.search(text))
        - 0.15 * max(0, 6 - len(title.split()))
        - 0.15 * (len(title) > MAX_TITLE)
        - 0.45 * np.log1p(position)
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
