"""The Web API's methods for messages, conversations, file uploads and views."""

import math
import mimetypes
import time

from aiohttp import web

from bot.sandbox.slack.backend import Backend
from bot.sandbox.slack.refusals import NotYet, Refusal
from bot.sandbox.slack.responses import checked_content
from bot.sandbox.slack.server import Json
from bot.sandbox.slack.surface import View
from bot.sandbox.slack.workspace import (
    BOT_TOKEN,
    BOT_USER_ID,
    HISTORY_SCOPES,
    TEAM_ID,
    Channel,
    File,
    Message,
    Workspace,
)

_MAX_UPDATED_TEXT = 4000
_CURSOR_PREFIX = "next_ts:"
_IMAGE_TYPES = ("image/png", "image/jpeg", "image/gif")


def post_message(backend: Backend, arguments: Json) -> Json:
    message = _add(backend.workspace, _destination(backend.workspace, arguments), arguments)
    backend.events.posted(message)
    return {"channel": message.channel.id, "ts": message.ts, "message": message.as_json()}


def post_ephemeral(backend: Backend, arguments: Json) -> Json:
    workspace = backend.workspace
    channel = _destination(workspace, arguments)
    person = workspace.people.get(arguments["user"])
    if person is None or not channel.includes(person):
        raise Refusal("user_not_in_channel")
    return {"message_ts": _add(workspace, channel, arguments, only_for=person.id).ts}


def update_message(backend: Backend, arguments: Json) -> Json:
    message = _own_message(backend.workspace, arguments, "cant_update_message")
    text, blocks = checked_content(backend.workspace, arguments)
    if len(text) > _MAX_UPDATED_TEXT:
        raise Refusal("msg_too_long")
    backend.events.edit(message, text, blocks)
    place = {"channel": message.channel.id, "ts": message.ts}
    return place | {"text": text, "message": message.as_json()}


def delete_message(backend: Backend, arguments: Json) -> Json:
    message = _own_message(backend.workspace, arguments, "cant_delete_message")
    backend.events.delete(message)
    return {"channel": message.channel.id, "ts": message.ts}


def get_permalink(backend: Backend, arguments: Json) -> Json:
    message = _message(backend.workspace, arguments["channel"], arguments["message_ts"])
    channel_id = message.channel.id
    link = f"{backend.workspace.url}/archives/{channel_id}/p{message.ts.replace('.', '')}"
    if message.thread_ts:
        link += f"?thread_ts={message.thread_ts}&cid={channel_id}"
    return {"channel": channel_id, "permalink": link}


def _destination(workspace: Workspace, arguments: Json) -> Channel:
    """Posting also takes a user's id, for the app's DM with them, or a channel's name."""
    target = arguments["channel"]
    if target in workspace.people:
        return workspace.people[target].dm
    for channel in workspace.channels.values():
        if channel.kind != "im" and channel.name == target.removeprefix("#"):
            target = channel.id
    return workspace.joined_channel(target)


def _add(
    workspace: Workspace, channel: Channel, arguments: Json, only_for: str | None = None
) -> Message:
    text, blocks = checked_content(workspace, arguments)
    thread_ts = arguments.get("thread_ts")
    if not isinstance(thread_ts, str | None):
        raise Refusal("invalid_thread_ts")
    message = workspace.add_message(channel, BOT_USER_ID, text, thread_ts, only_for=only_for)
    message.show(blocks)
    return message


def _message(workspace: Workspace, channel_id: str, ts: str) -> Message:
    message = workspace.visible_channel(channel_id).messages.get(ts)
    if message is None or message.only_for:
        raise Refusal("message_not_found", str(ts))
    return message


def _own_message(workspace: Workspace, arguments: Json, error: str) -> Message:
    message = _message(workspace, arguments["channel"], arguments["ts"])
    if not message.is_from_app:
        raise Refusal(error)
    return message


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


def channel_info(backend: Backend, arguments: Json) -> Json:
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


