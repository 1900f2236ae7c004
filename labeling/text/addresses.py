"""Where a web address ends in running text."""

import re

_OPENER_OF = {")": "(", "]": "["}
_PUNCTUATION = ".,:;!?'\"(["
_STYLES = "*_~"


def address_in(run: str, before: str) -> str:
    """The start of `run` that is the address. `before` is the text that precedes it.

    A closing bracket or a mark of style belongs to the address, unless it closes one outside it.
    """
    line, end = before.rpartition("\n")[2], len(run)
    open_styles = {mark for mark in _STYLES if _is_open(mark, line)}
    unpaired = {closer: run.count(closer) - run.count(_OPENER_OF[closer]) for closer in _OPENER_OF}
    while end:
        last = run[end - 1]
        if unpaired.get(last, 0) > 0:
            unpaired[last] -= 1
        elif last in open_styles:
            open_styles.remove(last)
        elif last not in _PUNCTUATION:
            break
        end -= 1
    return run[:end]


def _is_open(mark: str, line: str) -> bool:
    marks = re.findall(rf"(?<![^\W_])[{mark}](?!\s)|(?<!\s)([{mark}])(?![^\W_])", line)
    return bool(marks) and not marks[-1]
