"""What the GitHub and GitLab stand-ins share: one repository, its items, limits and faults."""

import asyncio
import html
import subprocess
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import TypeVar

from aiohttp import web
from aiohttp.typedefs import Handler
from markdown_it import MarkdownIt

from bot.sandbox.slack.refusals import RateLimits
from bot.sandbox.slack.server import Json, LoopbackServer

_PAGE = """<!doctype html><meta charset="utf-8"><title>{title}</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<body style="font: 16px/1.5 system-ui; max-width: 48rem; margin: 2rem auto; padding: 0 1rem">
<p style="color: #666">{repository}, in the sandbox's imitation of {name}</p>
<h1>{title} <span style="color: #888">#{number}</span></h1><hr>{body}"""

_Listed = TypeVar("_Listed")


@dataclass
class Item:
    """An issue, or with a `branch` a pull request."""

    number: int
    title: str
    body: str
    labels: list[str] = field(default_factory=list)
    branch: str | None = None
    base: str | None = None
    from_fork: bool = False
    open: bool = True
    locked: bool = False
    """Only members may comment."""
    comments: list[str | None] = field(default_factory=list)
    """None is a note of GitLab's that the token may not see."""
    updated: datetime = field(default_factory=lambda: datetime.now(UTC))


@dataclass(frozen=True)
class _Mishap:
    takes_effect: bool
    status: int
    seconds: float


class Rejection(Exception):
    def __init__(self, status: int, body: Json, headers: dict[str, str] | None = None) -> None:
        self.response = web.json_response(body, status=status, headers=headers)


class FakeTracker(LoopbackServer, ABC):
    """With `git_dir`, the branches are those of that repository; otherwise add to `branches`."""

    name: str
    api_path: str
    repository = "office/helpdesk"
    token = "sandbox-tracker-token"
    requests_allowed: int
    creations_allowed: int
    """In a minute."""

    def __init__(self, git_dir: Path | None = None, port: int = 0) -> None:
        super().__init__(port)
        self.api_url = self.url + self.api_path
        self.visibility = "private"
        self.has_issues = True
        self.has_pull_requests = True
        self.archived = False
        self.can_write = True
        """What the token itself allows."""
        self.is_member = True
        """Whether its user has a role that may push. Labels from others are silently dropped."""
        self.branches = {"main"}
        self.issues: list[Item] = []
        self.pull_requests: list[Item] = []
        self.requests: list[tuple[str, str]] = []
        self._git_dir = git_dir
        self._mishaps: deque[_Mishap] = deque()
        self._rates = RateLimits()
        self.app.middlewares.append(self._guard)
        self.app.router.add_get("/{kind:issues|pulls}/{number:\\d+}", self._show)
        self._add_routes()

    def break_next_write(self, takes_effect: bool, status: int = 502, seconds: float = 0) -> None:
        """The next write answers `status` after `seconds`, having been carried out or not."""
        self._mishaps.append(_Mishap(takes_effect, status, seconds))

    @abstractmethod
    def _add_routes(self) -> None: ...

    @abstractmethod
    def _admit(self, request: web.Request) -> None:
        """Raise `Rejection` for a wrong token or repository, or past a rate limit."""

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        if not request.path.startswith(self.api_path):
            return await handler(request)
        self.requests.append((request.method, request.path))
        try:
            self._admit(request)
            if request.method == "GET" or not self._mishaps:
                return await handler(request)
            mishap = self._mishaps.popleft()
            if mishap.takes_effect:
                await handler(request)
            await asyncio.sleep(mishap.seconds)
            return web.Response(status=mishap.status, text="Server Error")
        except Rejection as rejection:
            return rejection.response

    def _authorized(self, request: web.Request) -> bool:
        return request.headers.get("Authorization") == f"Bearer {self.token}"

    def _has_branch(self, branch: str) -> bool:
        if self._git_dir is None:
            return branch in self.branches
        command = ["git", "-C", str(self._git_dir), "show-ref", "-q", "--verify"]
        return subprocess.run([*command, f"refs/heads/{branch}"], check=False).returncode == 0

    def _open_from(self, branch: str) -> Item | None:
        own = (item for item in self.pull_requests if item.open and not item.from_fork)
        return next((item for item in own if item.branch == branch), None)

    def _numbered(self, items: list[Item], request: web.Request) -> Item:
        for item in items:
            if str(item.number) == request.match_info["number"]:
                return item
        raise Rejection(404, {"message": "Not Found"})

    def _web_url(self, item: Item) -> str:
        return f"{self.url}/{'pulls' if item.branch else 'issues'}/{item.number}"

    def _newest_first(self, items: list[Item], since: str | None) -> list[Item]:
        if since:
            items = [item for item in items if item.updated >= datetime.fromisoformat(since)]
        return sorted(items, key=lambda item: -item.number)

    def _page(
        self, request: web.Request, rows: Sequence[_Listed], default_size: int
    ) -> tuple[Sequence[_Listed], dict[str, str]]:
        """With the header that names the next page, if there is one."""
        size = min(int(request.query.get("per_page", default_size)), 100)
        page = int(request.query.get("page", 1))
        following = {"Link": f'<{request.url.update_query(page=page + 1)}>; rel="next"'}
        return rows[(page - 1) * size : page * size], following if len(rows) > page * size else {}

    async def _show(self, request: web.Request) -> web.Response:
        items = self.issues if request.match_info["kind"] == "issues" else self.pull_requests
        try:
            item = self._numbered(items, request)
        except Rejection as rejection:
            return rejection.response
        render = MarkdownIt("commonmark", {"breaks": True}).enable("table").render
        posts = [item.body, *filter(None, item.comments)]
        page = _PAGE.format(
            title=html.escape(item.title),
            repository=self.repository,
            name=self.name,
            number=item.number,
            body="<hr><h2>Comment</h2>".join(map(render, posts)),
        )
        policy = {
            "Content-Security-Policy": "sandbox; default-src 'none'; style-src 'unsafe-inline'"
        }
        return web.Response(text=page, content_type="text/html", headers=policy)
