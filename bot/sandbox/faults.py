"""Trouble on demand in the Web API and the connection. None of it counts as a refusal."""

from collections import defaultdict, deque
from dataclasses import dataclass, field

from bot.sandbox.blockkit.elements import Json
from bot.sandbox.rate_limits import RateLimits


@dataclass(frozen=True)
class Fault:
    error: str
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)


class Faults:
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
        if self.limits_rates and (seconds := self._rates.admit(method, arguments)):
            return _rate_limited(seconds)
        planned = self._planned[method]
        return planned.popleft() if planned else None


def _rate_limited(seconds: int) -> Fault:
    return Fault("ratelimited", 429, {"Retry-After": str(seconds)})
