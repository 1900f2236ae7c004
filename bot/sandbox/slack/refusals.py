"""Errors that Slack answers with: refusals of bad calls, rate limits, and faults on demand."""

import math
import time
from collections import defaultdict, deque
from collections.abc import Hashable
from dataclasses import dataclass, field

from bot.sandbox.slack.server import Json

_TIER_3, _TIER_4 = (50, 60.0), (100, 60.0)
_POSTS = (3, 3.0)  # one a second in each channel, with short bursts
_CALLS_IN_SECONDS = {
    "chat.postMessage": _POSTS,
    "chat.update": _TIER_3,
    "chat.delete": _TIER_3,
    "conversations.history": _TIER_3,
    "conversations.replies": _TIER_3,
    "conversations.info": _TIER_3,
    "conversations.open": _TIER_3,
}


class Refusal(Exception):
    """`error` is Slack's name for the fault, and `details` say where it lies."""

    def __init__(self, error: str, *details: str, **fields: str) -> None:
        super().__init__(error, *details)
        self.error = error
        self.details = list(details)
        self.fields = fields
        self.during = ""

    def __str__(self) -> str:
        return ": ".join(filter(None, [self.during, self.error, "; ".join(self.details)]))

    def __repr__(self) -> str:
        return f"Refusal({self})"


class NotYet(Refusal):
    """A call overtook an ack. No app can prevent that, so it is not recorded as a fault."""


@dataclass(frozen=True)
class Fault:
    error: str
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)


class Faults:
    """Trouble on demand in the Web API and the connection. None of it counts as a refusal."""

    def __init__(self) -> None:
        self.page_size = 999
        """The most messages in a page of history, whatever the app asks for."""
        self.scan_seconds = 0.0
        """How long after its upload a file is still unfit for an image block."""
        self.response_url_seconds = 30 * 60.0
        self.ack_seconds = 0.0
        """How long an ack takes to have its effect, so that a call may overtake it."""
        self.loses_acks = False
        self.limits_rates = False
        """Off unless asked for, since a played user presses faster than any person."""
        self._rates = RateLimits()
        self._planned: dict[str, deque[Fault]] = defaultdict(deque)

    def fail(self, method: str, error: str, times: int = 1) -> None:
        self._planned[method] += [Fault(error)] * times

    def rate_limit(self, method: str, retry_after: int = 1, times: int = 1) -> None:
        self._planned[method] += [_rate_limited(retry_after)] * times

    def crash(self, method: str, times: int = 1) -> None:
        self._planned[method] += [Fault("internal_error", 500)] * times

    def clear(self) -> None:
        self._planned.clear()

    def take(self, method: str, arguments: Json) -> Fault | None:
        limit = _CALLS_IN_SECONDS.get(method, _TIER_4)
        kind = (method, arguments.get("channel")) if limit is _POSTS else method
        if self.limits_rates and (seconds := self._rates.admit(kind, *limit)):
            return _rate_limited(seconds)
        planned = self._planned[method]
        return planned.popleft() if planned else None


def _rate_limited(seconds: int) -> Fault:
    return Fault("ratelimited", 429, {"Retry-After": str(seconds)})


class RateLimits:
    def __init__(self) -> None:
        self._calls: defaultdict[Hashable, deque[float]] = defaultdict(deque)

    def admit(self, kind: Hashable, most: int, seconds: float) -> int:
        """Count a call. If it is one too many of its kind, returns the seconds to wait."""
        calls, now = self._calls[kind], time.monotonic()
        while calls and calls[0] <= now - seconds:
            calls.popleft()
        if len(calls) >= most:
            return math.ceil(seconds - (now - min(calls, default=now)))
        calls.append(now)
        return 0
