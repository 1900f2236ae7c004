"""Slack's workspace export, as a ZIP or a folder, or one channel or day of it."""

import re
import unicodedata
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

from labeling.errors import InputError
from labeling.text import MAX_TEXT_LENGTH
from storage.formats.foreign import refuse_dialogflow
from storage.formats.limits import MAX_EXPORT_SIZE, MAX_JSON_SIZE, check_archive, check_size
from storage.formats.slack_markup import plain_text
from storage.formats.text_file import first_bytes, format_of, parse_json

_LISTINGS = ("channels.json", "groups.json", "mpims.json", "dms.json")
_USERS = ("users.json", "org_users.json")
_DIRECT = re.compile(r"D[A-Z0-9]+|mpdm-.*")
_MESSAGE_MARKS = (rb"\A\W*\[", rb'"type"\s*:\s*"message"', rb'"ts"\s*:\s*"\d+\.\d+"')
_DAY = re.compile(r"\d{4}-\d\d-\d\d\.json")
_TS = re.compile(r"\d{1,11}(\.\d+)?")
_WRITTEN = (None, "thread_broadcast", "file_share", "me_message", "bot_message")


@dataclass(frozen=True, slots=True)
class ExportedMessage:
    channel: str
    """The id, or the folder's name when the export does not list it."""
    channel_name: str
    is_private: bool
    """True unless the export lists the channel as public, or it was given alone with no list."""
    ts: str
    thread_ts: str | None
    user: str | None
    author: str | None
    """The user's name."""
    text: str
    markup: str
    is_bot: bool
    is_outsider: bool
    """The author belongs to another organisation (Slack Connect)."""


def is_slack_export(path: Path) -> bool:
    """Any ZIP counts, so that `read_slack_export` says what is wrong with it."""
    if not path.is_dir():
        return path.suffix.lower() == ".zip" or _is_day(path)
    if (path / "channels.json").is_file():
        return True
    days = (file for pattern in ("*.json", "*/*.json") for file in path.glob(pattern))
    has_days = any(_DAY.fullmatch(file.name) and _is_day(file) for file in days)
    return (has_days or any(path.glob("*/channels.json"))) and not any(path.glob("*.yml"))


def _is_day(path: Path) -> bool:
    """Whether it is a list of Slack's messages, under any name."""
    head = first_bytes(path) if format_of(path) == ".json" else b""
    return all(re.search(mark, head) for mark in _MESSAGE_MARKS)


def read_slack_export(
    path: Path, *, bot_user_id: str | None = None, keep_code: bool = False
) -> Iterator[ExportedMessage]:
    """What was written, channel by channel and oldest first; no joins or empty messages."""
    with _opened(path) as export:
        users = {str(user.get("id")): user for user in export.listed(*_USERS)}
        names = {id_: str(user.get("name") or id_) for id_, user in users.items()}
        teams = {str(u["team_id"]) for u in users.values() if u.get("team_id") and not _stranger(u)}
        channels = _channels(export)
        names |= {channel.id: channel.name for channel in channels.values()}
        for day in export.days():
            folder = _composed(day.parent).name
            channel = channels.get(_composed(day.parent)) or _Channel(folder, folder, True)
            for message in _written(export, day):
                user = str(message["user"]) if message.get("user") else None
                profile = users.get(user or "", {})
                team = message.get("user_team") or message.get("team")
                markup = message["text"]
                text = plain_text(markup, bot_user_id=bot_user_id, names=names, keep_code=keep_code)
                if text:
                    yield ExportedMessage(
                        channel=channel.id,
                        channel_name=channel.name,
                        is_private=channel.is_private,
                        ts=message["ts"],
                        thread_ts=message.get("thread_ts"),
                        user=user,
                        author=names.get(user or "", user),
                        text=text[:MAX_TEXT_LENGTH],
                        markup=markup,
                        is_bot=_is_bot(message, profile),
                        is_outsider=_stranger(profile)
                        or bool(teams and team and not profile and str(team) not in teams),
                    )


@dataclass(frozen=True)
class _Channel:
    id: str
    name: str
    is_private: bool


