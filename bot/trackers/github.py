"""GitHub's REST API."""

from collections.abc import Iterator, Sequence

from bot.trackers.connection import Json
from bot.trackers.tracker import Link, Tracker


class GitHub(Tracker):
    name = "GitHub"

    @property
    def _path(self) -> str:
        return f"/repos/{self.repository}"

    def is_public(self) -> bool:
        return self._api.request("GET", self._path).get("visibility") != "private"

    def _issues(self, word: str, since: str | None) -> Iterator[tuple[Link, str]]:
        # The search API lags behind new issues, so it cannot tell whether one was just filed.
        params = {"state": "all"} | ({"since": since} if since else {})
        for issue in self._api.pages(f"{self._path}/issues", params):
            if "pull_request" not in issue:
                yield _link(issue), issue["body"] or ""

    def _post_issue(self, title: str, body: str, labels: Sequence[str]) -> Link:
        issue = {"title": title, "body": body, "labels": list(labels)}
        return _link(self._api.request("POST", f"{self._path}/issues", json=issue))

    def _open_pull_request_from(self, branch: str) -> Link | None:
        owner = self.repository.partition("/")[0]
        found = self._api.pages(
            f"{self._path}/pulls", {"state": "open", "head": f"{owner}:{branch}"}
        )
        return next(map(_link, found), None)

    def _post_pull_request(self, branch: str, base: str, title: str, body: str) -> Link:
        pull = {"head": branch, "base": base, "title": title, "body": body}
        return _link(self._api.request("POST", f"{self._path}/pulls", json=pull))

    def _update_pull_request(self, number: int, base: str, title: str, body: str) -> None:
        pull = {"base": base, "title": title, "body": body}
        self._api.request("PATCH", f"{self._path}/pulls/{number}", json=pull)


def _link(item: Json) -> Link:
    return Link(item["number"], item["html_url"])
