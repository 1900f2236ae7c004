"""News of a fix, which names a fault and reports none."""

import re

from labeling.text.sentences import split_sentences

_FIXED = re.compile(
    r"""\b(?:is|are|was|were|(?:has|have)\ (?:now\ )?been)\ (?:now\ |all\ )?(?:fixed|resolved)\b
      (?!\ (?:at|to|width|height|size))
    |\b(?:hot)?fix(?:es)?\ for\ .{1,80}\b(?:went\ out|is\ (?:now\ )?(?:live|out)|shipped|deployed)\b
    |^\W*(?:(?:i|we)(?:['’]ve|\ have)?\ )?(?:just\ )?(?:fixed|resolved)(?::|\ the\b|\ an?\b)""",
    re.VERBOSE | re.IGNORECASE,
)
_DOUBT = re.compile(
    r"\b(?:but|yet|still|again|until|unless|if|when|once|hope|thought|said|says?|told|not|since"
    r"|however|except|though)\b|n['’]t\b|\?",
    re.IGNORECASE,
)


def without_news_of_fixes(text: str) -> str:
    if not _FIXED.search(text) or _DOUBT.search(text):
        return text
    return "\n".join(s for s in split_sentences(text) if not _FIXED.search(s))
