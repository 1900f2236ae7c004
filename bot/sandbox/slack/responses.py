"""The `response_url` of a command, a shortcut or a press in a message."""

import secrets
import time
from dataclasses import dataclass

from aiohttp import web

from bot.sandbox.slack.blockkit import validate_blocks
from bot.sandbox.slack.events import Events
from bot.sandbox.slack.refusals import Faults, Refusal
from bot.sandbox.slack.server import Json
from bot.sandbox.slack.workspace import BOT_USER_ID, Channel, Message, Person, Workspace
from labeling.text import MAX_TEXT_LENGTH

_MAX_USES = 5


@dataclass
class _Hook:
    person: Person
    channel: Channel
    source: Message | None
    issued: float
    uses: int = 0


def checked_content(workspace: Workspace, body: Json) -> tuple[str, list[Json]]:
    """The text and blocks of a message from the app."""
    text, blocks = body.get("text") or "", body.get("blocks") or []
    validate_blocks(blocks)
    workspace.check_files(blocks, "invalid_blocks")
    if not text and not blocks:
        raise Refusal("no_text")
    if len(text) > MAX_TEXT_LENGTH:
        raise Refusal("msg_too_long")
    return text, blocks


class Responses:
    def __init__(self, workspace: Workspace, events: Events, faults: Faults) -> None:
        self._faults = faults
        self._workspace = workspace
        self._events = events
        self._hooks: dict[str, _Hook] = {}

    def new_url(self, person: Person, channel: Channel, source: Message | None = None) -> str:
        key = secrets.token_hex(12)
        self._hooks[key] = _Hook(person, channel, source, time.monotonic())
        return f"{self._workspace.url}/respond/{key}"

    def post(self, person: Person, channel: Channel, body: Json) -> None:
        """A response is seen by its one reader unless it asks for the channel."""
        text, blocks = checked_content(self._workspace, body)
        only_for = None if body.get("response_type") == "in_channel" else person.id
        message = self._workspace.add_message(
            channel, BOT_USER_ID, text, body.get("thread_ts"), only_for=only_for
        )
        message.show(blocks)
        if not only_for:
            self._events.posted(message)

    async def serve(self, request: web.Request) -> web.Response:
        body = await request.json()
        with self._workspace.changing():
            try:
                self._respond(self._use(request.match_info["key"]), body)
            except Refusal as refusal:
                self._workspace.record(refusal, "response_url")
                return web.json_response({"ok": False, "error": refusal.error}, status=404)
        return web.json_response({"ok": True})

    def _use(self, key: str) -> _Hook:
        hook = self._hooks.get(key)
        if hook is None or time.monotonic() - hook.issued > self._faults.response_url_seconds:
            raise Refusal("expired_url")
        if hook.uses >= _MAX_USES:
            raise Refusal("used_url")
        hook.uses += 1
        return hook

    def _respond(self, hook: _Hook, body: Json) -> None:
        """After a press, Slack replaces the pressed message unless it is told not to."""
        source = hook.source
        if source is None or not (
            body.get("delete_original") or body.get("replace_original", True)
        ):
            self.post(hook.person, hook.channel, body)
        elif source.ts not in hook.channel.messages:
            raise Refusal("message_not_found")
        elif body.get("delete_original") and source.only_for:
            del hook.channel.messages[source.ts]
        elif body.get("delete_original"):
            self._events.delete(source)
        elif source.only_for:
            source.text, blocks = checked_content(self._workspace, body)
            source.show(blocks)
        else:
            self._events.edit(source, *checked_content(self._workspace, body))
