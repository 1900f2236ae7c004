"""A stand-in for the part of GitLab's REST API that the bot uses."""

import re

from aiohttp import web

from bot.sandbox.slack.server import Json
from bot.sandbox.tracker import FakeTracker, Item, Rejection

_MAX_LENGTHS = {"title": 255, "description": 1_048_576}
_MAX_NOTE_LENGTH = 1_000_000
_USER = {"id": 7, "username": "autolf"}
_CLOSE_ACTION = re.compile(r"^/close\b", re.MULTILINE)


class FakeGitLab(FakeTracker):
    name = "GitLab"
    api_path = "/api/v4"
    requests_allowed = 2000
    creations_allowed = 200

    def _add_routes(self) -> None:
        path = self.api_path + "/projects/{repository}"
        self.app.add_routes(
            [
                web.get(f"{self.api_path}/user", self._describe_user),
                web.get(path, self._describe),
                web.get(f"{path}/members/all/{_USER['id']}", self._describe_member),
                web.get(f"{path}/issues", self._list_issues),
                web.post(f"{path}/issues", self._create_issue),
                web.get(path + "/issues/{number}", self._describe_issue),
                web.get(path + "/issues/{number}/notes", self._list_notes),
                web.post(path + "/issues/{number}/notes", self._create_note),
                web.get(f"{path}/merge_requests", self._list_merges),
                web.post(f"{path}/merge_requests", self._create_merge),
                web.put(path + "/merge_requests/{number}", self._update_merge),
            ]
        )

    def _admit(self, request: web.Request) -> None:
        if not self._authorized(request):
            raise Rejection(401, {"message": "401 Unauthorized"})
        if wait := self._rates.admit("request", self.requests_allowed, 60):
            raise Rejection(429, {"message": "Retry later"}, {"Retry-After": str(wait)})
        if request.path == f"{self.api_path}/user":
            return
        is_hidden = self.visibility == "private" and not self.is_member
        if is_hidden or request.match_info.get("repository") != self.repository:
            raise Rejection(404, {"message": "404 Project Not Found"})
        if request.method != "GET" and not self.can_write:
            raise Rejection(403, {"error": "insufficient_scope", "scope": "api"})

    async def _describe(self, request: web.Request) -> web.Response:
        return web.json_response(
            {
                "id": 1,
                "path_with_namespace": self.repository,
                "visibility": self.visibility,
                "archived": self.archived,
                "issues_enabled": self.has_issues,
                "merge_requests_enabled": self.has_pull_requests,
                "can_create_merge_request_in": self.has_pull_requests and not self.archived,
            }
        )

    async def _describe_user(self, request: web.Request) -> web.Response:
        return web.json_response(_USER)

    async def _describe_member(self, request: web.Request) -> web.Response:
        if not self.is_member:
            raise Rejection(404, {"message": "404 Not found"})
        return web.json_response(_USER | {"access_level": 30})

    async def _list_issues(self, request: web.Request) -> web.Response:
        _forbid_unless(self.has_issues)
        word = request.query.get("search", "")
        return self._list(request, [item for item in self.issues if word in item.body])

    async def _list_merges(self, request: web.Request) -> web.Response:
        branch = request.query.get("source_branch")
        items = [item for item in self.pull_requests if branch in (None, item.branch)]
        return self._list(request, items)

    async def _create_issue(self, request: web.Request) -> web.Response:
        self._count_creation()
        fields = await request.json()
        item = _new_item(len(self.issues) + 1, fields)
        _forbid_unless(self.has_issues and not self.archived)
        if self.is_member:
            item.labels = list(filter(None, fields.get("labels", "").split(",")))
        self.issues.append(item)
        return web.json_response(self._as_json(item), status=201)

    async def _describe_issue(self, request: web.Request) -> web.Response:
        return web.json_response(self._as_json(self._numbered(self.issues, request)))

    async def _list_notes(self, request: web.Request) -> web.Response:
        """Newest first. Hidden notes leave their page short."""
        notes = list(enumerate(self._numbered(self.issues, request).comments, 1))
        page, headers = self._page(request, notes[::-1], default_size=20)
        shown = [{"id": number, "body": body} for number, body in page if body]
        return web.json_response(shown, headers=headers)

    async def _create_note(self, request: web.Request) -> web.Response:
        self._count_creation()
        item, body = self._numbered(self.issues, request), (await request.json()).get("body")
        if not body:
            raise Rejection(400, {"error": "body is missing"})
        _forbid_unless(not self.archived and (self.is_member or not item.locked))
        if len(body) > _MAX_NOTE_LENGTH:
            raise Rejection(400, {"message": {"note": ["is too long"]}})
        item.comments.append(body)
        item.open = item.open and not _CLOSE_ACTION.search(body)
        return web.json_response({"id": len(item.comments), "body": body}, status=201)

    def _count_creation(self) -> None:
        if self._rates.admit("creation", self.creations_allowed, 60):
            message = "This endpoint has been requested too many times. Try again later."
            raise Rejection(429, {"message": {"error": message}})

    async def _create_merge(self, request: web.Request) -> web.Response:
        fields = await request.json()
        item = _new_item(len(self.pull_requests) + 1, fields)
        _forbid_unless(self.has_pull_requests and self.is_member and not self.archived)
        for end in ("source_branch", "target_branch"):
            if not self._has_branch(fields.get(end, "")):
                raise Rejection(400, {"message": {end: ["does not exist"]}})
        if other := self._open_from(fields["source_branch"]):
            message = "Another open merge request already exists for this source branch"
            raise Rejection(409, {"message": [f"{message}: !{other.number}"]})
        item.branch, item.base = fields["source_branch"], fields["target_branch"]
        self.pull_requests.append(item)
        return web.json_response(self._as_json(item), status=201)

    async def _update_merge(self, request: web.Request) -> web.Response:
        item = self._numbered(self.pull_requests, request)
        fields = {"title": item.title, "description": item.body} | await request.json()
        new = _new_item(item.number, fields)
        item.title, item.body, item.open = new.title, new.body, item.open and new.open
        item.base = fields.get("target_branch", item.base)
        return web.json_response(self._as_json(item))

    def _list(self, request: web.Request, items: list[Item]) -> web.Response:
        state = request.query.get("state", "all")
        items = [item for item in items if state == "all" or item.open == (state == "opened")]
        items = self._newest_first(items, request.query.get("updated_after"))
        page, headers = self._page(request, items, default_size=20)
        return web.json_response([self._as_json(item) for item in page], headers=headers)

    def _as_json(self, item: Item) -> Json:
        projects = {"source_project_id": 2 if item.from_fork else 1, "target_project_id": 1}
        return {
            "iid": item.number,
            "title": item.title,
            "description": item.body or None,
            "state": "opened" if item.open else "closed",
            "discussion_locked": item.locked or None,
            "labels": item.labels,
            "web_url": self._web_url(item),
        } | (projects if item.branch else {})


def _forbid_unless(is_allowed: bool) -> None:
    """GitLab looks at the user's rights only after it has found the fields valid."""
    if not is_allowed:
        raise Rejection(403, {"message": "403 Forbidden"})


def _new_item(number: int, fields: Json) -> Item:
    """Of the quick actions in a description, `/close` is carried out."""
    if not fields.get("title"):
        raise Rejection(400, {"error": "title is missing"})
    for name, most in _MAX_LENGTHS.items():
        if len(fields.get(name, "")) > most:
            reason = f"is too long (maximum is {most} characters)"
            raise Rejection(400, {"message": {name: [reason]}})
    description = fields.get("description", "")
    return Item(number, fields["title"], description, open=not _CLOSE_ACTION.search(description))
