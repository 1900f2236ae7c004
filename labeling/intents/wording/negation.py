"""What a text denies, refuses or takes back. Embeddings place "do not close it" by "close it"."""

import re
from typing import NamedTuple

_STEM = 4
_SCOPE = 3
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W\u3040-\u30ff\u3400-\u9fff]+")

# "Cannot" and "will not" are left out: who cannot close an account wants it closed.
_ENGLISH = re.compile(
    r"""\b(?:(?:do|does|did|is|was|are|were|have|has|had|should|ai)n['’]?t
        | (?<!\bcan\ )(?<!could\ )(?<!will\ )not | never | no(?=\ \w))\b""",
    re.VERBOSE,
)
_OTHER = re.compile(
    r"""\b(?:nicht|kein\w{0,2}|niet|geen|não|nao|nunca|pas|jamais|non(?!-)|nie|ikke|inte|değil
        | tidak|jangan|không|đừng|не|ні|μην|δεν|لا|לא)\b
        | 不要|不用|不想|不需要|不是|没有|沒有|(?<![特分区类性级识告])别|ないで|たくな|ません
        | 지\ ?마|않|नहीं|(?<!\S)मत(?!\S)|ไม่|อย่า(?!ง)""",
    re.VERBOSE,
)
_UNDOING = re.compile(
    r"""\b(?:cancel(?!l?ed)|undo\b|unbook|unsubscrib|revok|call\ off|stornier|absag|annul|anul
        | отмен)
        | 取消|キャンセル|취소|ยกเลิก|रद्द""",
    re.VERBOSE,
)
_ENDING = re.compile(
    r"""\b(?:stop|end\b|clos|delet|remov|terminat|disabl|deactivat|revers|revert|refund|return
        | off\b|lösch|elimin|supprim|удал) | 删除|关闭""",
    re.VERBOSE,
)
_END_OF_SCOPE = re.compile(r"[.,;:!?\n]|\b(?:but|and|because|so|how|what|why|where|when|if)\b")
_COMMAND = re.compile(r"(?:^|[.,;:!?\n]|\b(?:please|pls|just|and|but))\s*(?:do\s+)?$")
_ASKS_OR_SUPPOSES = re.compile(r"\b(?:why|how come|if|whether|because)\b[^.,;:!?\n]*$")
_FAILING = re.compile(
    r"""\s*(?:(?:yet|even|really|be|been|being)\s+)*(?:get|got|receiv|work|go\b|gone|going\ thr
        | arriv|come|show|appear|see|find|give|let|able|know|sure|idea|clue|understand|think
        | remember|recogni)""",
    re.VERBOSE,
)
"""After a negation these report a trouble, which is what most requests are about."""
_WISHING = frozenset(
    "want wanna need wish intend plan like asking trying looking interested going "  # noqa: SIM905
    "quiero necesito".split()
)
_FILLING = _WISHING | frozenset(
    "to be been being have had get got a an the my your our this that it any you me i "  # noqa: SIM905
    "for about in on of at really actually even ever yet longer more".split()
)

NEGATES, UNDOES = "¬", "¬¬"
"""Terms for a text that has any negation, and for one that takes something back or ends it."""


class Negation(NamedTuple):
    scope: list[str]
    """The stems that it bears on, the nearest first. Empty where the word order is not known."""
    refuses: bool = False
    """It is a wish or a command, as against a statement."""


def stems(text: str) -> list[str]:
    """Of a text in lower case. Where words are not spaced, each character is one."""
    return [word[:_STEM] for word in _WORD.findall(text)]


def negations(text: str) -> list[Negation]:
    """Of a text in lower case."""
    found = [Negation([])] if _OTHER.search(text) else []
    for cue in _ENGLISH.finditer(text):
        before, after = text[max(cue.start() - 60, 0) : cue.start()], text[cue.end() :][:100]
        if _FAILING.match(after) or _ASKS_OR_SUPPOSES.search(before):
            continue
        following = _WORD.findall(_END_OF_SCOPE.split(after, maxsplit=1)[0])
        commands = cue[0].startswith(("don", "not", "never")) and _COMMAND.search(before)
        refuses = commands or before.endswith("rather ") or _WISHING.intersection(following[:2])
        if scope := [word[:_STEM] for word in following if word not in _FILLING][:_SCOPE]:
            found.append(Negation(scope, bool(refuses)))
    return found


def undoes(text: str) -> bool:
    return bool(_UNDOING.search(text))


def terms(text: str) -> set[str]:
    """Its stems, with `NEGATES` before one that is negated, and the terms for the whole text."""
    found = negations(text)
    negated = {each.scope[0] for each in found if each.scope}
    marks = [NEGATES] * bool(found or _ENGLISH.search(text)) + [UNDOES] * (
        undoes(text) or bool(_ENDING.search(text))
    )
    return {NEGATES + stem if stem in negated else stem for stem in stems(text)}.union(marks)
