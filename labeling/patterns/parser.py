"""From a pattern's text form to its tree.

choice    = sequence {"|" sequence}
sequence  = repeated {repeated}
repeated  = both ["+" | "{2}" | "{2,}" | "{0,3}"]
both      = negated {"&" negated}
negated   = "!" negated | atom
atom      = terminal | "..." | "(" choice ")" | "[" choice "]"
terminal  = word | word"*" | '"text"' | TAG | "@"type | "*"
"""

import re
from collections.abc import Collection
from dataclasses import dataclass

from labeling.errors import InputError
from labeling.patterns import tree
from labeling.patterns.tokens import STRAIGHT_QUOTES, TAGS, is_word, tokenize
from labeling.patterns.tree import Pattern, join

MAX_LENGTH = 2000
MAX_NESTING = 30
MAX_COUNT = 50
_SHOWN_AROUND_A_MISTAKE = 40

_QUOTED = r'"(?:[^"\\]|\\.)*"'
_LEXEME = re.compile(
    rf"""(?P<gap>\.\.\.|…)
      | (?P<quoted>{_QUOTED})
      | (?P<type>@(?:\w+|{_QUOTED}))
      | (?P<count>\{{[^{{}}]*\}})
      | (?P<word>(?:(?!\.\.\.)[^\s()\[\]{{}}|&!*+@"…])+\*?)
      | (?P<sign>\S)""",
    re.VERBOSE | re.DOTALL,
)
_COUNT = re.compile(r"\{\s*([0-9]+)\s*(?:(,)\s*([0-9]*)\s*)?\}")
_CLOSING = {"(": ")", "[": "]"}
_STRAY = {
    '"': "this quote is never closed",
    "@": "a gazetteer type's name must follow @",
    "{": "this { is never closed",
    "": "the pattern ends where a word should follow",
}


class PatternError(InputError):
    """A mistake in a pattern. `column` counts from 1; the message ends in a line that points."""

    def __init__(self, cause: str, source: str, position: int) -> None:
        self.cause = cause
        self.column = position + 1
        start = max(0, position - _SHOWN_AROUND_A_MISTAKE)
        shown = re.sub(r"\s", " ", source[start : position + _SHOWN_AROUND_A_MISTAKE])
        pointer = " " * (position - start) + "^"
        super().__init__(f"column {self.column}: {cause}\n  {shown}\n  {pointer}")


def parse(source: str, types: Collection[str] | None = None, *, english: bool = True) -> Pattern:
    """Read a pattern. With `types`, no other gazetteer type may be named."""
    if len(source) > MAX_LENGTH:
        raise PatternError(f"a pattern has at most {MAX_LENGTH} characters", source, MAX_LENGTH)
    return _Parser(source, types, english).whole()


@dataclass(frozen=True)
class _Lexeme:
    kind: str
    text: str
    position: int


