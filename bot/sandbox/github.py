"""A stand-in for the part of GitHub's REST API that the bot uses."""

import time

from aiohttp import web

from bot.sandbox.slack.server import Json
from bot.sandbox.tracker import FakeTracker, Item, Rejection

_MAX_LENGTHS = {"title": 256, "body": 65_536}


class FakeGitHub(FakeTracker):
    name = "GitHub"
    api_path = "/api/v3"
    requests_allowed = 5000
    creations_allowed = 80

    def _add_routes(self) -> None:
        path = self.api_path + "/repos/{repository:[^/]+/[^/]+}"
        self.app.add_routes(
            [
                web.get(path, self._describe),
                web.get(f"{path}/issues", self._list_issues),
                web.post(f"{path}/issues", self._create_issue),
                web.get(path + "/issues/{number}", self._describe_issue),
                web.get(path + "/issues/{number}/comments", self._list_comments),
                web.post(path + "/issues/{number}/comments", self._create_comment),
                web.get(f"{path}/pulls", self._list_pulls),
                web.post(f"{path}/pulls", self._create_pull),
                web.patch(path + "/pulls/{number}", self._update_pull),
            ]
        )

    def _admit(self, request: web.Request) -> None:
        if not self._authorized(request):
            raise Rejection(401, {"message": "Bad credentials"})
        if wait := self._rates.admit("request", self.requests_allowed, 3600):
            reset = str(int(time.time()) + wait)
            headers = {"x-ratelimit-remaining": "0", "x-ratelimit-reset": reset}
            raise Rejection(403, {"message": "API rate limit exceeded"}, headers)
        if request.match_info.get("repository") != self.repository:
            raise Rejection(404, {"message": "Not Found"})
        if request.method != "GET" and not self.can_write:
            raise Rejection(403, {"message": "Resource not accessible by personal access token"})
        if request.method != "GET" and self.archived:
            raise Rejection(403, {"message": "Repository was archived so is read-only."})
        if request.method == "POST" and (
            wait := self._rates.admit("creation", self.creations_allowed, 60)
        ):
            message = "You have exceeded a secondary rate limit."
            raise Rejection(403, {"message": message}, {"retry-after": str(wait)})

    async def _describe(self, request: web.Request) -> web.Response:
        return web.json_response(
            {
                "full_name": self.repository,
                "private": self.visibility != "public",
                "visibility": self.visibility,
                "archived": self.archived,
                "has_issues": self.has_issues,
                "has_pull_requests": self.has_pull_requests,
                "permissions": {"pull": True, "push": self.is_member},
            }
        )

    async def _list_issues(self, request: web.Request) -> web.Response:
        """Every pull request is an issue too."""
        return self._list(request, self.issues + self.pull_requests)

    async def _list_pulls(self, request: web.Request) -> web.Response:
        """GitHub ignores a `head` that lacks the owner."""
        owner, _, branch = request.query.get("head", "").partition(":")
        own = self.repository.startswith(f"{owner}/")
        items = self.pull_requests
        if branch:
            items = [item for item in items if item.branch == branch and item.from_fork != own]
        return self._list(request, items)

    async def _create_issue(self, request: web.Request) -> web.Response:
        if not self.has_issues:
            raise Rejection(410, {"message": "Issues are disabled for this repo"})
        fields = await request.json()
        item = self._new_item(fields)
        item.labels = fields.get("labels", []) if self.is_member else []
        self.issues.append(item)
        return web.json_response(self._as_json(item), status=201)

    async def _describe_issue(self, request: web.Request) -> web.Response:
        return web.json_response(self._as_json(self._issue(request)))

    async def _list_comments(self, request: web.Request) -> web.Response:
        """Oldest first."""
        item = self._issue(request)
        page, headers = self._page(request, range(len(item.comments)), default_size=30)
        return web.json_response([self._comment(item, at) for at in page], headers=headers)

    async def _create_comment(self, request: web.Request) -> web.Response:
        item, fields = self._issue(request), await request.json()
        if item.locked and not self.is_member:
            raise Rejection(403, {"message": "Unable to create comment because issue is locked."})
        _check(fields, required="body")
        item.comments.append(fields["body"])
        return web.json_response(self._comment(item, len(item.comments) - 1), status=201)

    def _issue(self, request: web.Request) -> Item:
        item = self._numbered(self.issues + self.pull_requests, request)
        if not (self.has_issues or item.branch):
            raise Rejection(410, {"message": "Issues are disabled for this repo"})
        return item

    def _comment(self, item: Item, at: int) -> Json:
        url = f"{self._web_url(item)}#issuecomment-{at + 1}"
        return {"id": at + 1, "body": item.comments[at], "html_url": url}

    async def _create_pull(self, request: web.Request) -> web.Response:
        if not self.has_pull_requests:
            raise Rejection(404, {"message": "Not Found"})
        fields = await request.json()
        item = self._new_item(fields)
        for end in ("head", "base"):
            if not self._has_branch(fields.get(end, "")):
                raise _invalid(field=end, code="invalid")
        if self._open_from(fields["head"]):
            raise _invalid(message=f"A pull request already exists for {fields['head']}.")
        item.branch, item.base = fields["head"], fields["base"]
        self.pull_requests.append(item)
        return web.json_response(self._as_json(item), status=201)

    async def _update_pull(self, request: web.Request) -> web.Response:
        item = self._numbered(self.pull_requests, request)
        fields = {"title": item.title, "body": item.body, "base": item.base} | await request.json()
        _check(fields)
        item.title, item.body, item.base = fields["title"], fields["body"], fields["base"]
        return web.json_response(self._as_json(item))

    def _new_item(self, fields: Json) -> Item:
        _check(fields)
        number = len(self.issues) + len(self.pull_requests) + 1
        return Item(number, fields["title"], fields.get("body", ""))

    def _list(self, request: web.Request, items: list[Item]) -> web.Response:
        state = request.query.get("state", "open")
        items = [item for item in items if state == "all" or item.open == (state == "open")]
        items = self._newest_first(items, request.query.get("since"))
        page, headers = self._page(request, items, default_size=30)
        return web.json_response([self._as_json(item) for item in page], headers=headers)

    def _as_json(self, item: Item) -> Json:
        return {
            "number": item.number,
            "title": item.title,
            "body": item.body or None,
            "state": "open" if item.open else "closed",
            "locked": item.locked,
            "labels": [{"name": label} for label in item.labels],
            "html_url": self._web_url(item),
        } | ({"pull_request": {}} if item.branch else {})


def _invalid(**error: str) -> Rejection:
    return Rejection(422, {"message": "Validation Failed", "errors": [error]})


def _check(fields: Json, required: str = "title") -> None:
    if not fields.get(required):
        raise _invalid(field=required, code="missing_field")
    for name, most in _MAX_LENGTHS.items():
        if len(fields.get(name, "")) > most:
            raise _invalid(message=f"{name} is too long (maximum is {most} characters)")
