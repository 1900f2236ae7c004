"""Telling greetings, thanks, calls for help and news from questions, by their words.

The words are English, but for the commonest greetings and thanks.
"""

import re
from collections.abc import Container
from functools import cache, partial
from typing import Literal

from labeling.text import words
from storage.db import Database, examples

Courtesy = Literal["greeting", "thanks", "help", "closing"]

_LONGEST = 60
_NAMES = r"(?: (?:there|all|everyone|folks|team|bot|autolf|again|mate))*"
_HELLO = (
    r"(?:h+i+|he+y+a?|hel+o+|hiya|howdy|yo|greetings|(?:good )?(?:morning|afternoon|evening)"
    rf"|hallo|hola|bonjour|ciao|namaste){_NAMES}"
)
_THANKS = (
    r"(?:(?:many )?thanks?(?: you| u)?|thankyou|thx|ty|cheers|danke|merci|gracias|grazie)"
    rf"(?: (?:a lot|a bunch|so much|very much))?{_NAMES}"
    r"(?: for (?:helping(?: me)?|that|(?:the|your) (?:quick )?(?:help|answer|reply|info)))?"
    rf"{_NAMES}"
)
_PRAISE = r"(?:ok|okay|great|perfect|cool|nice|awesome|got it|that (?:helped|worked))"
_PARTING = (
    r"(?:that helps(?: a lot)?|(?:good)?bye|see you|will do|never ?mind|nvm|no worries|all good"
    r"|that(?: ?s| is) (?:all|it|great|perfect|helpful)|have a (?:good|nice|great) \w+"
    r"|lol|(?:ha){2,})"
)
_COURTESIES: dict[Courtesy, re.Pattern[str]] = {
    "greeting": re.compile(rf"{_HELLO}(?: how are you)?"),
    "thanks": re.compile(rf"(?:{_PRAISE} )*{_THANKS}(?: {_PRAISE})*"),
    "help": re.compile(
        rf"(?:{_HELLO} )?(?:please )?(?:(?:i need )?help|(?:can you )?help(?: me)?"
        r"|what (?:else )?(?:can you (?:do(?: for me)?|answer|help(?: me)? with)|do you (?:do|know)"
        r"|can i ask(?: you)?)|who are you|how can you help(?: me)?|i have a question)(?: please)?"
    ),
    "closing": re.compile(rf"(?:(?:{_PRAISE}|{_THANKS}|{_PARTING})(?: |$))+"),
}
_GESTURES: dict[Courtesy, str] = {"greeting": "👋", "thanks": "🙏", "closing": "👍👌🙂😊😀😂"}

_NEWS = re.compile(
    r"@(?:channel|here|everyone)\b|^\W*(?:fyi|psa|update|notice|announcement)\b"
    r"|\b(?:heads[ -]up|(?:a|friendly|quick) reminder|reminder ?:|please (?:note|remember)"
    r"|be aware|never ?mind|nvm)|^\W*reminder\b|\b(?:maintenance window|we will|we['’]ll)\b",
    re.IGNORECASE,
)
_QUESTION = re.compile(
    r"[?？؟]|\b(?:how (?:do|can|to)|any(?:one|body)|wondering)\b"
    r"|(?:^|[.,:;!\n])\W*(?:(?:hi|hey|hello|so|and|but) )*(?:how|what(?! an? )|whats|where|when|who"
    r"|any|which|why|is|are|am|do|does|did|can|could|may|should|would|will|has"
    r"|have (?:i|we|you))\b",
    re.IGNORECASE,
)
_NEED = re.compile(
    r"\b(?:please|pls|plz|help|needs?|want|would like|looking for|trying|lost|forgot\w*|broken?"
    r"|stuck|locked|expired|jam\w*|fail\w*|errors?|problem|trouble|crash\w*|keeps|stopped|missing"
    r"|unable|unreachable|cannot|not|never|nobody|no|(?:ca|wo|does|do|is|did|has)n['’]?t|out of"
    r"|slow|drops|freez\w*|times? out|refuses|stolen|request)\b"
    r"|['’]d like\b",
    re.IGNORECASE,
)
_SETTLED = re.compile(
    r"\b(?:fixed|resolved|solved|sorted|is back|works (?:now|again)|working (?:now|again)"
    r"|all good|no (?:worries|problem|need)|lol|haha\w*|will be|please (?:do not|don['’]t))\b",
    re.IGNORECASE,
)


def courtesy_in(text: str) -> Courtesy | None:
    """Only of a text that is nothing else."""
    if len(text) > _LONGEST:
        return None
    if not (said := " ".join(words(re.sub("['’]", " ", text)))):
        return next((kind for kind, signs in _GESTURES.items() if {*signs} & {*text}), None)
    return next((kind for kind, pattern in _COURTESIES.items() if pattern.fullmatch(said)), None)


def own_intents(db: Database, courtesy: Courtesy) -> set[str]:
    """The project's intents that have such a text as an example."""
    return {
        intent for text, intent in examples.short(db, _LONGEST) if courtesy_in(text) == courtesy
    } - {examples.out_of_scope_intent(db)}


class MereCourtesies(Container[str]):
    """The courtesies for which the project has no intent, so nothing to learn from or measure."""

    def __init__(self, db: Database) -> None:
        self._own_intents = cache(partial(own_intents, db))

    def __contains__(self, text: object) -> bool:
        courtesy = courtesy_in(str(text))
        return courtesy is not None and not self._own_intents(courtesy)


def seeks_help(text: str) -> bool:
    """Whether it asks something or tells of a need. When in doubt, it does not."""
    if _NEWS.search(text):
        return False
    return bool(_QUESTION.search(text) or (_NEED.search(text) and not _SETTLED.search(text)))
