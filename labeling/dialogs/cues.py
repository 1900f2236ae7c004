"""Ways of speaking that mean the same in any project. They are matched in cleaned text.

A few hundred labelled bug reports are too few to learn that "hangs", "freezes" and "is stuck" are
one thing, so each group of phrases is counted as one feature.
"""

import re

import numpy as np

from labeling.text.cleanup import CODE, ISSUE, LINK, VERSION

FAULT = re.compile(
    r"\b(?:\w*(?:error|exception)s?|bugs?|crash\w*|fail\w*|broken?|breaks|hangs?|freez\w+|leaks?"
    r"|stuck|segfault\w*|wrong|incorrect\w*|cannot|can['’]t|unable|throws?|raises|stopped|missing"
    r"|no longer|(?:does|is|will|wo) ?n[o'’]t|not (?:\w+ )?work\w*)\b"
)
"""Words that name a fault outright."""

WISH = re.compile(
    r"^(?:please )?(?:add|allow|support|provide|implement|introduce)\b(?! ?:)"
    r"|\b(?:(?:would|could|might|will) (?:\w+ )?be (?:\w+ )?"
    r"(?:nice|great|good|cool|useful|helpful|better|handy|convenient)"
    r"|(?:i|we) (?:would (?:like|love)|wish|propose|suggest)|please (?:add|allow|consider|support)"
    r"|(?:could|can|should) (?:we|you) (?:please )?(?:add|allow|support|provide)"
    r"|(?:we )?should (?:add|allow|support|provide)|feature request|new (?:feature|option))\b"
)
"""Words that name a wish outright."""

# The shipped bug detector has a weight for each of these, so a change means fitting it again.
# They are looser than FAULT and WISH, which decide alone.
_TICKET = r"(?:issue|bug|ticket|report)"
_PHRASES = {
    "bug": r"bugs?|buggy|regression|defect|glitch\w*",
    "is it a bug": rf"(?:is|be|like|probably|possibly|maybe|found|hit) (?:this |it |that )?an? "
    rf"(?:\w+ ){{0,2}}bug|known {_TICKET}|bug (?:in|with|on)",
    "file it": rf"(?:open|file?|rais|creat|submit|log|report|post|mak|made)\w* (?:up )?(?:an?|"
    r"the|this) "
    rf"!?(?:\w+ )?{_TICKET}|report(?:ed)? (?:it|this|that)|filed|(?:github|gh) issues?|"
    r"issue tracker",
    "fixed": r"fixed|(?:a|the) fix|patch\w*|pr|pull request|merged|next (?:release|version)|"
    r"snapshots?",
    "workaround": r"work.?arounds?|downgrad\w+|revert\w*|roll\w* ?back",
    "reproduce": r"repro|reproduc\w+|replicat\w+|minimal|plunke?r|stackblitz",
    "me too": r"same (?:issue|problem|error|here|thing|behaviou?r)|me too|also (?:facing|having|"
    r"seeing|"
    r"getting)|similar (?:issue|problem|error)|can confirm",
    "anyone else": r"any ?(?:one|body) (?:else|\w* ?(?:see|fac|experienc|encounter|notic|run|"
    r"ran)\w*)",
    "error": r"\w*errors?|\w*exceptions?|stack ?trace|traceback|npe|warnings?",
    "getting an error": r"(?:get|got|see|receiv|throw|giv|show|fac)\w* (?:\S+ ){0,3}\w*(?:error|"
    r"exception)s?",
    "crash": r"crash\w*|segfault\w*|hangs?|hanging|hung|freez\w+|frozen?|stuck|dies|leak\w*|"
    r"time[sd]? ?out|out of memory|corrupt\w*",
    "fails": r"fail\w*|broken?|breaks|breaking",
    "does not work": r"not (?:\w+ ){0,3}work\w*|stopped \w+ing|no longer|any ?more|nothing happens",
    "does not": r"(?:does|is|did|are|will) not (?:seem to )?\w+|unable|not able|cannot|could not",
    "trouble": r"issues?|problems?|trouble",
    "odd": r"weird\w*|strange\w*|odd|unexpected\w*|wrong|incorrect\w*|inconsistent\w*|"
    r"for some reason",
    "worked before": r"used to work|was working|worked (?:fine|before|well|perfectly)|works? "
    r"(?:just )?(?:fine|well|perfectly|ok|as expected)|working (?:fine|well|perfectly)",
    "upgrade": r"upgrad\w+|updat(?:ed|ing)|migrat\w+|latest|new version",
    "sometimes": r"sometimes|random(?:ly)?|intermittent\w*|occasional\w*|every ?time|always|keeps?|"
    r"suddenly|still",
    "when": r"when(?:ever)?|after|while|as soon as",
    "but": r"but|however|instead|although|though|even",
    "seems": r"seems?|looks like|appears?|noticed?",
    "expect": r"expect\w*|supposed to|intended|intentional|by design|should (?:be|not|have)",
    "goal": r"(?:am|was|are|been|im) (?:\w+ )?(?:trying|attempting)|trying to|want(?:ed)? to|"
    r"would like|need to",
    "setup": r"(?:am|are|im) (?:\w+ )?(?:using|running|on)|versions?|installed|env|environment|"
    r"windows|linux|ubuntu|mac ?os|osx|mac",
    "how to": r"how (?:do|can|to|would|should|does)|is there (?:a|any|some)|is it possible|"
    r"any way|possible to|can i",
    "advice": r"best|better|recommend\w*|tutorials?|examples?|difference|practices?|looking for|"
    r"learn\w*|"
    r"new to|newbie|beginner|documentation|docs",
    "why": r"why|what (?:is|could be|am i doing) (?:wrong|going on|caus\w+)|any ideas?",
    "own fault": r"my (?:bad|mistake|fault)|never ?mind|nvm|forgot|typo|stupid|silly|figured "
    r"(?:it )?out",
    "you should": r"you (?:can|could|need|should|have to|must|may|might|want|will)|try",
    "details": r"(?:what|which) (?:\w+ )?version|logs?|gist|full (?:error|stack)",
    "thanks": r"thanks?|thx|cheers",
    "wish": r"feature|would be (?:nice|great|good|cool)|plans?|proposal|support for",
}
_PATTERNS = {name: re.compile(rf"\b(?:{phrases})\b") for name, phrases in _PHRASES.items()} | {
    sign: re.compile(re.escape(sign)) for sign in (CODE, ISSUE, LINK, VERSION, "?")
}


def cues(cleaned: str) -> np.ndarray:
    """How often each way of speaking occurs."""
    return np.array([len(pattern.findall(cleaned)) for pattern in _PATTERNS.values()], np.float32)
