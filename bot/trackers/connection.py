"""Requests to a tracker's REST API, with each failure turned into a message that can be shown."""

import functools
import itertools
import math
import re
import time
from collections.abc import Iterator
from typing import Any

import httpx

from labeling.errors import InputError

Json = dict[str, Any]

_PAGE_SIZE = 100
_CONNECT_SECONDS = 10
_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_ADVICE = {
    301: "The repository has moved; put its new name in the config.",
    401: "The token is wrong or has expired.",
    403: "The token may not do this; give it write access to issues or pull requests.",
    404: "Check the API address, the repository's name, and that the token may see it.",
    410: "Issues are switched off in the repository.",
}
_certificates = functools.cache(httpx.create_ssl_context)


class NoAnswer(InputError):
    """The request may or may not have taken effect."""


class Refused(InputError):
    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


class Connection:
    def __init__(self, service: str, base_url: str, token: str, timeout: float) -> None:
        self._service = service
        self.token = token.strip()
        self._timeout = httpx.Timeout(timeout, connect=_CONNECT_SECONDS)
        if not re.fullmatch(r"[!-~]+", self.token):
            raise InputError(f"The {service} token is empty or holds characters that no token has.")
        try:
            self.url = httpx.URL(base_url)
        except httpx.InvalidURL:
            raise InputError(f"The {service} API address is not a URL.") from None
        local = self.url.scheme == "http" and self.url.host in _LOOPBACK
        if self.url.scheme != "https" and not local:
            raise InputError(
                f"The {service} API address must begin with https://, "
                "or the token would travel unencrypted."
            )

    def request(self, method: str, path: str, **content: Any) -> Any:
        return self._exchange(method, path, **content)[0]

    def pages(self, path: str, params: Json) -> Iterator[Json]:
        """A short page is not the end: GitLab drops hidden notes after it has cut the pages."""
        for page in itertools.count(1):
            place = {"per_page": _PAGE_SIZE, "page": page}
            items, has_more = self._exchange("GET", path, params=params | place)
            yield from items
            if not has_more:
                return

    def _exchange(self, method: str, path: str, **content: Any) -> tuple[Any, bool]:
        """The answer, and whether it has a further page."""
        where = f"{self._service} at {self.url.host}"
        headers = {"Authorization": f"Bearer {self.token}", "User-Agent": "autolf"}
        try:
            with httpx.Client(
                base_url=self.url, headers=headers, timeout=self._timeout, verify=_certificates()
            ) as client:
                response = client.request(method, path, **content)
        except (httpx.ConnectError, httpx.ConnectTimeout) as error:
            raise InputError(f"Cannot reach {where}: {error}") from None
        except httpx.RequestError:
            raise NoAnswer(f"{where} did not answer.") from None
        if response.is_server_error:
            raise NoAnswer(f"{where} failed with status {response.status_code}.")
        if (seconds := _seconds_to_wait(response)) is not None:
            raise InputError(f"{self._service}'s rate limit is reached. Try again in {seconds} s.")
        try:
            body = response.json()
        except ValueError:
            raise InputError(
                f"{where} answered {response.status_code} without JSON. Check the API address."
            ) from None
        if not response.is_success:
            said = " ".join(_sentences(body)).replace(self.token, "[token]")[:300].rstrip(".")
            advice = _ADVICE.get(response.status_code, "")
            message = f"{self._service} refused ({response.status_code}): {said}. {advice}"
            raise Refused(message.strip(), response.status_code)
        return body, "next" in response.links


def _seconds_to_wait(response: httpx.Response) -> int | None:
    """GitHub says so with 403 as well as 429, and asks for a minute when it names no time."""
    if response.status_code not in (403, 429):
        return None
    headers = response.headers
    if headers.get("retry-after", "").isdigit():
        return int(headers["retry-after"])
    if headers.get("x-ratelimit-remaining") == "0" and "x-ratelimit-reset" in headers:
        return max(1, math.ceil(int(headers["x-ratelimit-reset"]) - time.time()))
    return 60 if response.status_code == 429 or "rate limit" in response.text else None


def _sentences(body: Any) -> Iterator[str]:
    """Both services nest their explanations in objects and lists."""
    if isinstance(body, dict):
        for name, value in body.items():
            if name not in ("documentation_url", "status", "resource", "url"):
                if isinstance(value, list) and name not in ("message", "errors"):
                    yield name
                yield from _sentences(value)
    elif isinstance(body, list):
        for item in body:
            yield from _sentences(item)
    else:
        yield str(body)
