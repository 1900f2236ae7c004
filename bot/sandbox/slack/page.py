"""The web page's server side, which acts through the same `User` and `Screen` as the tests."""

import asyncio
import base64
import json
import re
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import urlencode

from aiohttp import web
from rich.emoji import Emoji

from bot.sandbox.slack.delivery import Delivery
from bot.sandbox.slack.refusals import Refusal
from bot.sandbox.slack.screen import Screen
from bot.sandbox.slack.server import Json
from bot.sandbox.slack.user import User, as_typed
from bot.sandbox.slack.workspace import BOT_USER_ID, TEAM_ID, Channel, Message, Workspace

_STATIC = Path(__file__).with_name("static")
_VIEWS_REMEMBERED = 200
_POLICY = {"Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'"}
_MESSAGES_AT_FIRST = 60
_SHORTCODE = re.compile(r'(?=:([\w+-]+):|"name": "([\w+-]+)")')


class Page:
    def __init__(self, workspace: Workspace, users: dict[str, User]) -> None:
        self._workspace = workspace
        self._users = users
        self._drawn: dict[str, Screen] = {}

    def add_routes(self, app: web.Application) -> None:
        app.add_routes(
            [
                web.get("/", self._index),
                web.static("/static", _STATIC),
                web.get(r"/archives/{channel}/p{seconds:\d+}{micros:\d{6}}", self._permalink),
                web.get("/page/state", self._state),
                web.post("/page/act", self._act),
            ]
        )

    async def _index(self, request: web.Request) -> web.FileResponse:
        return web.FileResponse(_STATIC / "index.html", headers=_POLICY)

    async def _permalink(self, request: web.Request) -> web.Response:
        link = request.match_info
        thread = request.query.get("thread_ts", f"{link['seconds']}.{link['micros']}")
        raise web.HTTPFound("/#" + urlencode({"channel": link["channel"], "thread": thread}))

    async def _state(self, request: web.Request) -> web.Response:
        with self._workspace.lock:
            if request.query.get("version") == str(self._workspace.version):
                return web.Response(status=204)
            first = next(iter(self._users.values()))
            user = self._users.get(request.query.get("user", ""), first)
            self._remember(user)
            return web.json_response(state_for(self._workspace, user, request.query))

    async def _act(self, request: web.Request) -> web.Response:
        try:
            result = await asyncio.to_thread(self._do, await request.json())
        except (Refusal, LookupError, ValueError) as error:
            return web.json_response({"error": str(error)}, status=400)
        if isinstance(result, Delivery) and result.error:
            return web.json_response({"error": f"The app did not answer ({result.error})."})
        return web.json_response(result if isinstance(result, dict) else {})

    def _do(self, action: Json) -> Delivery | Json | None:
        user = self._users[action["user"]]
        match action["do"]:
            case "say":
                channel = self._workspace.channels[action["channel"]]
                if action["text"].startswith("/") and not action.get("thread"):
                    return user.command(self._typed(action), channel)
                user.say(channel, self._typed(action), action.get("thread"), wait=False)
            case "edit":
                user.edit(self._message(action), self._typed(action))
            case "delete":
                user.delete(self._message(action))
            case "shortcut":
                return user.shortcut(action["callback_id"], self._message(action))
            case "open_home":
                user.open_home(action["tab"])
            case _:
                return _operate(self._screen(user, action), action)
        return None

    def _typed(self, action: Json) -> str:
        with self._workspace.lock:
            return as_typed(self._workspace, action["text"])

    def _message(self, action: Json) -> Message:
        return self._workspace.channels[action["channel"]].messages[action["ts"]]

    def _screen(self, user: User, action: Json) -> Screen:
        if "hash" in action:
            return self._drawn[action["hash"]]
        return user.look_at(self._message(action))

    def _remember(self, user: User) -> None:
        """A double click presses the view that was on show twice, never the one that follows."""
        for screen in filter(None, [*user.modals, user.home]):
            self._drawn.pop(screen.data["hash"], None)
            self._drawn[screen.data["hash"]] = screen
        for old in list(self._drawn)[:-_VIEWS_REMEMBERED]:
            del self._drawn[old]


def _operate(screen: Screen, action: Json) -> Delivery | Json | None:
    if action["do"] == "submit":
        return screen.submit(wait=False)
    if action["do"] == "close":
        return screen.close(action["everything"])
    ids = action["block_id"], action["action_id"]
    element = next((each for each in screen.elements if each.key[:2] == ids), None)
    if element is None:
        raise LookupError("The app has just changed this screen. Try again.")
    match action["do"]:
        case "press":
            return screen.press(element)
        case "choose":
            return screen.choose(element, action["value"])
        case "tick":
            return screen.tick(element, action["values"])
        case "fill":
            return screen.fill(element, action["text"], enter=action["enter"])
        case "attach":
            screen.attach(element, action["name"], base64.b64decode(action["content"]))
            return None
        case "search":
            return screen.suggestions(element, action["query"])
    raise LookupError(f"Unknown action {action['do']}")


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
    fields = ("id", "name", "kind", "shared")
    return {name: getattr(channel, name) for name in fields} | {"latest": latest}


def _emoji_in(text: str) -> dict[str, str]:
    codes = {f":{in_text or named}:" for in_text, named in _SHORTCODE.findall(text)}
    return {code: picture for code in codes if (picture := Emoji.replace(code)) != code}
