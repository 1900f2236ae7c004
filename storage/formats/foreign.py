"""Recognising files and folders that autolf does not read, to say what to do with them."""

import re
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from labeling.errors import InputError
from storage.formats.text_file import first_bytes, format_of

_MAKE_A_TABLE = "Put its texts in a CSV file with the columns text and intent"
_CONVERT = "Convert it with Rasa 2's `rasa data convert nlu -f yaml`"
_SAVE = "save it as .xlsx or CSV UTF-8"
_OTHER_SPREADSHEETS = (".xls", ".xlsb", ".ods", ".numbers")
_DOCUMENTS = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages", ".pptx", ".html", ".htm", ".xml")
_ARCHIVES = (".zip", ".tar", ".tgz", ".7z", ".rar", ".bz2", ".xz", ".zst")

_RASA_MARKDOWN = re.compile(rb"^(?:\xef\xbb\xbf)?## *intent:", re.MULTILINE)
_DIALOGFLOW = re.compile(r"_usersays_[\w-]+\.json$|(?:^|/)trainingPhrases/[\w-]+\.json$")
_EXPORTS = {
    "a LUIS export": re.compile(rb'"luis_schema_version"\s*:'),
    "a Watson Assistant export": re.compile(
        rb'"(?:dialog_nodes|learning_opt_out)"\s*:'
        rb'|"intent"\s*:\s*"[^"]*",\s*"examples"\s*:\s*\[\s*\{\s*"text"'
    ),
}


def is_sqlite(path: Path) -> bool:
    return first_bytes(path).startswith(b"SQLite format 3\0")


def refuse_foreign(path: Path) -> None:
    """Ask about a folder only once it has given no examples, since it may hold anything beside."""
    if path.is_dir():
        files = [
            file for pattern in ("*", "*/*", "*/*/*", "*/*/*/*") for file in path.glob(pattern)
        ]
        refuse_dialogflow(path, [file.as_posix() for file in files])
        for file in sorted(files):
            if format_of(file) in (".md", ".json"):
                _refuse_export(file)
        return
    kind = format_of(path)
    if kind in _OTHER_SPREADSHEETS:
        raise InputError(f"{path}: {kind} is not read; {_SAVE}")
    if kind in _DOCUMENTS:
        raise InputError(f"{path}: {kind} is not read; copy its texts into a table, and {_SAVE}")
    if kind == ".zip":
        with suppress(BadZipFile), ZipFile(path) as archive:
            refuse_dialogflow(path, archive.namelist())
    if kind in _ARCHIVES:
        raise InputError(
            f"{path}: an archive; unpack it, and name the file or Rasa project in it. "
            "A Slack export's ZIP goes to `autolf import`"
        )
    if is_sqlite(path):
        raise InputError(
            f"{path}: a database, where a table or a Rasa project is expected. "
            "If it is a Rasa tracker store, log its messages with `autolf import`"
        )
    _refuse_export(path)


def refuse_dialogflow(path: Path, names: Collection[str]) -> None:
    """`names` are those of the files in a folder or a ZIP."""
    if any(map(_DIALOGFLOW.search, names)):
        raise _not_read(path, "a Dialogflow agent", _MAKE_A_TABLE)


def _refuse_export(path: Path) -> None:
    kind = format_of(path)
    if kind == ".md" and _RASA_MARKDOWN.search(first_bytes(path)):
        raise _not_read(path, "training data in Rasa's old Markdown format", _CONVERT)
    for name, mark in _EXPORTS.items() if kind == ".json" else ():
        if mark.search(first_bytes(path)):
            raise _not_read(path, name, _MAKE_A_TABLE)


def _not_read(path: Path, what: str, remedy: str) -> InputError:
    return InputError(
        f"{path}: {what}, which autolf does not read. It expects a table, JSON Lines, "
        f"or Rasa's YAML or JSON. {remedy}"
    )
