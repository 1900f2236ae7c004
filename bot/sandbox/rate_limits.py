"""How often Slack lets an app call each method."""

import math
import time
from collections import defaultdict, deque

from bot.sandbox.blockkit.elements import Json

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


class RateLimits:
    def __init__(self) -> None:
        self._calls: defaultdict[tuple[str, str], deque[float]] = defaultdict(deque)

    def admit(self, method: str, arguments: Json) -> int:
        """Count a call. If it is one too many, returns the seconds to wait."""
        most, seconds = limit = _CALLS_IN_SECONDS.get(method, _TIER_4)
        calls = self._calls[method, arguments.get("channel", "") if limit is _POSTS else ""]
        now = time.monotonic()
        while calls and calls[0] <= now - seconds:
            calls.popleft()
        if len(calls) >= most:
            return math.ceil(calls[0] + seconds - now)
        calls.append(now)
        return 0
