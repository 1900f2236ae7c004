"""Fetching the sheet that a maintainer uploaded in Slack, and keeping it until they confirm."""

import json
import re
import shutil
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import httpx
from slack_sdk import WebClient

from bot.workspace import Workspace
from labeling.atomic import replacing
from labeling.errors import InputError
from storage.formats.faq import Sheet, read_faq

SCOPE = "files:read"
TYPES = ("csv", "tsv", "xlsx", "json", "jsonl")

_MAX_BYTES = 10 * 2**20  # Slack's own limit for a file in a form
_MATCHES = "same as.json"  # no upload's name has a space


def fetch(workspace: Workspace, client: WebClient, user: str, file: dict[str, Any]) -> Path:
    """It replaces this maintainer's last upload."""
    url = file["url_private"]
    if not _is_slacks(url, client.base_url):
        raise InputError("That file is not stored in Slack. Download it, and upload the copy.")
    content = bytearray()
    headers = {"Authorization": f"Bearer {client.token}"}
    try:
        with httpx.stream("GET", url, headers=headers, timeout=30) as response:
            # Without the scope, Slack sends the way to its sign-in page.
            if response.status_code != 200 or "html" in response.headers.get("content-type", ""):
                raise InputError(f"Slack did not hand the file over. The app needs {SCOPE}.")
            for chunk in response.iter_bytes():
                content += chunk
                if len(content) > _MAX_BYTES:
                    raise InputError("The file is over 10 MB. Load it with `autolf faq FILE`.")
    except httpx.HTTPError as error:
        raise InputError(f"The file could not be fetched from Slack ({error}).") from None
    discard(workspace, user)
    path = _folder(workspace, user) / re.sub(r"[^\w.-]+|^\.*$", "_", file["name"])[-60:]
    path.parent.mkdir(parents=True)
    path.write_bytes(content)
    return path


def read(workspace: Workspace, user: str, name: str) -> Sheet:
    path = _folder(workspace, user) / name
    if not path.exists():
        raise InputError("That upload has been loaded or replaced. Upload the sheet again.")
    try:
        sheet = read_faq(path)
    except InputError as error:
        discard(workspace, user)
        cause = str(error).replace(str(path), name)
        raise InputError(f"Nothing was changed. {cause}") from None
    matches = path.with_name(_MATCHES)
    return replace(sheet, same_as=json.loads(matches.read_bytes())) if matches.exists() else sheet


def note_matches(workspace: Workspace, user: str, same_as: Mapping[str, str]) -> None:
    """Finding them takes the encoder, which `serve` does not load to publish the sheet."""
    with replacing(_folder(workspace, user) / _MATCHES) as file:
        file.write(json.dumps(same_as).encode())


def discard(workspace: Workspace, user: str) -> None:
    shutil.rmtree(_folder(workspace, user), ignore_errors=True)


def _folder(workspace: Workspace, user: str) -> Path:
    return workspace.state / "uploads" / user


def _is_slacks(url: str, api_url: str) -> bool:
    """The bot's token goes along, so only to the API's own address or a host under it."""
    file, api = urlsplit(url), urlsplit(api_url)
    return file.scheme == api.scheme and f".{file.netloc}".endswith(f".{api.netloc}")
