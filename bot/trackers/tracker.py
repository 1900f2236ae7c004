"""What the bot asks of an issue tracker."""

import hashlib
import re
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta

from bot.trackers.connection import Connection, Json, NoAnswer, Refused
from bot.trackers.markdown import inert_title
from labeling.errors import InputError

# Longer than either service works on a request, so that a look-up after a time-out is final.
_TIMEOUT_SECONDS = 70.0
_CLOCK_SKEW = timedelta(days=1)
_LOOK_AGAIN_SECONDS = (0, 1)
_INVALID = (400, 422)
_MOVED_OR_GONE = (301, 404, 410)
_creating = threading.Lock()


@dataclass(frozen=True)
class Link:
    """An issue, a comment or a pull request. `created` is false when it was there already."""

    number: int
    url: str
    created: bool = False
    labels: tuple[str, ...] = ()

    def lacks(self, labels: Sequence[str]) -> list[str]:
        """Both services drop, without a word, the labels that the token may not set."""
        present = {label.casefold() for label in self.labels}
        return [label for label in labels if label.strip().casefold() not in present]


@dataclass(frozen=True)
class Issue:
    number: int
    url: str
    title: str
    is_open: bool
    is_locked: bool


@dataclass(frozen=True)
class GitLogin:
    site: str
    """The scheme, host and port that may be given the token."""
    user: str
    token: str = field(repr=False)


class Tracker(ABC):
    """Every failure is an `InputError` that is fit to show, and never holds the token."""

    name: str
    role_for_labels: str
    public_host: str
    public_api: str
    api_path: str
    """Where the API lies on a server of one's own."""

    def __init__(
        self, base_url: str, repository: str, token: str, timeout: float = _TIMEOUT_SECONDS
    ) -> None:
        """`base_url` is the API's root, such as https://gitlab.example.org/api/v4."""
        if not re.fullmatch(r"\w[\w.-]*(/(?!\.+(/|$))[\w.-]+)+", repository, re.ASCII):
            raise InputError(f"The {self.name} repository must be given as owner/name.")
        self.repository = repository
        self._api = Connection(self.name, base_url, token, timeout)

    @classmethod
    def api_on(cls, host: str) -> str:
        return cls.public_api if host == cls.public_host else f"https://{host}{cls.api_path}"

    @abstractmethod
    def git_login(self) -> GitLogin: ...

    def is_public(self) -> bool:
        """Whether people beyond its members can read it, as with "internal" repositories too."""
        return self._api.request("GET", self._path).get("visibility") != "private"

    def check_issues(self, labels: Sequence[str]) -> None:
        """Raise unless an issue could be filed with these labels. None is filed."""
        repository = self._unarchived()
        if not self._has_issues(repository):
            raise InputError(
                f"Issues are switched off in {self.repository}; switch them on in its settings."
            )
        self._try_creating(f"{self._path}/issues")
        if labels and not self._may_set_labels(repository):
            raise InputError(
                f"{self.name} would file issues without their labels ({', '.join(labels)}). "
                f"Give the token's user {self.role_for_labels} in {self.repository}, "
                "or set bug_labels and request_labels to [] under [tracker]."
            )

    def check_pull_requests(self) -> None:
        """Raise unless a pull request could be opened. None is."""
        if not self._takes_pull_requests(self._unarchived()):
            raise InputError(
                f"{self.repository} takes no pull requests from this token. Switch them on in "
                "its settings, and give the token's user a role that may push."
            )
        self._try_creating(self._pull_requests_path)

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
        earliest = f"{(since - _CLOCK_SKEW).astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}" if since else None
        return _once(
            key,
            lambda word: self._issues(word, earliest),
            lambda marker: self._post_issue(inert_title(title), f"{marker}\n\n{body}", labels),
            "the issue will not be filed twice",
        )

    def issue(self, number: int) -> Issue:
        try:
            return self._issue(number)
        except Refused as refusal:
            if refusal.status not in _MOVED_OR_GONE:
                raise
            raise InputError(
                f"{self.name} shows no issue {number} in {self.repository}. "
                "It may have been moved or deleted, or the token may not see it."
            ) from None

    def comment(self, issue: Issue, body: str, key: str) -> Link:
        """Comment once for each `key`, however often this is called. `body` is sent as it is."""
        try:
            return _once(
                key,
                lambda _: self._comments(issue),
                lambda marker: self._post_comment(issue, f"{marker}\n\n{body}"),
                "the comment will not be added twice",
            )
        except Refused as refusal:
            if refusal.status == 403 and issue.is_locked:
                raise InputError(f"Issue {issue.number} is locked; unlock it first.") from None
            raise

    def open_pull_request(self, branch: str, base: str, title: str, body: str) -> Link:
        """Open one from the pushed `branch` into `base`, or rewrite the one that is open."""
        title = inert_title(title)
        if found := self._open_pull_request_from(branch):
            self._update_pull_request(found.number, base, title, body)
            return found
        return replace(self._post_pull_request(branch, base, title, body), created=True)

    def _unarchived(self) -> Json:
        repository = self._api.request("GET", self._path)
        if repository.get("archived"):
            raise InputError(f"{self.repository} is archived, so nothing can be added to it.")
        return repository

    def _try_creating(self, path: str) -> None:
        """A token's own limits show only when it writes. With no title, nothing can come of it."""
        try:
            self._api.request("POST", path, json={})
        except Refused as refusal:
            if refusal.status not in _INVALID:
                raise

    @property
    @abstractmethod
    def _path(self) -> str: ...

    @property
    @abstractmethod
    def _pull_requests_path(self) -> str: ...

    @abstractmethod
    def _has_issues(self, repository: Json) -> bool: ...

    @abstractmethod
    def _may_set_labels(self, repository: Json) -> bool: ...

    @abstractmethod
    def _takes_pull_requests(self, repository: Json) -> bool: ...

    @abstractmethod
    def _issues(self, word: str, since: str | None) -> Iterable[tuple[Link, str]]:
        """Issues with their bodies, closed ones too: at least all that contain `word`."""

    @abstractmethod
    def _post_issue(self, title: str, body: str, labels: Sequence[str]) -> Link: ...

    @abstractmethod
    def _issue(self, number: int) -> Issue: ...

    @abstractmethod
    def _comments(self, issue: Issue) -> Iterable[tuple[Link, str]]: ...

    @abstractmethod
    def _post_comment(self, issue: Issue, body: str) -> Link: ...

    @abstractmethod
    def _open_pull_request_from(self, branch: str) -> Link | None: ...

    @abstractmethod
    def _post_pull_request(self, branch: str, base: str, title: str, body: str) -> Link: ...

    @abstractmethod
    def _update_pull_request(self, number: int, base: str, title: str, body: str) -> None: ...


def _once(
    key: str,
    search: Callable[[str], Iterable[tuple[Link, str]]],
    post: Callable[[str], Link],
    promise: str,
) -> Link:
    """Neither service takes an idempotency key, so a hidden marker begins what is posted."""
    digest = hashlib.sha256(key.encode()).hexdigest()[:32]
    marker = f"<!-- autolf {digest} -->"

    def posted() -> Link | None:
        return next((link for link, body in search(digest) if body.startswith(marker)), None)

    with _creating:
        if found := posted():
            return found
        try:
            return replace(post(marker), created=True)
        except NoAnswer as error:
            for seconds in _LOOK_AGAIN_SECONDS:
                time.sleep(seconds)
                if found := posted():
                    return replace(found, created=True)
            raise InputError(f"{error} Try again; {promise}.") from None
