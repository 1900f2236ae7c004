"""A bug report in the reporter's own words: its title and parts, without pleasantries."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from labeling.batches import batched
from labeling.dialogs.cues import FAULT
from labeling.dialogs.messages import Dialog
from labeling.dialogs.parts import PARTS, Sorter
from labeling.progress import track
from labeling.text import WORD, one_line
from labeling.text.cleanup import clean
from labeling.text.sentences import CODE_BLOCK, INLINE_CODE, URL, split_sentences

_UNASKED = 0.55
_BATCH = 200
_ATTACHMENT = re.compile(f"{CODE_BLOCK}|{INLINE_CODE}|{URL}")
_EVERYONE = (
    r"(?:all|every ?(?:one|body)|guys|folks|people|team|there|friends|y'?all|community|again|"
    r"channel|devs|experts|gang|(?:to )?you all)"
)
_HELLO = r"(?:hi+|hey+|hello+|hiya|howdy|greetings|good (?:morning|afternoon|evening|day))"
_MENTION = r"@[\w.-]{1,40}"
_PAUSE = r"[\s,.!:;)-]"
_OPENING = re.compile(
    rf"(?:(?:{_HELLO}(?: {_EVERYONE})?(?![\w'’-])(?! world)|(?:guys|folks)(?=,)){_PAUSE}{{0,9}}"
    rf"|{_MENTION}(?:[:,]\s{{0,9}}|\s{{1,9}}|$)){{1,5}}",
    re.IGNORECASE,
)

# A sentence made of these words alone says nothing about the fault.
_SMALL_TALK = re.compile(
    rf"""{_HELLO}|{_EVERYONE}|thanks?|thx|ty|tia|cheers|regards|appreciated?|grateful|sorry|please
    |pl[sz]|ok(?:ay)?|k|yes|yeah?|yep|yup|sure|cool|great|nice|awesome|perfect|excellent|good
    |alright|right|o+h+|a+h+a?|h+m+|u+m+|huh|o+ps|wow|lol|(?:ha)+h?|heh|np|bye|welcome|interesting
    |weird|gotcha|help(?:ing|ful|s)?|ideas?|suggestions?|pointers?|thoughts|advice|hints?|tips?
    |clues?|info|reply|replying|response|answer|explanation|time|advance|anyway|much|many|lot|very
    |really|greatly|highly|quick|question|makes?|sense|got|see|know|will|would|be|do|does|try
    |look(?:ing)?|check|take|give|shot|let|any|some|(?:any|some)(?:one|body)|one|can|could|has|have
    |i|me|you|your|u|we|it|that|this|the|a|for|in|into|on|to|with|so|and|is|out|here|ll|s|d|p""",
    re.VERBOSE,
)
_THANKS = re.compile(
    r"(?:\w+[,!]? ){0,2}(?:thanks|thank you|thx)(?: \w+){0,3}? for(?: (?!but)[\w'’-]+){1,8}\W*",
    re.IGNORECASE,
)
_NOT_WORDS = re.compile(rf"{_MENTION}|:[a-z_+-]{{2,40}}\d?:")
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


@dataclass(frozen=True)
class Draft:
    """Each part lists sentences of the reporter, verbatim and in order."""

    title: str
    observed: list[str]
    expected: list[str]
    steps: list[str]
    description: list[str]

    @property
    def missing(self) -> list[str]:
        """Which of `observed`, `expected` and `steps` the reporter has yet to give."""
        return [part for part in PARTS[:3] if not getattr(self, part)]


def draft_reports(dialogs: Sequence[Dialog], sorter: Sorter) -> list[Draft]:
    drafts: list[Draft] = []
    for batch in batched(track(dialogs, "Drafting"), _BATCH):
        said = [_reporter_sentences(dialog) for dialog in batch]
        chances = sorter.probabilities([sentence for own in said for sentence in own])
        drafts += map(_draft, said, np.split(chances, np.cumsum([len(own) for own in said])))
    return drafts


def worth_reading(chance: float, draft: Draft) -> bool:
    """Whether to show a maintainer a draft that nobody asked for.

    A help channel is mostly questions and holds talk about old bugs too. So the bar is higher than
    `detect.BUG`, and the reporter must have seen something go wrong.
    """
    return chance >= _UNASKED and bool(draft.observed)


def _reporter_sentences(dialog: Dialog) -> list[str]:
    """What the reporter said, less small talk and repeats."""
    spoken = [message for message in dialog if not message.system]
    said = (
        without_pleasantries(sentence)
        for message in spoken
        if message.author == spoken[0].author
        for sentence in split_sentences(message.text)
    )
    return list(dict.fromkeys(filter(None, said)))


def _draft(sentences: Sequence[str], chances: np.ndarray) -> Draft:
    parts: dict[str, list[str]] = {part: [] for part in PARTS}
    part, previous = "description", ""
    for sentence, row in zip(sentences, chances, strict=True):
        # A paste or a link sent on its own belongs with the words that announced it.
        if not (previous.endswith(":") and _ATTACHMENT.fullmatch(sentence)):
            part = PARTS[row.argmax()]
        parts[part].append(sentence)
        previous = sentence
    return Draft(choose_title(sentences, chances[:, 0]), **parts)


def without_pleasantries(sentence: str) -> str:
    """The rest of the sentence after a greeting, unchanged; empty if it is all small talk."""
    opening = _OPENING.match(sentence)
    rest = sentence[opening.end() :] if opening else sentence
    words = WORD.findall(_NOT_WORDS.sub(" ", rest.lower()))
    is_small_talk = _THANKS.fullmatch(rest) or (
        "`" not in rest and all(map(_SMALL_TALK.fullmatch, words))
    )
    return "" if is_small_talk else rest.strip()


def choose_title(sentences: Sequence[str], observed: np.ndarray) -> str:
    """`observed` holds each sentence's probability of describing the fault."""
    titles = [_as_title(sentence[:_CHARACTERS_READ]) for sentence in sentences]
    merits = [_merit(title, at) for at, title in enumerate(titles)] + observed
    # A paste is the title only where the reporter wrote nothing else.
    best = titles[merits.argmax()] if any(titles) else "".join(sentences[:1])[:_CHARACTERS_READ]
    return _shorten(one_line(best.replace("```", " ")))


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
