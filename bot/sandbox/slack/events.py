"""The Events API: what an app hears when messages are posted, edited and deleted."""

import secrets
import time

from bot.sandbox.slack.delivery import Delivery, Transport
from bot.sandbox.slack.server import Json
from bot.sandbox.slack.workspace import (
    APP_ID,
    BOT_USER_ID,
    HISTORY_SCOPES,
    OUTSIDE_TEAM_ID,
    TEAM_ID,
    Channel,
    Message,
    Workspace,
)

_SUBSCRIPTIONS = {"channel": "message.channels", "group": "message.groups", "im": "message.im"}
_SCOPES = {
    "app_mention": "app_mentions:read",
    **{name: HISTORY_SCOPES[kind] for kind, name in _SUBSCRIPTIONS.items()},
}
_TOMBSTONE = {"subtype": "tombstone", "hidden": True}


class Events:
    def __init__(self, workspace: Workspace, transport: Transport) -> None:
        self.lost = False
        self._workspace = workspace
        self._transport = transport
        self._mention_first = False

    def subscribed(self, event: Json) -> bool:
        name = event["type"]
        if name == "message":
            name = _SUBSCRIPTIONS.get(event.get("channel_type", "channel"), "message.mpim")
        granted = name not in _SCOPES or _SCOPES[name] in self._workspace.scopes
        return granted and name in self._workspace.events

    def send(self, event: Json, retry: int = 0, **envelope: object) -> Delivery:
        channel = self._workspace.channels.get(event.get("channel", ""))
        is_shared, grid = bool(channel and channel.shared), self._workspace.enterprise_id
        installation = {"enterprise_id": grid, "team_id": TEAM_ID, "user_id": BOT_USER_ID}
        # In Slack Connect, the envelope of a message names its author's workspace.
        team = event.get("team", TEAM_ID) if is_shared and event["type"] == "message" else TEAM_ID
        payload = {
            "type": "event_callback",
            "team_id": team,
            **({"enterprise_id": grid} if grid and team != OUTSIDE_TEAM_ID else {}),
            "api_app_id": APP_ID,
            "event": event,
            # Random, so that a database outlives the sandbox that filled it.
            "event_id": f"Ev{secrets.token_hex(8).upper()}",
            "event_time": int(time.time()),
            "authorizations": [installation | {"is_bot": True, "is_enterprise_install": False}],
            "is_ext_shared_channel": is_shared,
            **envelope,
        }
        return self._transport.send("events_api", payload, retry=retry)

    def announce(self, channel: Channel, events: list[Json]) -> list[Delivery]:
        """Send those that the app is entitled to hear."""
        if self.lost or not channel.has_bot:
            return []
        return [self.send(event) for event in events if self.subscribed(event)]

    def posted(self, message: Message) -> list[Delivery]:
        event = message.as_json() | _place(message.channel, message.ts)
        events = [event, *self._mention(message)]
        if len(events) == 2:
            # Slack sends the two in either order.
            events = events[::-1] if self._mention_first else events
            self._mention_first = not self._mention_first
        message.deliveries = self.announce(message.channel, events)
        return message.deliveries

    def edit(self, message: Message, text: str, blocks: list[Json]) -> list[Delivery]:
        before = message.as_json()
        message.text = text
        message.show(blocks)
        message.extra["edited"] = {"user": message.user, "ts": self._workspace.new_ts()}
        changed = self._change(message, "message_changed", before, message=message.as_json())
        return self.announce(message.channel, [changed, *self._mention(message)])

    def delete(self, message: Message) -> list[Delivery]:
        """A message with replies leaves a tombstone, which Slack reports as an edit."""
        channel, before = message.channel, message.as_json()
        if message.replies:
            message.user, message.text = "USLACKBOT", "This message was deleted."
            message.show([])
            message.extra = dict(_TOMBSTONE)
            event = self._change(message, "message_changed", before, message=message.as_json())
        else:
            del channel.messages[message.ts]
            if message.thread_ts:
                channel.messages[message.thread_ts].replies.remove(message)
            event = self._change(message, "message_deleted", before, deleted_ts=message.ts)
        return self.announce(channel, [event])

    def _change(self, changed: Message, subtype: str, before: Json, **fields: object) -> Json:
        ts = self._workspace.new_ts()
        event = {"type": "message", "subtype": subtype, "hidden": True, "ts": ts}
        return event | {"previous_message": before, **fields} | _place(changed.channel, ts)

    def _mention(self, message: Message) -> list[Json]:
        mentioned = f"<@{BOT_USER_ID}>" in message.text and not message.is_from_app
        if not mentioned or message.channel.kind == "im":
            return []
        place = {"channel": message.channel.id, "event_ts": message.ts}
        return [message.as_json() | {"type": "app_mention"} | place]


def _place(channel: Channel, ts: str) -> Json:
    return {"channel": channel.id, "channel_type": channel.kind, "event_ts": ts}
