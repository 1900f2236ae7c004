"""Patterns as trees, and making them shorter. `str(pattern)` is what `parse` reads back."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

_BARE = re.compile(r"\w[\w']*")


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


@dataclass(frozen=True, slots=True)
class Literal:
    token: str

    def __str__(self) -> str:
        is_bare = _BARE.fullmatch(self.token) and not self.token.isupper()
        return self.token if is_bare else _quoted(self.token)


@dataclass(frozen=True, slots=True)
class Prefix:
    """Any word that begins so."""

    start: str

    def __str__(self) -> str:
        return f"{self.start}*"


@dataclass(frozen=True, slots=True)
class Tag:
    """Any word with this part of speech."""

    name: str

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True, slots=True)
class Type:
    """Any term of a gazetteer type. Where one token is asked for: any word of such a term."""

    name: str

    def __str__(self) -> str:
        return "@" + (self.name if re.fullmatch(r"\w+", self.name) else _quoted(self.name))


@dataclass(frozen=True, slots=True)
class Wildcard:
    """Any one token."""

    def __str__(self) -> str:
        return "*"


@dataclass(frozen=True, slots=True)
class Not:
    """One token that does not meet the condition."""

    part: "Pattern"

    def __str__(self) -> str:
        return "!" + _grouped(self.part, And)


@dataclass(frozen=True, slots=True)
class Repeat:
    """Consecutive tokens that each meet the condition; `most` is None for no limit."""

    part: "Pattern"
    least: int
    most: int | None

    def __str__(self) -> str:
        if self == GAP:
            return "..."
        if (self.least, self.most) == (1, None):
            count = "+"
        elif self.least == self.most:
            count = f"{{{self.least}}}"
        else:
            count = f"{{{self.least},{'' if self.most is None else self.most}}}"
        return _grouped(self.part, And) + count


@dataclass(frozen=True, slots=True)
class Maybe:
    part: "Pattern"

    def __str__(self) -> str:
        return f"[{self.part}]"


@dataclass(frozen=True, slots=True)
class And:
    """One token that meets every condition."""

    parts: tuple["Pattern", ...]

    def __str__(self) -> str:
        return "&".join(map(str, self.parts))


@dataclass(frozen=True, slots=True)
class Or:
    parts: tuple["Pattern", ...]

    def __str__(self) -> str:
        return "(" + "|".join(map(str, self.parts)) + ")"


@dataclass(frozen=True, slots=True)
class Seq:
    parts: tuple["Pattern", ...]

    def __str__(self) -> str:
        return " ".join(map(str, self.parts))


Pattern = Literal | Prefix | Tag | Type | Wildcard | Not | Repeat | Maybe | And | Or | Seq

ANY = Wildcard()
GAP = Repeat(ANY, 0, None)


def _grouped(pattern: Pattern, kind: type) -> str:
    return f"({pattern})" if isinstance(pattern, kind) else str(pattern)


def join(kind: type[And] | type[Or] | type[Seq], parts: Iterable[Pattern]) -> Pattern:
    """The one tree for these parts: `a (b c)` is `a b c`, and a single part stands alone."""
    flat: list[Pattern] = []
    for part in parts:
        flat += children(part) if isinstance(part, kind) else [part]
    return flat[0] if len(flat) == 1 else kind(tuple(flat))


def children(pattern: Pattern) -> tuple[Pattern, ...]:
    if isinstance(pattern, (Seq, Or, And)):
        return pattern.parts
    return (pattern.part,) if isinstance(pattern, (Repeat, Not, Maybe)) else ()


def with_children(pattern: Pattern, parts: list[Pattern]) -> Pattern:
    if isinstance(pattern, (Seq, Or, And)):
        return join(type(pattern), parts)
    return replace(pattern, part=parts[0]) if isinstance(pattern, (Repeat, Not, Maybe)) else pattern


def nodes(pattern: Pattern) -> Iterator[Pattern]:
    yield pattern
    for child in children(pattern):
        yield from nodes(child)


def size(pattern: Pattern) -> int:
    """The number of terminals."""
    return sum(map(size, children(pattern))) or 1


def is_condition(pattern: Pattern) -> bool:
    """Whether it speaks of one token, as what stands under AND, NOT and Repetition must."""
    if isinstance(pattern, Or):
        return all(map(is_condition, pattern.parts))
    return not isinstance(pattern, (Seq, Repeat, Maybe))


def can_be_empty(pattern: Pattern) -> bool:
    """Whether it matches no tokens at all, and so every text."""
    if isinstance(pattern, Seq):
        return all(map(can_be_empty, pattern.parts))
    if isinstance(pattern, Or):
        return any(map(can_be_empty, pattern.parts))
    return isinstance(pattern, Maybe) or (isinstance(pattern, Repeat) and pattern.least == 0)


def types_in(patterns: Iterable[Pattern]) -> list[str]:
    found = (node for pattern in patterns for node in nodes(pattern))
    return sorted({node.name for node in found if isinstance(node, Type)})


def simplify(pattern: Pattern, fitness: Callable[[Pattern], float]) -> Pattern:
    """Drop parts for as long as that costs no fitness."""
    while True:
        shorter = max(_with_a_part_dropped(pattern), key=fitness, default=None)
        if shorter is None or fitness(shorter) < fitness(pattern):
            return pattern
        pattern = shorter


def _with_a_part_dropped(pattern: Pattern) -> Iterator[Pattern]:
    parts = list(children(pattern))
    for i, part in enumerate(parts):
        yield with_children(pattern, parts[:i] + parts[i + 1 :]) if len(parts) > 1 else part
        for shorter in _with_a_part_dropped(part):
            yield with_children(pattern, [*parts[:i], shorter, *parts[i + 1 :]])


def factor(pattern: Pattern) -> Pattern:
    """The same matches in fewer words: `(a b|a c)` is `a (b|c)`. Alternatives are sorted."""
    pattern = with_children(pattern, [factor(part) for part in children(pattern)])
    if not isinstance(pattern, Or):
        return pattern
    alternatives = sorted(set(pattern.parts), key=str)
    return join(Or, _sharing(_sharing(alternatives, first=True), first=False))


def _sharing(alternatives: list[Pattern], first: bool) -> list[Pattern]:
    """Merge the sequences that have the same first, or else last, part."""
    others = [part for part in alternatives if not isinstance(part, Seq)]
    rests: dict[Pattern, list[Pattern]] = {}
    for part in alternatives:
        if isinstance(part, Seq):
            end, *rest = part.parts if first else part.parts[::-1]
            rests.setdefault(end, []).append(join(Seq, rest if first else rest[::-1]))
    merged = ([end, join(Or, choices)] for end, choices in rests.items())
    return others + [join(Seq, parts if first else parts[::-1]) for parts in merged]
