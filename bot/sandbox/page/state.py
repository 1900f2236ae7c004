"""All that the page draws for one user in one place."""

import json
import re
from collections.abc import Mapping

from rich.emoji import Emoji

from bot.sandbox.blockkit.elements import Json
from bot.sandbox.user import User
from bot.sandbox.workspace import BOT_USER_ID, TEAM_ID, Channel, Message, Workspace

_MESSAGES_AT_FIRST = 60
_SHORTCODE = re.compile(r'(?=:([\w+-]+):|"name": "([\w+-]+)")')


def state_for(workspace: Workspace, user: User, query: Mapping[str, str]) -> Json:
    channels = {key: each for key, each in workspace.channels.items() if user.can_see(each)}
    rooms = [each for each in channels.values() if each.kind != "im"]
    busy_rooms = [each for each in rooms if each.messages]
    channel = channels.get(query.get("channel", ""), [*busy_rooms, *rooms, user.dm][0])
    messages = user.messages(channel)
    top_level = [message for message in messages if not message.is_reply]
    shown = top_level[-int(query.get("limit") or _MESSAGES_AT_FIRST) :]
    thread_ts = query.get("thread", "")
    thread = [each for each in messages if thread_ts in (each.ts, each.thread_ts)]
    screens = {
        "messages": [_message(each, user) for each in shown],
        "thread": [_message(each, user) for each in thread],
        "modals": [screen.data | {"errors": screen.errors} for screen in user.modals],
        "home": user.home and user.home.data,
    }
    return screens | {
        "version": workspace.version,
        "user": user.id,
        "channel": channel.id,
        "has_earlier": len(top_level) > len(shown),
        "bot": {"id": BOT_USER_ID, "name": workspace.features["bot_user"]["display_name"]},
        "people": [
            {"id": person.id, "name": person.name, "outsider": person.team_id != TEAM_ID}
            for person in workspace.people.values()
        ],
        "channels": [_channel(each, user) for each in channels.values()],
        "commands": workspace.features.get("slash_commands", []),
        "shortcuts": workspace.features.get("shortcuts", []),
        "refusals": [str(refusal) for refusal in workspace.refusals],
        "emoji": _emoji_in(json.dumps(screens)),
    }


def _message(message: Message, user: User) -> Json:
    return message.as_json() | {
        "channel": message.channel.id,
        "ephemeral": bool(message.only_for),
        "state": message.state(user.id) if message.blocks else None,
    }


def _channel(channel: Channel, user: User) -> Json:
    newest_first = reversed(channel.messages.values())
    latest = next((each.ts for each in newest_first if each.only_for in (None, user.id)), "")
    fields = ("id", "name", "kind", "shared", "topic")
    return {name: getattr(channel, name) for name in fields} | {"latest": latest}


def _emoji_in(text: str) -> dict[str, str]:
    codes = {f":{in_text or named}:" for in_text, named in _SHORTCODE.findall(text)}
    return {code: picture for code in codes if (picture := Emoji.replace(code)) != code}
