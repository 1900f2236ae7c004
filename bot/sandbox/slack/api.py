"""Slack's Web API: checking tokens and scopes, injecting faults, and calling each method."""

import json
from collections.abc import Callable
from dataclasses import dataclass

from aiohttp import web

from bot.sandbox.slack import api_methods
from bot.sandbox.slack.backend import Backend
from bot.sandbox.slack.refusals import Refusal
from bot.sandbox.slack.server import Json
from bot.sandbox.slack.workspace import APP_TOKEN, BOT_ID, BOT_TOKEN, BOT_USER_ID, TEAM_ID


def _auth_test(backend: Backend, arguments: Json) -> Json:
    return {
        "url": f"{backend.workspace.url}/",
        "team": "Sandbox",
        "team_id": TEAM_ID,
        "user": backend.workspace.features["bot_user"]["display_name"],
        "user_id": BOT_USER_ID,
        "bot_id": BOT_ID,
        "is_enterprise_install": False,
    } | ({"enterprise_id": grid} if (grid := backend.workspace.enterprise_id) else {})


def _open_connection(backend: Backend, arguments: Json) -> Json:
    return {"url": backend.transport.new_socket_url()}


@dataclass(frozen=True)
class _Method:
    run: Callable[[Backend, Json], Json]
    required: tuple[str, ...] = ()
    scope: str | None = None
    token: str = BOT_TOKEN


# The scope of a conversations method depends on the channel, so those check their own.
_METHODS = {
    "auth.test": _Method(_auth_test),
    "apps.connections.open": _Method(_open_connection, token=APP_TOKEN),
    "chat.postMessage": _Method(api_methods.post_message, ("channel",), "chat:write"),
    "chat.postEphemeral": _Method(api_methods.post_ephemeral, ("channel", "user"), "chat:write"),
    "chat.update": _Method(api_methods.update_message, ("channel", "ts"), "chat:write"),
    "chat.delete": _Method(api_methods.delete_message, ("channel", "ts"), "chat:write"),
    "chat.getPermalink": _Method(api_methods.get_permalink, ("channel", "message_ts")),
    "views.open": _Method(api_methods.open_modal, ("trigger_id", "view")),
    "views.push": _Method(api_methods.push_view, ("trigger_id", "view")),
    "views.update": _Method(api_methods.update_view, ("view",)),
    "views.publish": _Method(api_methods.publish_home, ("user_id", "view")),
    "conversations.history": _Method(api_methods.history, ("channel",)),
    "conversations.replies": _Method(api_methods.replies, ("channel", "ts")),
    "conversations.info": _Method(api_methods.channel_info, ("channel",)),
    "conversations.open": _Method(api_methods.open_dm, ("users",), "im:write"),
    "users.list": _Method(api_methods.list_users, scope="users:read"),
    "files.getUploadURLExternal": _Method(
        api_methods.start_upload, ("filename", "length"), "files:write"
    ),
    "files.completeUploadExternal": _Method(api_methods.complete_upload, ("files",), "files:write"),
}
_JSON_ARGUMENTS = ("blocks", "view", "files")


@dataclass(frozen=True)
class Call:
    method: str
    arguments: Json


class WebApi:
    def __init__(self, backend: Backend, app: web.Application) -> None:
        self.calls: list[Call] = []
        self._backend = backend
        app.router.add_route("*", "/api/{method}", self._serve)
        api_methods.add_upload_routes(backend, app)

    async def _serve(self, request: web.Request) -> web.Response:
        name, workspace = request.match_info["method"], self._backend.workspace
        is_json = request.content_type == "application/json" and request.can_read_body
        arguments = {**request.query, **await (request.json() if is_json else request.post())}
        token = arguments.pop("token", "")
        token = request.headers.get("Authorization", token).removeprefix("Bearer ")
        with workspace.changing():
            self.calls.append(Call(name, arguments))
            if fault := self._backend.faults.take(name, arguments):
                body = {"ok": False, "error": fault.error}
                return web.json_response(body, status=fault.status, headers=fault.headers)
            try:
                body = {"ok": True, **self._call(name, token, arguments)}
            except Refusal as refusal:
                workspace.record(refusal, name)
                body = {"ok": False, "error": refusal.error, **refusal.fields}
                if refusal.details:
                    messages = [f"[ERROR] {detail}" for detail in refusal.details]
                    body["response_metadata"] = {"messages": messages}
            scopes = {BOT_TOKEN: sorted(workspace.scopes), APP_TOKEN: ["connections:write"]}
            headers = {"x-oauth-scopes": ",".join(scopes[token])} if token in scopes else {}
            return web.json_response(body, headers=headers)

    def _call(self, name: str, token: str, arguments: Json) -> Json:
        method = _METHODS.get(name)
        if method is None:
            raise Refusal("unknown_method")
        if not token:
            raise Refusal("not_authed")
        if token != method.token:
            known = token in (BOT_TOKEN, APP_TOKEN)
            raise Refusal("not_allowed_token_type" if known else "invalid_auth")
        if method.scope:
            self._backend.workspace.need_scope(method.scope)
        if missing := [field for field in method.required if not arguments.get(field)]:
            raise Refusal("invalid_arguments", f"missing required field: {missing[0]}")
        try:
            for field in _JSON_ARGUMENTS:
                if isinstance(arguments.get(field), str):
                    arguments[field] = json.loads(arguments[field])
            return method.run(self._backend, arguments)
        except ValueError as error:
            raise Refusal("invalid_arguments", str(error)) from error
