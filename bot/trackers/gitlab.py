"""GitLab's REST API."""

from collections.abc import Iterator, Sequence
from urllib.parse import quote

from bot.trackers.connection import Json, Refused
from bot.trackers.tracker import GitLogin, Issue, Link, Tracker


class GitLab(Tracker):
    name = "GitLab"
    role_for_labels = "at least the Guest role"
    public_host = "gitlab.com"
    public_api = "https://gitlab.com/api/v4"
    api_path = "/api/v4"

    @property
    def _path(self) -> str:
        return f"/projects/{quote(self.repository, safe='')}"

    @property
    def _pull_requests_path(self) -> str:
        return f"{self._path}/merge_requests"

    def git_login(self) -> GitLogin:
        api = self._api.url
        return GitLogin(f"{api.scheme}://{api.netloc.decode()}", "oauth2", self._api.token)

    def _has_issues(self, repository: Json) -> bool:
        return repository.get("issues_enabled", True)

    def _may_set_labels(self, repository: Json) -> bool:
        """Any member may. The project's `permissions` can miss those of an invited group."""
        if repository.get("visibility") == "private":
            return True
        user = self._api.request("GET", "/user")
        try:
            self._api.request("GET", f"{self._path}/members/all/{user['id']}")
        except Refused as refusal:
            if refusal.status != 404:
                raise
            return user.get("is_admin", False)
        return True

    def _takes_pull_requests(self, repository: Json) -> bool:
        needed = ("merge_requests_enabled", "can_create_merge_request_in")
        return all(repository.get(name, True) for name in needed)

    def _issues(self, word: str, since: str | None) -> Iterator[tuple[Link, str]]:
        params = {"search": word, "in": "description"} | ({"updated_after": since} if since else {})
        for issue in self._api.pages(f"{self._path}/issues", params):
            yield _link(issue), issue["description"] or ""

    def _post_issue(self, title: str, body: str, labels: Sequence[str]) -> Link:
        issue = {"title": title, "description": body, "labels": ",".join(labels)}
        return _link(self._api.request("POST", f"{self._path}/issues", json=issue))

    def _issue(self, number: int) -> Issue:
        item = self._api.request("GET", f"{self._path}/issues/{number}")
        is_open, is_locked = item["state"] == "opened", bool(item.get("discussion_locked"))
        return Issue(number, item["web_url"], item["title"], is_open, is_locked)

    def _comments(self, issue: Issue) -> Iterator[tuple[Link, str]]:
        for note in self._api.pages(f"{self._path}/issues/{issue.number}/notes", {}):
            yield _note_link(issue, note), note["body"]

    def _post_comment(self, issue: Issue, body: str) -> Link:
        path = f"{self._path}/issues/{issue.number}/notes"
        return _note_link(issue, self._api.request("POST", path, json={"body": body}))

    def _open_pull_request_from(self, branch: str) -> Link | None:
        params = {"state": "opened", "source_branch": branch}
        for request in self._api.pages(self._pull_requests_path, params):
            # Anyone's fork may have a branch of the same name.
            if request["source_project_id"] == request["target_project_id"]:
                return _link(request)
        return None

    def _post_pull_request(self, branch: str, base: str, title: str, body: str) -> Link:
        request = {"source_branch": branch, "target_branch": base}
        request |= {"title": title, "description": body}
        return _link(self._api.request("POST", self._pull_requests_path, json=request))

    def _update_pull_request(self, number: int, base: str, title: str, body: str) -> None:
        request = {"target_branch": base, "title": title, "description": body}
        self._api.request("PUT", f"{self._pull_requests_path}/{number}", json=request)


def _note_link(issue: Issue, note: Json) -> Link:
    """A note comes without an address of its own."""
    return Link(issue.number, f"{issue.url}#note_{note['id']}")


def _link(item: Json) -> Link:
    return Link(item["iid"], item["web_url"], labels=tuple(item.get("labels", ())))
