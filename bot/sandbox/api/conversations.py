"""conversations.*"""

import math

from bot.sandbox.backend import Backend
from bot.sandbox.blockkit.elements import Json
from bot.sandbox.refusal import Refusal
from bot.sandbox.workspace import HISTORY_SCOPES, Channel, Message

_CURSOR_PREFIX = "next_ts:"


def history(backend: Backend, arguments: Json) -> Json:
    """Newest first, and without the replies in threads."""
    channel = _readable(backend, arguments)
    messages = [each for each in channel.in_order() if not each.is_reply and not each.only_for]
    return _page(backend, messages[::-1], arguments, newest_first=True)


def replies(backend: Backend, arguments: Json) -> Json:
    """Oldest first, beginning with the parent. Asked about a reply, Slack gives just that."""
    message = _readable(backend, arguments).messages.get(arguments["ts"])
    if message is None or message.only_for:
        raise Refusal("thread_not_found")
    return _page(backend, [message, *message.replies], arguments, newest_first=False)


def info(backend: Backend, arguments: Json) -> Json:
    channel = backend.workspace.visible_channel(arguments["channel"])
    backend.workspace.need_scope(HISTORY_SCOPES[channel.kind].replace("history", "read"))
    return {
        "channel": {
            "id": channel.id,
            "name": channel.name,
            "is_channel": channel.kind != "im",
            "is_im": channel.kind == "im",
            "is_private": channel.kind != "channel",
            "is_member": channel.has_bot,
            "is_ext_shared": channel.shared,
            "is_archived": False,
        }
    }


def open_dm(backend: Backend, arguments: Json) -> Json:
    return {"channel": {"id": backend.workspace.person(arguments["users"]).dm.id}}


def _readable(backend: Backend, arguments: Json) -> Channel:
    channel = backend.workspace.joined_channel(arguments["channel"])
    backend.workspace.need_scope(HISTORY_SCOPES[channel.kind])
    return channel


def _moment(text: str, error: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise Refusal(error) from None


def _page(backend: Backend, messages: list[Message], arguments: Json, newest_first: bool) -> Json:
    oldest = _moment(arguments.get("oldest") or "0", "invalid_ts_oldest")
    latest = _moment(arguments.get("latest") or "inf", "invalid_ts_latest")
    if str(arguments.get("inclusive")).lower() not in ("1", "true"):
        oldest, latest = math.nextafter(oldest, math.inf), math.nextafter(latest, 0)
    if cursor := arguments.get("cursor"):
        resume = _moment(cursor.removeprefix(_CURSOR_PREFIX), "invalid_cursor")
        oldest, latest = (oldest, resume) if newest_first else (resume, latest)
    wanted = [message for message in messages if oldest <= float(message.ts) <= latest]
    size = min(int(arguments.get("limit") or 100), backend.faults.page_size)
    more = len(wanted) > size
    return {
        "messages": [message.as_json() for message in wanted[:size]],
        "has_more": more,
        "response_metadata": {"next_cursor": _CURSOR_PREFIX + wanted[size].ts if more else ""},
    }
