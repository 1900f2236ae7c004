"""What the bot asks of an issue tracker."""

import hashlib
import re
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from bot.trackers.connection import Connection, NoAnswer
from bot.trackers.markdown import inert_title
from labeling.errors import InputError

# Longer than either service works on a request, so that a look-up after a time-out is final.
_TIMEOUT_SECONDS = 70.0
_CLOCK_SKEW = timedelta(days=1)
_LOOK_AGAIN_SECONDS = (0, 1)
_creating = threading.Lock()


@dataclass(frozen=True)
class Link:
    """An issue or a pull request. `created` is false when it was there already."""

    number: int
    url: str
    created: bool = False


class Tracker(ABC):
    """Every failure is an `InputError` that is fit to show, and never holds the token."""

    name: str

    def __init__(
        self, base_url: str, repository: str, token: str, timeout: float = _TIMEOUT_SECONDS
    ) -> None:
        """`base_url` is the API's root, such as https://gitlab.example.org/api/v4."""
        if not re.fullmatch(r"\w[\w.-]*(/(?!\.+(/|$))[\w.-]+)+", repository, re.ASCII):
            raise InputError(f"The {self.name} repository must be given as owner/name.")
        self.repository = repository
        self._api = Connection(self.name, base_url, token, timeout)

    @abstractmethod
    def is_public(self) -> bool:
        """Whether people beyond its members can read it, as with "internal" repositories too."""

    def create_issue(
        self,
        title: str,
        body: str,
        key: str,
        labels: Sequence[str] = (),
        since: datetime | None = None,
    ) -> Link:
        """File once for each `key`, however often this is called. `body` is sent as it is.

        `since`, a time before the first attempt, spares searching the older issues.
        """
        digest = hashlib.sha256(key.encode()).hexdigest()[:32]
        earliest = f"{(since - _CLOCK_SKEW).astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}" if since else None
        with _creating:
            if found := self._filed(digest, earliest):
                return found
            try:
                link = self._post_issue(inert_title(title), f"{_marker(digest)}\n\n{body}", labels)
            except NoAnswer as error:
                link = self._filed_after_all(digest, earliest, error)
        return replace(link, created=True)

    def open_pull_request(self, branch: str, base: str, title: str, body: str) -> Link:
        """Open one from the pushed `branch` into `base`, or rewrite the one that is open."""
        title = inert_title(title)
        if found := self._open_pull_request_from(branch):
            self._update_pull_request(found.number, base, title, body)
            return found
        return replace(self._post_pull_request(branch, base, title, body), created=True)

    def _filed(self, digest: str, since: str | None) -> Link | None:
        candidates = self._issues(digest, since)
        return next((link for link, body in candidates if body.startswith(_marker(digest))), None)

    def _filed_after_all(self, digest: str, since: str | None, error: NoAnswer) -> Link:
        for seconds in _LOOK_AGAIN_SECONDS:
            time.sleep(seconds)
            if found := self._filed(digest, since):
                return found
        raise InputError(f"{error} Try again; the issue will not be filed twice.") from None

    @abstractmethod
    def _issues(self, word: str, since: str | None) -> Iterable[tuple[Link, str]]:
        """Issues with their bodies, closed ones too: at least all that contain `word`."""

    @abstractmethod
    def _post_issue(self, title: str, body: str, labels: Sequence[str]) -> Link: ...

    @abstractmethod
    def _open_pull_request_from(self, branch: str) -> Link | None: ...

    @abstractmethod
    def _post_pull_request(self, branch: str, base: str, title: str, body: str) -> Link: ...

    @abstractmethod
    def _update_pull_request(self, number: int, base: str, title: str, body: str) -> None: ...


def _marker(digest: str) -> str:
    return f"<!-- autolf {digest} -->"
