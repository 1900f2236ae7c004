"""Chat logs, dialogs, report sentences and issues, read from files."""

import math
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from reprlib import repr as excerpt
from typing import Any

from labeling.dialogs.messages import Dialog, Message
from labeling.dialogs.parts import PARTS
from labeling.dialogs.triage import Issue, Reporter
from labeling.errors import InputError
from storage.formats.dates import seconds_of
from storage.formats.intent_column import intent_name, plain_name, spellings
from storage.formats.row import Header, Row
from storage.formats.rows import read_rows

_CLOCK = re.compile(r"([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d))?")
_AUTHOR = ("author", "user", "speaker", "sender")
_HALF_DAY = 12 * 3600
_LATE_ARRIVAL = 600
_SPREADSHEET_DAYS = range(36_526, 60_000)
"""How a spreadsheet numbers the days from the year 2000 on."""
_PART_OF_LABEL = {"ob": "observed", "eb": "expected", "sr": "steps", "other": "description"}
_PART_OF_LABEL |= {part: part for part in PARTS}


def read_logs(path: Path) -> Iterator[tuple[Any, list[Message]]]:
    """Each row's `id` and `messages`. A file with one message a row is a single log."""
    rows = read_rows(path)
    for number, row in enumerate(rows):
        if number == 0 and "messages" not in row and "text" in row:
            yield path.name.partition(".")[0], _messages([row, *rows])
        else:
            yield id_of(row, number), messages_of(row)


def read_dialogs(path: Path) -> Iterator[tuple[Any, Dialog]]:
    for number, row in enumerate(read_rows(path, ("messages",))):
        yield id_of(row, number), messages_of(row)


def read_labelled_dialogs(path: Path) -> tuple[list[Dialog], list[bool]]:
    rows = list(read_rows(path, ("messages", "is_bug")))
    is_bug = [row.flag("is_bug") for row in rows]
    if len(set(is_bug)) < 2:
        raise InputError(f"{path}: needs dialogs with is_bug true and dialogs with is_bug false")
    return [messages_of(row) for row in rows], is_bug


def read_sentences(path: Path) -> tuple[list[str], list[str]]:
    """The sentences, and the part of a report that each belongs to."""
    texts, parts = [], []
    for row in read_rows(path, ("text", "label")):
        part = _PART_OF_LABEL.get(row.text("label").strip().lower())
        if part is None:
            raise row.error(f"'label' must be OB, EB, SR or other, not {excerpt(row['label'])}")
        texts.append(row.text())
        parts.append(part)
    if len(set(parts)) < 2:
        raise InputError(f"{path}: needs sentences with at least two different labels")
    return texts, parts


def id_of(row: Row, number: int) -> Any:
    """The row's own id or, without one, its position."""
    return number if row.get("id") is None else row["id"]


def messages_of(row: Row) -> list[Message]:
    if "messages" not in row:
        raise row.error("needs 'messages', or 'text' where each row is one message")
    rows = []
    for position, fields in enumerate(row.sequence("messages")):
        if not isinstance(fields, Mapping):
            raise row.error(f"message {position} must be an object, not {excerpt(fields)}")
        header = Header(list(fields), ("text",), row.path, row.line)
        rows.append(Row(header, list(fields.values()), row.line))
    return _messages(rows)


def _messages(rows: Sequence[Row]) -> list[Message]:
    messages = []
    latest, wrapped = -math.inf, 0
    for position, row in enumerate(rows):
        message = Message(
            author=_author(row),
            text=row.text(max_length=None),
            reply_to=_known_links(row, position),
            system=row.flag("system", default=False),
        )
        written = row.text("time").strip()
        if clock := _CLOCK.fullmatch(written):
            time = int(clock[1]) * 3600 + int(clock[2]) * 60 + int(clock[3] or 0)
            # A clock without a date starts again at midnight, or after 12:59.
            while time + wrapped < latest - _LATE_ARRIVAL:
                wrapped += _HALF_DAY
            latest = time + wrapped
            message = replace(message, time=latest)
        elif written:
            message = replace(message, time=_moment(row, "time"))
        messages.append(message)
    if _are_days([message.time for message in messages if message.time is not None]):
        raise rows[0].error(
            "'time' seems to count days, as a spreadsheet does. Format the column as dates, "
            "such as 2024-01-15 09:00, and save the file again"
        )
    return messages


