"""GitHub's REST API."""

from collections.abc import Iterator, Sequence

from bot.trackers.connection import Json
from bot.trackers.tracker import GitLogin, Issue, Link, Tracker
from labeling.errors import InputError


class GitHub(Tracker):
    name = "GitHub"
    role_for_labels = "the Write role"
    public_host = "github.com"
    public_api = "https://api.github.com"
    api_path = "/api/v3"

    @property
    def _path(self) -> str:
        return f"/repos/{self.repository}"

    @property
    def _pull_requests_path(self) -> str:
        return f"{self._path}/pulls"

    def git_login(self) -> GitLogin:
        # GitHub's cloud has its API at api.HOST, and a server of one's own at HOST/api/v3.
        api = self._api.url
        host = api.netloc.decode().removeprefix("api." if api.path == "/" else "")
        return GitLogin(f"{api.scheme}://{host}", "x-access-token", self._api.token)

    def _has_issues(self, repository: Json) -> bool:
        return repository.get("has_issues", True)

    def _may_set_labels(self, repository: Json) -> bool:
        # An app's token has no user, and so no role: its right to write issues is enough.
        role = repository.get("permissions", {})
        return role.get("push") or not role.get("pull")

    def _takes_pull_requests(self, repository: Json) -> bool:
        return repository.get("has_pull_requests", True)

    def _issues(self, word: str, since: str | None) -> Iterator[tuple[Link, str]]:
        # The search API lags behind new issues, so it cannot tell whether one was just filed.
        params = {"state": "all"} | ({"since": since} if since else {})
        for issue in self._api.pages(f"{self._path}/issues", params):
            if "pull_request" not in issue:
                yield _link(issue), issue["body"] or ""

    def _post_issue(self, title: str, body: str, labels: Sequence[str]) -> Link:
        issue = {"title": title, "body": body, "labels": list(labels)}
        return _link(self._api.request("POST", f"{self._path}/issues", json=issue))

    def _issue(self, number: int) -> Issue:
        item = self._api.request("GET", f"{self._path}/issues/{number}")
        if "pull_request" in item:
            raise InputError(f"Number {number} in {self.repository} is a pull request.")
        is_open = item["state"] == "open"
        return Issue(number, item["html_url"], item["title"], is_open, item["locked"])

    def _comments(self, issue: Issue) -> Iterator[tuple[Link, str]]:
        for comment in self._api.pages(f"{self._path}/issues/{issue.number}/comments", {}):
            yield Link(issue.number, comment["html_url"]), comment.get("body") or ""

    def _post_comment(self, issue: Issue, body: str) -> Link:
        path = f"{self._path}/issues/{issue.number}/comments"
        return Link(issue.number, self._api.request("POST", path, json={"body": body})["html_url"])

    def _open_pull_request_from(self, branch: str) -> Link | None:
        owner = self.repository.partition("/")[0]
        found = self._api.pages(
            self._pull_requests_path, {"state": "open", "head": f"{owner}:{branch}"}
        )
        return next(map(_link, found), None)

    def _post_pull_request(self, branch: str, base: str, title: str, body: str) -> Link:
        pull = {"head": branch, "base": base, "title": title, "body": body}
        return _link(self._api.request("POST", self._pull_requests_path, json=pull))

    def _update_pull_request(self, number: int, base: str, title: str, body: str) -> None:
        pull = {"base": base, "title": title, "body": body}
        self._api.request("PATCH", f"{self._pull_requests_path}/{number}", json=pull)


def _link(item: Json) -> Link:
    labels = tuple(label["name"] for label in item.get("labels", ()))
    return Link(item["number"], item["html_url"], labels=labels)
