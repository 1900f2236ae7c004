"""GitLab's REST API."""

from collections.abc import Iterator, Sequence
from urllib.parse import quote

from bot.trackers.connection import Json
from bot.trackers.tracker import Link, Tracker


class GitLab(Tracker):
    name = "GitLab"

    @property
    def _path(self) -> str:
        return f"/projects/{quote(self.repository, safe='')}"

    def is_public(self) -> bool:
        return self._api.request("GET", self._path).get("visibility") != "private"

    def _issues(self, word: str, since: str | None) -> Iterator[tuple[Link, str]]:
        params = {"search": word, "in": "description"} | ({"updated_after": since} if since else {})
        for issue in self._api.pages(f"{self._path}/issues", params):
            yield _link(issue), issue["description"] or ""

    def _post_issue(self, title: str, body: str, labels: Sequence[str]) -> Link:
        issue = {"title": title, "description": body, "labels": ",".join(labels)}
        return _link(self._api.request("POST", f"{self._path}/issues", json=issue))

    def _open_pull_request_from(self, branch: str) -> Link | None:
        params = {"state": "opened", "source_branch": branch}
        for request in self._api.pages(f"{self._path}/merge_requests", params):
            # Anyone's fork may have a branch of the same name.
            if request["source_project_id"] == request["target_project_id"]:
                return _link(request)
        return None

    def _post_pull_request(self, branch: str, base: str, title: str, body: str) -> Link:
        request = {"source_branch": branch, "target_branch": base}
        request |= {"title": title, "description": body}
        return _link(self._api.request("POST", f"{self._path}/merge_requests", json=request))

    def _update_pull_request(self, number: int, base: str, title: str, body: str) -> None:
        request = {"target_branch": base, "title": title, "description": body}
        self._api.request("PUT", f"{self._path}/merge_requests/{number}", json=request)


def _link(item: Json) -> Link:
    return Link(item["iid"], item["web_url"])
