"""Reading examples together with their answers: a table, an FAQ sheet, or an `intents.json`."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice, repeat
from pathlib import Path
from reprlib import repr as excerpt
from typing import Any

from labeling.errors import InputError
from labeling.examples import Example, TrainingData
from labeling.text import MAX_TEXT_LENGTH, normalize, one_line
from storage.formats.example_rows import example_of, is_filled
from storage.formats.foreign import refuse_foreign
from storage.formats.intent_column import (
    intent_name,
    intents_in,
    refuse_formula_errors,
    refuse_lone_intents,
    refuse_swallowed_rows,
    spellings,
)
from storage.formats.limits import MAX_JSON_SIZE
from storage.formats.row import Row, column_key, columns_for
from storage.formats.rows import read_rows
from storage.formats.text_file import first_bytes, format_of, parse_json, read_lines

MAX_ANSWER_LENGTH = 3_000
"""What one block of a Slack message holds."""

_EXAMPLE_COLUMNS = ("text", "intent")
_SHEET_COLUMNS = (
    ("question", "answer"),
    ("text", "answer"),
    ("text", "response"),
    ("text", "answers"),
    ("questions", "answers"),
    ("questions", "answer"),
    ("q", "a"),
)
_GIVE_AN_ANSWER = (
    "give it one, or delete the row. Questions that share an answer each need it in their own "
    "row, so merged cells will not do"
)
_LIKE_ANSWERS = re.compile(r"(?i)(?:answers?|responses?|repl(?:y|ies))(?:.?text| ?\(.*)?")
_MORE_QUESTIONS = re.compile(
    r"question\d+|(?:alt|alternat(?:e|ive)|other|similar|more)(?:question|wording)s?\d*"
)
_YES_OR_NO = re.compile(r"(?i)\W*(?:yes|no)\W*")
_INTENTS_JSON = re.compile(rb'"intents"\s*:\s*\[.*"(?:patterns|responses)"', re.DOTALL)
_LIST_OF_TAGS = re.compile(rb'\W*\[\s*\{(?!.*"text")(?=.*"tag").*"patterns"\s*:\s*\[', re.DOTALL)


@dataclass(frozen=True)
class Sheet:
    data: TrainingData
    unnamed: frozenset[str] = frozenset()
    """The intents that the file did not name. Each goes by its first question."""
    faults: Sequence[str] = ()
    """Why answers were left out. The examples are whole all the same."""
    same_as: Mapping[str, str] = field(default_factory=dict)
    """The workspace's intents that some unnamed ones were found to be, by their meaning."""


def read_sheet(path: Path) -> Sheet:
    """A file of examples, with or without answers."""
    return _read(path, [_EXAMPLE_COLUMNS, *_SHEET_COLUMNS])


def read_faq(path: Path) -> Sheet:
    """A file that must give answers, and all of them whole."""
    sheet = _read(path, _SHEET_COLUMNS)
    if sheet.faults:
        raise InputError(sheet.faults[0])
    if not sheet.data.answers:
        raise InputError(f"{path}: holds no question with an answer")
    return sheet


def intents_by_answer(answers: Mapping[str, str]) -> dict[str, str]:
    """An answer tells its entry, except a mere yes or no, which any questions may share."""
    return {text: intent for intent, text in answers.items() if not _YES_OR_NO.fullmatch(text)}


def renamed_entries(before: Mapping[str, str], after: Mapping[str, str]) -> dict[str, str]:
    """From a sheet's answers in two versions, the new name of each entry that lost its name."""
    new = intents_by_answer({name: text for name, text in after.items() if name not in before})
    return {name: new[text] for name, text in before.items() if name not in after and text in new}


def named_as_in(train: TrainingData, data: TrainingData) -> list[Example]:
    """Two sheets may name one entry by different first questions, so go by its answer."""
    by_answer, known = intents_by_answer(train.answers), set(train.intents)
    names = {name: by_answer.get(text, name) for name, text in data.answers.items()}
    return [
        e if e.intent in known else replace(e, intent=names.get(e.intent, e.intent))
        for e in data.examples
    ]


