"""chat.*"""

from bot.sandbox.backend import Backend
from bot.sandbox.blockkit.elements import Json
from bot.sandbox.refusal import Refusal
from bot.sandbox.responses import checked_content
from bot.sandbox.workspace import BOT_USER_ID, Channel, Message, Workspace

_MAX_UPDATED_TEXT = 4000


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


def update(backend: Backend, arguments: Json) -> Json:
    message = _own_message(backend.workspace, arguments, "cant_update_message")
    text, blocks = checked_content(backend.workspace, arguments)
    if len(text) > _MAX_UPDATED_TEXT:
        raise Refusal("msg_too_long")
    backend.events.edit(message, text, blocks)
    place = {"channel": message.channel.id, "ts": message.ts}
    return place | {"text": text, "message": message.as_json()}


def delete(backend: Backend, arguments: Json) -> Json:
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
