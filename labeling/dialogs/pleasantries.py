"""Greetings, thanks and other small talk, which a report leaves out."""

import re

from labeling.text import WORD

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
_GREETING = re.compile(rf"(?:{_HELLO}|morning|afternoon|happy \w+day)\b", re.IGNORECASE)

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
_AWAY = re.compile(r"(?:brb|afk|gtg|be right back)(?:\W+\w+){0,4}\W*", re.IGNORECASE)
_NOT_WORDS = re.compile(rf"{_MENTION}|:[a-z_+-]{{2,40}}\d?:")


def is_greeting(text: str) -> bool:
    return bool(_GREETING.match(text))


def without_pleasantries(sentence: str) -> str:
    """The rest of the sentence after a greeting, unchanged; empty if it is all small talk."""
    opening = _OPENING.match(sentence)
    rest = sentence[opening.end() :] if opening else sentence
    words = WORD.findall(_NOT_WORDS.sub(" ", rest.lower()))
    is_small_talk = (
        _THANKS.fullmatch(rest)
        or _AWAY.fullmatch(rest)
        or ("`" not in rest and all(map(_SMALL_TALK.fullmatch, words)))
    )
    return "" if is_small_talk else rest.strip()