def _read(path: Path, choices: Sequence[tuple[str, str]]) -> Sheet:
    if _is_intents_json(path):
        return _read_intents_json(path)
    rows, (question, answer) = _rows_with(path, choices)
    if (question, answer) == _EXAMPLE_COLUMNS:
        answer = _answer_column(rows)
    refuse_formula_errors(rows, question, answer)
    replies = [_clean(row.text(answer, None)) for row in rows]
    names = _intent_names(path, rows, question, replies)
    refuse_swallowed_rows(rows, question, set(names))
    if not any(replies) and all("intent" in row for row in rows):
        refuse_lone_intents(rows, set(names))
        examples = tuple(map(example_of, rows, repeat(question), names))
        return Sheet(TrainingData(examples), faults=_unread_answers(rows))
    return _sheet_of(rows, question, names, replies)


def _rows_with(path: Path, choices: Sequence[tuple[str, str]]) -> tuple[list[Row], tuple[str, str]]:
    """By the first pair of columns that the file has."""
    errors = []
    for columns in choices if path.is_file() else choices[:1]:  # a pipe can be read only once
        rows = read_rows(path, columns)
        try:
            first = list(islice(rows, 1))
        except InputError as error:
            errors.append(error)
        else:
            return list(filter(is_filled, chain(first, rows))), columns
    # A file that has the columns is at fault further down, and that error says more.
    raise next((error for error in errors if "no column named" not in str(error)), errors[0])


def _answer_column(rows: Sequence[Row]) -> str:
    """Beside `text` or `intent`, responses may be a log of what was said, and not for members."""
    if rows and "answer" not in rows[0]:
        written = [column_key(rows[0].own_name(name)) for name in _EXAMPLE_COLUMNS]
        if written == ["question", "category"]:
            return next((name for name in ("response", "answers") if name in rows[0]), "answer")
    return "answer"


def _unread_answers(rows: Sequence[Row]) -> list[str]:
    return [
        f"{rows[0].path}: the column {excerpt(name)} is not read. If the bot is to give these "
        "answers, name it 'answer'"
        for name in (rows[0] if rows else ())
        if _LIKE_ANSWERS.fullmatch(name) and any(row.get(name) for row in rows)
    ]


def _intent_names(
    path: Path, rows: Sequence[Row], question: str, replies: Sequence[str]
) -> list[str]:
    """Empty where a row has none. Categories that span several answers are only headings."""
    header = list(rows[0]) if rows else []
    column = next((header[index] for index in columns_for("intent", header)), "intent")
    names = intents_in(rows, column)
    pairs = {pair for pair in zip(names, replies, strict=True) if all(pair)}
    if len(pairs) > len(dict(pairs)) and all(replies) and path.is_file():
        as_written = next(read_rows(path, [question]))
        if "category" in as_written and "intent" not in as_written:
            return [""] * len(rows)
    return names


def _sheet_of(
    rows: Sequence[Row], question: str, names: Sequence[str], replies: Sequence[str]
) -> Sheet:
    named = {name: reply for name, reply in zip(names, replies, strict=True) if name and reply}
    by_answer, unnamed = intents_by_answer(named), set()
    asked: dict[str, tuple[Row, str]] = {}
    answers: dict[str, tuple[Row, str]] = {}
    titles: dict[str, str] = {}
    faults: dict[str, str] = {}
    examples = []
    for row, name, reply in zip(rows, names, replies, strict=True):
        # A row that names its intent may be an export's, where a cell is one member's message.
        wordings = [row.text(question)] if name else _questions_in(row.text(question))
        if not name:
            if not (text := one_line(wordings[0])):
                raise row.error("the question is empty")
            if not reply:
                raise row.error(f"{excerpt(text)} has no answer; {_GIVE_AN_ANSWER}")
            earlier, its_answer = asked.setdefault(normalize(text), (row, reply))
            if its_answer != reply:
                raise row.error(f"{excerpt(text)} has another answer in line {earlier.line}")
            if not (name := by_answer.get(reply, "")):
                unnamed.add(name := intent_name(text))
                by_answer |= intents_by_answer({name: reply})
        first = example_of(row, question, name)
        listed = [Example(text, name, read=first.read) for text in wordings]
        examples += listed if len(listed) > 1 else [first]
        examples += [Example(text, name, read=first.read) for text in _other_wordings(row)]
        if not reply:
            continue
        if title := one_line(row.text("title")):
            titles.setdefault(name, title)
        earlier, its_answer = answers.setdefault(name, (row, reply))
        rival = f"{excerpt(name)} has another answer in line {earlier.line}; make them the same"
        if cause := rival if its_answer != reply else _length_fault(reply):
            faults.setdefault(name, str(row.error(cause)))
    data = TrainingData(
        tuple(examples),
        answers={name: reply for name, (_, reply) in answers.items() if name not in faults},
        titles={name: name for name in answers if name in unnamed} | titles,
    )
    return Sheet(data, frozenset(unnamed), list(faults.values()))


