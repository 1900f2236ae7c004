"""Slack's workspace export, as a ZIP or the folder it unpacks to."""

import re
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
from storage.formats.limits import MAX_EXPORT_SIZE, MAX_JSON_SIZE, check_archive, check_size
from storage.formats.slack_markup import plain_text
from storage.formats.text_file import parse_json

_LISTINGS = ("channels.json", "groups.json", "mpims.json", "dms.json")
_DAY = re.compile(r"\d{4}-\d\d-\d\d\.json")
_TS = re.compile(r"\d{1,11}(\.\d+)?")
_WRITTEN = (None, "thread_broadcast", "file_share", "me_message", "bot_message")


@dataclass(frozen=True, slots=True)
class ExportedMessage:
    channel: str
    """The id, or the folder's name when the export does not list it."""
    channel_name: str
    is_private: bool
    """True unless the export lists the channel as public."""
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
        return path.suffix.lower() == ".zip"
    is_wrapper = any(path.glob("*/channels.json")) and not any(path.glob("*.yml"))
    return (path / "channels.json").is_file() or is_wrapper


def read_slack_export(
    path: Path, *, bot_user_id: str | None = None, keep_code: bool = False
) -> Iterator[ExportedMessage]:
    """What was written, channel by channel and oldest first; no joins or empty messages."""
    with _opened(path) as export:
        users = {
            str(user.get("id")): user for user in export.listed("users.json", "org_users.json")
        }
        names = {id_: str(user.get("name") or id_) for id_, user in users.items()}
        teams = {str(u["team_id"]) for u in users.values() if u.get("team_id") and not _stranger(u)}
        channels = _channels(export)
        names |= {channel.id: channel.name for channel in channels.values()}
        for day in export.days():
            folder = day.parent.name
            channel = channels.get(day.parent) or _Channel(folder, folder, is_private=True)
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

    def named(self, *names: str) -> list[PurePosixPath]:
        return sorted(file for file in self.files if file.name in names)

    def days(self) -> list[PurePosixPath]:
        return sorted(file for file in self.files if _DAY.fullmatch(file.name))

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
    if path.is_dir():
        found = {PurePosixPath(file.relative_to(path)): file for file in path.rglob("*.json")}
        yield _Export(path, {name: partial(file.open, "rb") for name, file in found.items()})
        return
    try:
        archive = ZipFile(path, metadata_encoding="utf-8")
    except (BadZipFile, UnicodeDecodeError, NotImplementedError) as error:
        raise InputError(f"{path}: not a ZIP file, or a damaged one ({error})") from None
    with archive:
        check_archive(path, archive, MAX_EXPORT_SIZE)
        names = archive.namelist()
        yield _Export(path, {PurePosixPath(name): partial(archive.open, name) for name in names})


def _channels(export: _Export) -> dict[PurePosixPath, _Channel]:
    """Each listed channel, by its folder."""
    listings = export.named(*_LISTINGS)
    if not listings:
        raise InputError(f"{export.path}: not a Slack export, since it has no channels.json")
    channels = {}
    for listing in listings:
        for entry in export.objects(listing):
            name = str(entry.get("name") or entry.get("id"))
            is_private = listing.name != "channels.json" or bool(entry.get("is_private"))
            channels[listing.parent / name] = _Channel(str(entry.get("id", name)), name, is_private)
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