def _unquoted(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", text[1:-1], flags=re.DOTALL) if text[0] == '"' else text


class _Parser:
    def __init__(self, source: str, types: Collection[str] | None, english: bool) -> None:
        self._source = source
        self._types = types
        self._english = english
        self._nesting = 0
        found = _LEXEME.finditer(source.translate(STRAIGHT_QUOTES))
        lexemes = [_Lexeme(str(match.lastgroup), match.group(), match.start()) for match in found]
        self._ahead = [_Lexeme("sign", "", len(source)), *reversed(lexemes)]

    def whole(self) -> Pattern:
        first = self._next
        pattern = self._choice()
        if self._next.text:
            raise self._error(f"this {self._next.text} closes nothing", self._next)
        if tree.can_be_empty(pattern):
            raise self._error("every part can be left out, so this would match every text", first)
        return pattern

    @property
    def _next(self) -> _Lexeme:
        return self._ahead[-1]

    def _skip(self, sign: str) -> bool:
        found = self._next.text == sign
        if found:
            self._ahead.pop()
        return found

    def _error(self, cause: str, at: _Lexeme) -> PatternError:
        return PatternError(cause, self._source, at.position)

    def _choice(self) -> Pattern:
        parts = [self._sequence()]
        while self._skip("|"):
            parts.append(self._sequence())
        return join(tree.Or, parts)

    def _sequence(self) -> Pattern:
        parts = [self._repeated()]
        while self._next.text not in ("", "|", ")", "]"):
            parts.append(self._repeated())
        return join(tree.Seq, parts)

    def _repeated(self) -> Pattern:
        first = self._next
        part = self._both()
        if self._skip("+"):
            return tree.Repeat(self._condition(part, "+", first), 1, None)
        if self._next.kind == "count":
            count = self._ahead.pop()
            return tree.Repeat(self._condition(part, count.text, first), *self._limits(count))
        return part

    def _limits(self, count: _Lexeme) -> tuple[int, int | None]:
        match = _COUNT.fullmatch(count.text)
        if not match:
            raise self._error("a count is written {2}, {2,} or {0,3}", count)
        least = int(match[1])
        most = least if not match[2] else int(match[3]) if match[3] else None
        if max(least, most or 0) > MAX_COUNT:
            raise self._error(f"a count is at most {MAX_COUNT}", count)
        if most is not None and most < max(least, 1):
            raise self._error(f"the upper limit must be at least {max(least, 1)}", count)
        return least, most

    def _both(self) -> Pattern:
        parts = [(self._next, self._negated())]
        while self._skip("&"):
            parts.append((self._next, self._negated()))
        if len(parts) == 1:
            return parts[0][1]
        return join(tree.And, [self._condition(part, "&", first) for first, part in parts])

    def _negated(self) -> Pattern:
        self._nesting += 1
        if self._nesting > MAX_NESTING:
            raise self._error("this is nested too deeply", self._next)
        if self._skip("!"):
            first = self._next
            part: Pattern = tree.Not(self._condition(self._negated(), "!", first))
        else:
            part = self._atom(self._ahead.pop())
        self._nesting -= 1
        return part

    def _condition(self, part: Pattern, sign: str, first: _Lexeme) -> Pattern:
        if not tree.is_condition(part):
            raise self._error(f"{sign} applies to one word, and this can be more or fewer", first)
        return part

    def _atom(self, lexeme: _Lexeme) -> Pattern:
        if lexeme.text in _CLOSING:
            inside = self._choice()
            if not self._skip(_CLOSING[lexeme.text]):
                raise self._error(f"this {lexeme.text} is never closed", lexeme)
            return inside if lexeme.text == "(" else tree.Maybe(inside)
        if lexeme.text.endswith("*"):
            return self._starred(lexeme)
        if lexeme.kind == "gap":
            return tree.GAP
        if lexeme.kind == "type":
            return self._type(lexeme)
        if lexeme.kind == "word" and re.fullmatch("[A-Z]{2,}", lexeme.text):
            return self._tag(lexeme)
        if lexeme.kind in ("word", "quoted"):
            return join(tree.Seq, map(tree.Literal, self._tokens(_unquoted(lexeme.text), lexeme)))
        unexpected = f'a word should stand here; for the character itself, write "{lexeme.text}"'
        raise self._error(_STRAY.get(lexeme.text, unexpected), lexeme)

    def _tokens(self, text: str, lexeme: _Lexeme) -> list[str]:
        tokens = tokenize(text)
        if not tokens:
            raise self._error("there is no word here", lexeme)
        return tokens

    def _starred(self, lexeme: _Lexeme) -> Pattern:
        after = self._next
        if after.kind == "word" and after.position == lexeme.position + len(lexeme.text):
            raise self._error("* stands alone for any word, or ends a word's beginning", after)
        if lexeme.text == "*":
            return tree.ANY
        *before, last = self._tokens(lexeme.text[:-1], lexeme)
        if not is_word(last) or lexeme.text[:-1] in TAGS:
            raise self._error("only a word can end in *; for any word, put a space first", lexeme)
        return join(tree.Seq, [*map(tree.Literal, before), tree.Prefix(last)])

    def _tag(self, lexeme: _Lexeme) -> Pattern:
        if lexeme.text not in TAGS:
            raise self._error(
                f"{lexeme.text} is not a part of speech ({', '.join(TAGS)}); "
                f"for the word, write {lexeme.text.lower()}",
                lexeme,
            )
        if not self._english:
            raise self._error("parts of speech are known for English only", lexeme)
        return tree.Tag(lexeme.text)

    def _type(self, lexeme: _Lexeme) -> Pattern:
        name = _unquoted(lexeme.text[1:])
        if self._types is not None and name not in self._types:
            known = ", ".join(sorted(self._types)) or "none"
            raise self._error(f"there is no gazetteer type {name} (types: {known})", lexeme)
        return tree.Type(name)
