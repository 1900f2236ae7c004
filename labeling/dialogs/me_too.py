"""Saying outright that one has met the same fault."""

import re

_ME_TOO = re.compile(
    r"""^\W*(?:(?:oh|ah|no|yes|yeah|yep|yup|ugh|hm+|and)\W+){0,2}
    (?:\+1\b|ditto\b|confirmed\W*$|(?:me|us|mine|ours)\ (?:too|as\ well|neither)\b
      |same(?:\W*$|,|\ (?:here|for|at|on|in|with|thing|issue|problem|error)\b)(?!\ you\b)
      |(?:(?:i|we)\ )?can\ (?:also\ )?(?:confirm|repro(?:duce)?)\b(?!\W+(?:\w+\W+){0,4}(?:fix|work))
      |(?:(?:i|we)(?:['’]\w+|\ am|\ are)?\ )?(?:also\ )?(?:see|seeing|get|getting|got|had|having)
       \ (?:the\ same|(?:it|this|that)\ (?:too|as\ well))\b
      |(?:mine|ours|had|(?:it\ |this\ |that\ )?happen(?:s|ed|ing))
       (?:\ [\w.]+){1,4}\ (?:too|as\ well)\b
    )""",
    re.VERBOSE | re.IGNORECASE,
)
_NOT_ME = re.compile(
    r"\W*(?:(?:no|nope|hm+)\W+)?(?:not (?:me|here|for me)|(?:(?:it )?works|(?:all )?fine|ok)"
    r"(?: fine)? (?:for me|here)|(?:i )?(?:can['’]t|cannot) repro(?:duce)?(?: it| that)?)\W*",
    re.IGNORECASE,
)
_NOTHING_MORE = re.compile(r"(?:\W+(?:it|this|that|too|here))*\W*", re.IGNORECASE)


def says_me_too(text: str) -> bool:
    return bool(_ME_TOO.match(text))


def says_only_me_too(text: str) -> bool:
    said = _ME_TOO.match(text)
    return bool(said and _NOTHING_MORE.fullmatch(text, said.end()))


def says_not_me(text: str) -> bool:
    return bool(_NOT_ME.fullmatch(text))