def list_users(backend: Backend, arguments: Json) -> Json:
    """Guests from other organisations are not listed."""
    people = [person for person in backend.workspace.people.values() if person.team_id == TEAM_ID]
    start = int(arguments.get("cursor") or 0)
    end = start + min(int(arguments.get("limit") or 1_000), backend.faults.page_size)
    return {
        "members": [
            {"id": p.id, "name": p.name, "is_bot": False, "profile": {"real_name": p.name}}
            for p in people[start:end]
        ],
        "response_metadata": {"next_cursor": str(end) if end < len(people) else ""},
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


def start_upload(backend: Backend, arguments: Json) -> Json:
    workspace = backend.workspace
    length = int(arguments["length"])
    if length < 1:
        raise Refusal("invalid_arguments", "length must be greater than 0")
    file_id = workspace.new_id("F")
    url = f"{workspace.url}/files/{file_id}"
    workspace.files[file_id] = File(file_id, arguments["filename"], url, length)
    return {"file_id": file_id, "upload_url": url}


def complete_upload(backend: Backend, arguments: Json) -> Json:
    workspace = backend.workspace
    channel_id = arguments.get("channel_id") or arguments.get("channels")
    channel = workspace.joined_channel(channel_id) if channel_id else None
    # Slack ignores blocks that come with a comment.
    text = arguments.get("initial_comment", "")
    blocks = checked_content(workspace, arguments)[1] if "blocks" in arguments and not text else []
    described = [_finish(backend, entry) for entry in arguments["files"]]
    if channel:
        message = workspace.add_message(channel, BOT_USER_ID, text, arguments.get("thread_ts"))
        message.show(blocks)
        message.extra |= {"subtype": "file_share", "files": described}
        backend.events.posted(message)
    return {"files": described}


def _finish(backend: Backend, entry: Json) -> Json:
    file = backend.workspace.files.get(entry.get("id", ""))
    if file is None or file.content is None or file.ready_at is not None:
        raise Refusal("file_not_found")
    file.ready_at = time.monotonic() + backend.faults.scan_seconds
    return {
        "id": file.id,
        "name": file.name,
        "title": entry.get("title", file.name),
        "mimetype": _content_type(file),
        "size": file.length,
        "url_private": file.url,
        "permalink": file.url,
    }


def _content_type(file: File) -> str:
    """Anything but a plain image is a download, so that an upload cannot script the page."""
    guess, _ = mimetypes.guess_type(file.name)
    return guess if guess in _IMAGE_TYPES else "application/octet-stream"


def add_upload_routes(backend: Backend, app: web.Application) -> None:
    workspace = backend.workspace

    async def receive(request: web.Request) -> web.Response:
        file, content = workspace.files.get(request.match_info["id"]), await request.read()
        if file is None or file.content is not None or len(content) != file.length:
            workspace.record(Refusal("upload_failed", "wrong address or length"), "upload_url")
            raise web.HTTPBadRequest
        file.content = content
        return web.Response(text=f"OK - {file.length}")

    async def download(request: web.Request) -> web.Response:
        file = workspace.files.get(request.match_info["id"])
        if file is None or file.ready_at is None:
            raise web.HTTPNotFound
        is_bot = request.headers.get("Authorization") == f"Bearer {BOT_TOKEN}"
        if file.is_private and not (is_bot and "files:read" in workspace.scopes):
            raise web.HTTPFound("/")  # Slack's sign-in page
        return web.Response(body=file.content, content_type=_content_type(file))

    app.router.add_post("/files/{id}", receive)
    app.router.add_get("/files/{id}", download)


def open_modal(backend: Backend, arguments: Json) -> Json:
    backend.modals.check(arguments["view"], "modal")
    person = backend.modals.redeem(arguments["trigger_id"])
    person.modals.clear()
    return {"view": backend.modals.push(person, arguments["view"]).as_json()}


def push_view(backend: Backend, arguments: Json) -> Json:
    backend.modals.check(arguments["view"], "modal")
    person = backend.modals.redeem(arguments["trigger_id"])
    if not person.modals:
        raise Refusal("not_found", "no modal is open to push onto")
    return {"view": backend.modals.push(person, arguments["view"]).as_json()}


def update_view(backend: Backend, arguments: Json) -> Json:
    view = backend.modals.find(arguments.get("view_id"), arguments.get("external_id"))
    if view is None and "external_id" in arguments and backend.modals.unanswered:
        raise NotYet("not_found")
    if view is None:
        raise Refusal("not_found", "the view is closed, or never was open")
    return _replace_view(backend, view, arguments)


def publish_home(backend: Backend, arguments: Json) -> Json:
    workspace = backend.workspace
    if not workspace.features.get("app_home", {}).get("home_tab_enabled"):
        raise Refusal("not_enabled")
    person = workspace.person(arguments["user_id"])
    if person.home:
        return _replace_view(backend, person.home, arguments)
    backend.modals.check(arguments["view"], "home")
    person.home = View(workspace.new_id("V"), person.id, arguments["view"], None)
    return {"view": person.home.as_json()}


def _replace_view(backend: Backend, view: View, arguments: Json) -> Json:
    backend.modals.check(arguments["view"], view.definition["type"], view)
    if arguments.get("hash") not in (None, view.hash):
        raise Refusal("hash_conflict")
    backend.modals.update(view, arguments["view"])
    return {"view": view.as_json()}
