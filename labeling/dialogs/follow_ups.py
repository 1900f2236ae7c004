"""Messages that go on with what was said before, and have no subject of their own.

"I get a red banner and the button just spins" is as far from "the export is empty" in meaning as
any other fault is. What gives it away is that it could be said of any fault.
"""

import re

from labeling.dialogs.me_too import says_me_too
from labeling.text.redaction import EVERYDAY_WORDS

_REFERS_BACK = re.compile(
    r"""(?:(?:and|but|also|now|then|oh|ok),?\ ){0,2}
    (?:(?:it|that|they|this(?=\ (?:is\ \w+ing|happen|only|also|start)))\b
       (?!['’]d|\ (?:looks|seems|appears|would)\b)
      |(?:still|steps|to\ repro\w*|repro|started|worked|(?:only\ )?happen(?:s|ed|ing)|only)\b
      |(?:i(?:['’]ve)?\ )?already\b|```
      |[^.!?]{0,40}\b(?:be\ \w+|help)\ if\ it\b)""",
    re.VERBOSE | re.IGNORECASE,
)
# Model-written.
_OF_ANY_FAULT = re.compile(
    r"""(?:error|exception|warning|message|banner|popup|toast|dialog|code|console|log|trace|server
    |gateway|request|response|status|time ?out|page|screen|window|tab|button|link|icon|spinner|file
    |byte|app|site|browser|cache|cookie|incognito|laptop|phone|device|machine|account|user|customer
    |client|people|number|case|screenshot|ticket|issue|problem|bug|thing|luck|minute|second|hour
    |day|week|time|today|yesterday|morning|afternoon|night|(?:mon|tues|wednes|thurs|fri)day
    |get|getting|got|say|said|show|see|seen|saw|look|seem|appear|throw|give|gave|happen|go|goe|went
    |work|fail|crash|hang|freez|freeze|spin|spinning|load|click|press|tap|open|clos|close|tri|try
    |refresh|reload|restart|clear|sit|stay|keep|need|tell|return|written|ask|think|know|doe|did
    |wrong|red|blank|white|empty|broken|stuck|unexpected|unknown|internal|different|zero|fine
    |(?:no|some|any|every)(?:thing|one|body|where)|every|always|never|again|more|well|top|three
    |just|right|forever|sure|like|really|actually|pretty|doesn|don|didn|isn|won|wasn)
    (?:s|es|d|ed|ing)?""",
    re.VERBOSE,
)
_QUESTION = re.compile(r"\?\W*$|^(?:what|which|where|how) (?:\w+ ){0,2}you\b", re.IGNORECASE)
_WORD = re.compile(r"[a-z]{3,}")


def asks(text: str) -> bool:
    return bool(_QUESTION.search(text))


def refers_back(text: str) -> bool:
    return says_me_too(text) or bool(_REFERS_BACK.match(text))


def has_own_subject(text: str) -> bool:
    """Whether it begins with a particular thing, or names several."""
    lowered = text.lower()
    own = [
        word
        for word in _WORD.finditer(lowered)
        if word[0] not in EVERYDAY_WORDS and not _OF_ANY_FAULT.fullmatch(word[0])
    ]
    begins = bool(own) and len(lowered[: own[0].start()].split()) < 2
    return (begins or len(own) > 1) and not refers_back(text)
