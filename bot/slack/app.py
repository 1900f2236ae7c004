"""The Bolt app, the same behind Socket Mode and HTTP, and the check of signed requests."""

import io
import logging
import re
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from slack_bolt import Ack, App, BoltResponse
from slack_bolt.adapter.wsgi import SlackRequestHandler
from slack_bolt.authorization import AuthorizeResult
from slack_sdk import WebClient
from slack_sdk.signature import SignatureVerifier

from bot.slack import events, grid
from bot.slack.client import Identity
from bot.slack.command_name import with_command
from bot.slack.dispatch import Dispatcher
from bot.slack.interaction import Interaction
from bot.slack.routes import Routes
from bot.workspace import Workspace
from bot.wsgi import answer
from storage.db import Database, signatures

_ANY = re.compile("")


def build_app(workspace: Workspace, client: WebClient, identity: Identity, routes: Routes) -> App:
    authorization = AuthorizeResult(
        enterprise_id=None, team_id=identity.team_id, bot_user_id=identity.user_id
    )
    app = App(
        client=client,
        logger=_bolt_logger(),
        authorize=lambda: authorization,
        request_verification_enabled=False,  # `application` does it, before parsing
        listener_executor=ThreadPoolExecutor(16),
    )
    dispatcher = Dispatcher(routes, client)

    @app.use
    def store_before_acking(body: dict[str, Any], next: Callable[[], None]) -> BoltResponse | None:
        # Bolt acks an event before its listener runs. An error here gives a 500, and Slack retries.
        if body.get("event", {}).get("type") in ("message", "app_mention"):
            grid.note_workspace(workspace.db, identity, body)
            events.store(workspace, identity, routes, body["event"])
            return BoltResponse(status=200)
        next()
        return None

    def dispatch(ack: Ack, body: dict[str, Any]) -> None:
        def named_ack(**reply: Any) -> None:
            ack(**with_command(workspace.config.slack.command, reply))

        dispatcher.handle(Interaction(workspace, identity, body), named_ack)

    for listen in (app.command, app.action, app.view, app.view_closed, app.options, app.shortcut):
        listen(_ANY)(dispatch)
    app.event("app_home_opened")(dispatch)
    return app


def _bolt_logger() -> logging.Logger:
    """Bolt's warnings are about how it was built, and its debug lines quote tokens and messages."""
    logger = logging.getLogger("slack_bolt")
    logger.setLevel(logging.ERROR)
    return logger


def application(db: Database, app: App, signing_secret: str) -> WSGIApplication:
    """Bolt's own check comes after it has parsed the body, and lets a fresh replay through."""
    bolt, verifier = SlackRequestHandler(app), SignatureVerifier(signing_secret)

    def guarded(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        body = environ["wsgi.input"].read()
        signature = environ.get("HTTP_X_SLACK_SIGNATURE", "")
        timestamp = environ.get("HTTP_X_SLACK_REQUEST_TIMESTAMP")
        if not _is_signed(verifier, body, timestamp, signature):
            return answer(start_response, "401 Unauthorized", "Not signed by Slack, or too old.")
        if not signatures.claim(db, signature):
            return answer(start_response, "401 Unauthorized", "This request has come before.")
        return bolt(environ | {"wsgi.input": io.BytesIO(body)}, start_response)

    return guarded


def _is_signed(
    verifier: SignatureVerifier, body: bytes, timestamp: str | None, signature: str
) -> bool:
    try:
        return signature.isascii() and verifier.is_valid(body, timestamp, signature)
    except (UnicodeDecodeError, OverflowError):
        return False
