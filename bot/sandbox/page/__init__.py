"""The web page's server side. It acts through the same `User` and `Screen` as the tests do."""

import asyncio
from pathlib import Path
from urllib.parse import urlencode

from aiohttp import web

from bot.sandbox.blockkit.elements import Json
from bot.sandbox.delivery import Delivery
from bot.sandbox.page.state import state_for
from bot.sandbox.refusal import Refusal
from bot.sandbox.screen import Screen
from bot.sandbox.typing_in import as_typed
from bot.sandbox.user import User
from bot.sandbox.workspace import Message, Workspace

_STATIC = Path(__file__).with_name("static")
_VIEWS_REMEMBERED = 200
_POLICY = {"Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'"}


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
        case "search":
            return screen.suggestions(element, action["query"])
    raise LookupError(f"Unknown action {action['do']}")
