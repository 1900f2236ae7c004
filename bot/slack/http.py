"""Taking Slack's requests over HTTP: only signed ones, and each once."""

import io
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from slack_bolt import App
from slack_bolt.adapter.wsgi import SlackRequestHandler
from slack_sdk.signature import SignatureVerifier

from bot.wsgi import answer
from storage.db import Database, signatures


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