def _questions_in(cell: str) -> list[str]:
    """People list wordings in one cell. Lines that are not all questions are one text."""
    lines = [line.strip() for line in cell.splitlines() if line.strip()]
    return lines if len(lines) > 1 and all(line[-1] in "?？؟" for line in lines) else [cell]


def _other_wordings(row: Row) -> list[str]:
    """From columns such as "Question 2" and "Alternative questions", one on each line."""
    cells = (row.text(name) for name in row if _MORE_QUESTIONS.fullmatch(column_key(name)))
    return [line.strip() for cell in cells for line in cell.splitlines() if line.strip()]


def _clean(answer: str) -> str:
    return "\n".join(answer.strip().splitlines())


def _length_fault(answer: str) -> str:
    if len(answer) <= MAX_ANSWER_LENGTH:
        return ""
    return f"the answer has {len(answer):,} characters; the limit is {MAX_ANSWER_LENGTH:,}"


def _is_intents_json(path: Path) -> bool:
    start = first_bytes(path, 4096) if format_of(path) == ".json" else b""
    return bool(_INTENTS_JSON.search(start) or _LIST_OF_TAGS.match(start))


def _read_intents_json(path: Path) -> Sheet:
    """Its responses are wordings to pick from at random, so the first stands for them."""
    refuse_foreign(path)
    document = parse_json("".join(read_lines(path, MAX_JSON_SIZE)), path)
    items = document.get("intents") if isinstance(document, dict) else document
    if not isinstance(items, list):
        raise InputError(f'{path}: expected {{"intents": [...]}}')
    places = [f"{path}, intent {number}" for number in range(1, len(items) + 1)]
    tags = list(map(_tag, items, places))
    names = spellings(tags)
    examples, answers, faults = [], dict[str, str](), []
    for item, name, place in zip(items, map(names.__getitem__, tags), places, strict=True):
        patterns = _texts(item, "patterns", place)
        examples += [Example(text, name) for text in patterns]
        for reply in map(_clean, _texts(item, "responses", place)[: bool(patterns)]):
            if cause := _length_fault(reply):
                faults.append(f"{place}: {cause}")
            elif answers.setdefault(name, reply) != reply:
                faults.append(f"{place}: {excerpt(name)} has another answer further up; keep one")
    return Sheet(TrainingData(tuple(examples), answers=answers), faults=faults)


def _tag(item: Any, place: str) -> str:
    tag = item.get("tag") if isinstance(item, dict) else None
    if not isinstance(tag, str) or not intent_name(tag):
        raise InputError(f'{place}: needs a "tag", with "patterns" and "responses"')
    return intent_name(tag)


def _texts(item: dict[str, Any], key: str, place: str) -> list[str]:
    value = item.get(key) or []
    texts = [value] if isinstance(value, str) else value
    if not isinstance(texts, list) or not all(isinstance(text, str) for text in texts):
        raise InputError(f"{place}: {key!r} must be a list of texts, not {excerpt(value)}")
    if any(len(text) > MAX_TEXT_LENGTH for text in texts):
        raise InputError(f"{place}: a text is longer than {MAX_TEXT_LENGTH:,} characters")
    return [text for text in texts if text.strip()]
