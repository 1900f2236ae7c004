"""The upload in three steps: ask for an address, send the bytes there, complete."""

import mimetypes
import time

from aiohttp import web

from bot.sandbox.backend import Backend
from bot.sandbox.blockkit.elements import Json
from bot.sandbox.refusal import Refusal
from bot.sandbox.responses import checked_content
from bot.sandbox.workspace import BOT_USER_ID, File

_IMAGE_TYPES = ("image/png", "image/jpeg", "image/gif")


def start(backend: Backend, arguments: Json) -> Json:
    workspace = backend.workspace
    length = int(arguments["length"])
    if length < 1:
        raise Refusal("invalid_arguments", "length must be greater than 0")
    file_id = workspace.new_id("F")
    url = f"{workspace.url}/files/{file_id}"
    workspace.files[file_id] = File(file_id, arguments["filename"], url, length)
    return {"file_id": file_id, "upload_url": url}


def complete(backend: Backend, arguments: Json) -> Json:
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


def add_routes(backend: Backend, app: web.Application) -> None:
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
        return web.Response(body=file.content, content_type=_content_type(file))

    app.router.add_post("/files/{id}", receive)
    app.router.add_get("/files/{id}", download)