def _are_days(times: Sequence[float]) -> bool:
    """Taken as seconds, these would be more than a message a second."""
    is_in_range = all(int(time) in _SPREADSHEET_DAYS for time in times)
    return (
        is_in_range and any(time % 1 for time in times) and 0 < max(times) - min(times) < len(times)
    )


def _author(row: Row) -> str | None:
    name = next((name for name in _AUTHOR if name in row), "author")
    return unicodedata.normalize("NFC", row.text(name)).strip() or None


def _moment(row: Row, name: str) -> float:
    if (seconds := seconds_of(written := row.text(name).strip())) is None:
        cause = f"must be seconds, or like 09:00 or 2026-10-31, not {excerpt(written)}"
        raise row.error(f"{name!r} {cause}")
    return seconds


def _known_links(row: Row, position: int) -> tuple[int, ...]:
    value = row.get("reply_to")
    is_list = isinstance(value, list) or str(value).lstrip().startswith("[")
    links = row.sequence("reply_to") if is_list else [] if value is None else [value]
    written = [str(link).strip().removesuffix(".0") for link in links]
    if not all(link.isdecimal() and len(link) < 10 and int(link) <= position for link in written):
        raise row.error(
            f"'reply_to' of message {position} must hold earlier positions, not {excerpt(value)}"
        )
    return tuple(int(link) for link in written if int(link) < position)


def read_issues(path: Path) -> list[tuple[Any, Issue]]:
    return [(id_of(row, n), issue_of(row)) for n, row in enumerate(read_rows(path, ("title",)))]


def read_labelled_issues(path: Path) -> tuple[list[Issue], list[Any], set[Any]]:
    """The issues, their `label` or else `is_bug`, and those of these values that mean a bug."""
    rows = list(read_rows(path, ("title",)))
    issues = [issue_of(row) for row in rows]
    if not any(row.text("label").strip() for row in rows):
        return issues, [row.flag("is_bug") for row in rows], {True}
    written = [intent_name(row.text("label")) for row in rows]
    labels = list(map(spellings(written).__getitem__, written))
    is_bug: dict[str, bool] = {}
    for row, label in zip(rows, labels, strict=True):
        if not label:
            raise row.error("'label' is empty, and other rows have one")
        flag = row.flag("is_bug", default=is_bug.get(label, plain_name(label) == "bug"))
        if is_bug.setdefault(label, flag) != flag:
            raise row.error(f"'is_bug' differs from that of earlier rows labelled {excerpt(label)}")
    if len(set(is_bug.values())) < 2:
        raise InputError(f"{path}: needs bugs (labelled 'bug', or is_bug true) and other issues")
    return issues, labels, {label for label, flag in is_bug.items() if flag}


def issue_of(row: Row) -> Issue:
    association = row.text("author_association").strip().upper()
    reporter = Reporter(
        is_maintainer=association in ("OWNER", "MEMBER", "COLLABORATOR"),
        earlier_reports=_amount(row, "prior_issues"),
        # GitHub calls a person a contributor once a change of theirs has been merged.
        earlier_messages=max(_amount(row, "prior_pulls"), association == "CONTRIBUTOR"),
        days_present=_amount(row, "days_present"),
    )
    title, body = (row.text(name, max_length=None) for name in ("title", "body"))
    return Issue(title, body, reporter, project=row.text("project").strip())


def _amount(row: Row, name: str) -> float:
    written = row.text(name).strip()
    with suppress(ValueError):
        if 0 <= (amount := float(written or 0)) < math.inf:
            return amount
    raise row.error(f"{name!r} must be a number, zero or more, not {excerpt(written)}")
