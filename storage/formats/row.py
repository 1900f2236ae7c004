"""A row that knows where it came from, and the names its columns go by."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from reprlib import repr as excerpt
from typing import Any

from labeling.errors import InputError
from labeling.text import MAX_TEXT_LENGTH
from storage.formats.text_file import line_error, parse_json

ALIASES = {
    "text": ("query", "utterance", "message", "sentence", "question", "example", "phrase"),
    "intent": ("label", "category", "class", "intent_name"),
}
"""No plurals: "Queries" is likelier a title than a header."""

_FLAGS = dict.fromkeys(("true", "yes", "y", "1"), True) | dict.fromkeys(
    ("false", "no", "n", "0"), False
)


@lru_cache(maxsize=256)
def column_key(name: str) -> str:
    """`Is Bug`, `is-bug`, `isBug` and `is_bug` name one column."""
    return re.sub(r"[\W_]+", "", name.casefold())


def columns_for(wanted: str, header: Sequence[str]) -> list[int]:
    """The columns called `wanted` or, when there is none, by one of its other names."""
    keys = [column_key(name) for name in header]
    aliases = {column_key(alias) for alias in ALIASES.get(wanted, ())}
    exact = [index for index, key in enumerate(keys) if key == column_key(wanted)]
    return exact or [index for index, key in enumerate(keys) if key in aliases]


def missing_column(wanted: str, header: Sequence[str]) -> str:
    aliases = f" (or {', '.join(ALIASES[wanted][:3])})" if wanted in ALIASES else ""
    found = ", ".join(excerpt(name) for name in header[:12])
    return f"no column named {wanted!r}{aliases}; found {found}"


class Header:
    """Column names, with each required one found under whatever name it has here."""

    def __init__(
        self, names: Sequence[str], required: Sequence[str], path: Path, line: int
    ) -> None:
        self.path = path
        self.written = [name.strip() for name in names]
        self.names = list(self.written)
        for wanted in required:
            found = columns_for(wanted, names)
            if not found:
                raise line_error(path, line, missing_column(wanted, names))
            if len(found) > 1:
                rivals = " and ".join(excerpt(names[index]) for index in found[:3])
                cause = f"{rivals} could each be the {wanted}; name just one column {wanted!r}"
                raise line_error(path, line, cause)
            self.names[found[0]] = wanted
        self.index = {column_key(name): index for index, name in enumerate(self.names) if name}


class Row(Mapping[str, Any]):
    """Values by column name, in any spelling. A table's cells are strings or, when empty, None."""

    __slots__ = ("_values", "header", "line")

    def __init__(self, header: Header, values: Sequence[Any], line: int) -> None:
        self.header = header
        self._values = values
        self.line = line

    def __getitem__(self, name: str) -> Any:
        index = self.header.index[column_key(name)]
        return self._values[index] if index < len(self._values) else None

    def get(self, name: str, default: Any = None) -> Any:
        """Mapping's own would raise and catch for each row of a file that lacks the column."""
        return self[name] if column_key(name) in self.header.index else default

    def __iter__(self) -> Iterator[str]:
        return (self.header.names[index] for index in self.header.index.values())

    def __len__(self) -> int:
        return len(self.header.index)

    @property
    def path(self) -> Path:
        return self.header.path

    def error(self, cause: str) -> InputError:
        return line_error(self.path, self.line, cause)

    def own_name(self, name: str) -> str:
        """What the file calls this column, quoted for a message."""
        index = self.header.index.get(column_key(name))
        return excerpt(name if index is None else self.header.written[index])

    def text(self, name: str = "text", max_length: int | None = MAX_TEXT_LENGTH) -> str:
        """The value as it was written; empty when there is none."""
        value = self.get(name)
        if value is None or (isinstance(value, float) and math.isnan(value)):
            return ""
        if isinstance(value, list | dict | bytes):
            raise self.error(f"{self.own_name(name)} must be text, not {excerpt(value)}")
        text = str(value)
        if max_length and len(text) > max_length:
            cause = f"has {len(text):,} characters; the limit is {max_length:,}"
            raise self.error(f"{self.own_name(name)} {cause}")
        return text

    def flag(self, name: str, default: bool | None = None) -> bool:
        """True or false, also as yes or no, or 1 or 0."""
        word = self.text(name).strip().lower()
        flag = _FLAGS.get(word.removesuffix(".0")) if word else default
        if flag is None:
            raise self.error(f"{self.own_name(name)} must be true or false, not {excerpt(word)}")
        return flag

    def sequence(self, name: str) -> list[Any]:
        """A list, which a table's cell holds as JSON; empty when there is none."""
        value = self.get(name)
        if isinstance(value, str) and value.lstrip().startswith("["):
            value = parse_json(" ".join(value.splitlines()), self.path, self.line)
        if value is not None and not isinstance(value, list):
            raise self.error(f"{self.own_name(name)} must be a list, not {excerpt(value)}")
        return value or []