@dataclass(frozen=True)
class _Export:
    path: Path
    files: Mapping[PurePosixPath, Callable[[], IO[Any]]]
    only_day: PurePosixPath | None = None

    def named(self, *names: str) -> list[PurePosixPath]:
        return sorted(file for file in self.files if file.name in names)

    def days(self) -> list[PurePosixPath]:
        return sorted(f for f in self.files if f == self.only_day or _DAY.fullmatch(f.name))

    def listed(self, *names: str) -> list[dict[str, Any]]:
        return [entry for file in self.named(*names) for entry in self.objects(file)]

    def where(self, file: PurePosixPath) -> str:
        return f"{self.path}: {str(file)!r}"

    def objects(self, file: PurePosixPath) -> list[dict[str, Any]]:
        where = self.where(file)
        try:
            with self.files[file]() as opened:
                content = opened.read(MAX_JSON_SIZE + 1)
            check_size(where, len(content), MAX_JSON_SIZE)
            objects = parse_json(content.decode("utf-8-sig"), where)
        except (BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeDecodeError) as error:
            raise InputError(f"{where}: cannot be read ({error})") from None
        if not (isinstance(objects, list) and all(isinstance(entry, dict) for entry in objects)):
            raise InputError(f"{where}: expected a list of objects, as Slack writes it")
        return objects


@contextmanager
def _opened(path: Path) -> Iterator[_Export]:
    if path.is_dir() or path.suffix.lower() != ".zip":
        yield _unpacked(path)
        return
    try:
        archive = ZipFile(path, metadata_encoding="utf-8")
    except (BadZipFile, UnicodeDecodeError, NotImplementedError) as error:
        raise InputError(f"{path}: not a ZIP file, or a damaged one ({error})") from None
    with archive:
        check_archive(path, archive, MAX_EXPORT_SIZE)
        names = archive.namelist()
        yield _Export(path, {PurePosixPath(name): partial(archive.open, name) for name in names})


def _unpacked(path: Path) -> _Export:
    """A channel or a day comes with the lists of the export that it still lies in."""
    whole = path.resolve()
    folder = whole if path.is_dir() else whole.parent
    is_channel = whole != folder or any(_DAY.fullmatch(file.name) for file in folder.iterdir())
    root = folder.parent if is_channel and not (whole / "channels.json").exists() else folder
    lists = [root / name for name in (*_LISTINGS, *_USERS) if (root / "channels.json").is_file()]
    found = [*filter(Path.is_file, lists), *(folder.rglob("*.json") if path.is_dir() else [whole])]
    files = {PurePosixPath(file.relative_to(root)): partial(file.open, "rb") for file in found}
    return _Export(path, files, None if path.is_dir() else PurePosixPath(whole.relative_to(root)))


def _composed(folder: PurePosixPath) -> PurePosixPath:
    """macOS writes an accent in a file's name apart from its letter."""
    return PurePosixPath(unicodedata.normalize("NFC", str(folder)))


def _channels(export: _Export) -> dict[PurePosixPath, _Channel]:
    """Each listed channel, by its folder."""
    listings = export.named(*_LISTINGS)
    folders = {_composed(day.parent) for day in export.days()}
    if not (listings or folders):
        refuse_dialogflow(export.path, [str(file) for file in export.files])
        raise InputError(
            f"{export.path}: not a Slack export, since it has no channels.json and no day's "
            "messages. Unpack it, and name the file or Rasa project in it"
        )
    if not listings and len(folders) == 1:
        [folder] = folders
        name = folder.name or export.path.stem
        return {folder: _Channel(name, name, is_private=bool(_DIRECT.fullmatch(name)))}
    channels = {}
    for listing in listings:
        for entry in export.objects(listing):
            name = str(entry.get("name") or entry.get("id"))
            is_private = listing.name != "channels.json" or bool(entry.get("is_private"))
            folder = _composed(listing.parent / name)
            channels[folder] = _Channel(str(entry.get("id", name)), name, is_private)
    return channels


def _written(export: _Export, day: PurePosixPath) -> list[dict[str, Any]]:
    written = []
    for number, message in enumerate(export.objects(day), 1):
        if message.get("subtype") not in _WRITTEN or not message.get("text"):
            continue
        text, ts, thread_ts = message["text"], message.get("ts"), message.get("thread_ts")
        timestamps = (ts, thread_ts or ts)
        if not (
            isinstance(text, str)
            and all(isinstance(s, str) and _TS.fullmatch(s) for s in timestamps)
        ):
            raise InputError(f"{export.where(day)}: message {number} has no valid 'text' and 'ts'")
        written.append(message)
    return sorted(written, key=lambda message: float(message["ts"]))


def _stranger(profile: Mapping[str, Any]) -> bool:
    return bool(profile.get("is_stranger"))


def _is_bot(message: Mapping[str, Any], profile: Mapping[str, Any]) -> bool:
    return bool(
        message.get("bot_id")
        or message.get("subtype") == "bot_message"
        or message.get("user") == "USLACKBOT"
        or profile.get("is_bot")
    )
