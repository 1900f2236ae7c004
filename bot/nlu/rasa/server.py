"""A Rasa server's HTTP API."""

import json
from collections.abc import Sequence
from typing import Any

import httpx

from bot.nlu.interface import NLUUnavailable
from bot.nlu.rasa.settings import TOKEN_VARIABLE
from labeling.examples import Prediction
from storage.rasa.parse_reply import FALLBACK_INTENT, read_prediction
from storage.rasa.tracker_events import RELAY_KEY

_TIMEOUT_SECONDS = 15
_REPLY_TIMEOUT_SECONDS = 60

_ADVICE = {
    401: f"it does not accept the token; set {TOKEN_VARIABLE} to its --auth-token",
    404: "start it with --enable-api",
    409: "it has no model loaded",
}


class ServerSilent(NLUUnavailable):
    """No answer came, so what was asked may or may not have happened."""


class ServerRefused(NLUUnavailable):
    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


class _TokenTransport(httpx.HTTPTransport):
    """Rasa takes its token only in the URL. Added this late, it is in no log line or error."""

    def __init__(self, token: str) -> None:
        super().__init__()
        self._token = token

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        url = request.url.copy_add_param("token", self._token) if self._token else request.url
        return super().handle_request(
            httpx.Request(
                request.method,
                url,
                headers=request.headers,
                stream=request.stream,
                extensions=request.extensions,
            )
        )


class RasaServer:
    """Every method raises `NLUUnavailable`."""

    def __init__(self, url: str, token: str = "", timeout: float = _TIMEOUT_SECONDS) -> None:
        self.url = url
        self._client = httpx.Client(base_url=url, transport=_TokenTransport(token), timeout=timeout)

    def model_id(self) -> str | None:
        try:
            return self._call("GET", "/status")["model_id"]
        except ServerRefused as refusal:
            if refusal.status == httpx.codes.CONFLICT:
                return None
            raise
        except (KeyError, TypeError):
            raise NLUUnavailable(f"{self.url} does not answer as Rasa 3 does") from None

    def parse(self, texts: Sequence[str]) -> list[Prediction]:
        model = self.model_id()
        if model is None:
            raise NLUUnavailable(f"Rasa at {self.url}: {_ADVICE[409]}")
        predictions = [self._parse(text, model) for text in texts]
        # Replies do not name their model.
        if self.model_id() != model:
            raise NLUUnavailable(f"Rasa at {self.url} changed its model while parsing")
        return predictions

    def _parse(self, text: str, model: str) -> Prediction:
        try:
            return read_prediction(self._call("POST", "/model/parse", {"text": text}), model)
        except ServerRefused as refusal:
            if refusal.status not in (400, 413, 500):
                raise
        # If the server parses other texts, this one must not hold them up for ever.
        self._call("POST", "/model/parse", {"text": "hello"})
        return Prediction(None, 0.0, model)

    def reply(self, sender: str, text: str, origin: str) -> list[str]:
        """Send a message to the assistant, which acts on it, and return what it says."""
        message = {"sender": sender, "message": text, "metadata": {RELAY_KEY: origin}}
        try:
            replies = self._call("POST", "/webhooks/rest/webhook", message, _REPLY_TIMEOUT_SECONDS)
        except ServerRefused as refusal:
            if refusal.status != httpx.codes.NOT_FOUND:
                raise
            raise NLUUnavailable(f"Rasa at {self.url}: add `rest:` to credentials.yml") from None
        return [said for reply in replies if (said := _as_text(reply))]

    def has_dialogue(self) -> bool:
        """False for an NLU-only model, or none."""
        try:
            self.next_action(FALLBACK_INTENT)
        except ServerRefused as refusal:
            if refusal.status in (409, 500):
                return False
            raise
        return True

    def next_action(self, intent: str) -> str:
        """What the assistant would do first on hearing the intent. Nothing is run."""
        heard = {"intent": {"name": intent, "confidence": 1.0}, "entities": []}
        events = [
            {"event": "action", "name": "action_listen"},
            {"event": "user", "text": f"/{intent}", "parse_data": heard},
        ]
        scores = self._call("POST", "/model/predict", events)["scores"]
        return max(scores, key=lambda scored: scored["score"])["action"]

    def passes(self, stories_yaml: str) -> bool:
        return self._call("POST", "/model/test/stories?e2e=true", stories_yaml)["accuracy"] == 1

    def load(self, path: str, timeout: float) -> None:
        self._call("PUT", "/model", {"model_file": path}, timeout)

    def _call(self, method: str, path: str, body: Any = None, timeout: float | None = None) -> Any:
        content = body if body is None or isinstance(body, str) else json.dumps(body)
        try:
            response = self._client.request(
                method, path, content=content, timeout=timeout or self._client.timeout
            )
        except httpx.HTTPError as error:
            raise ServerSilent(f"Rasa at {self.url} does not answer ({error})") from None
        status = response.status_code
        if not response.is_success:
            advice = _ADVICE.get(status, response.reason_phrase)
            raise ServerRefused(f"Rasa at {self.url} answered {status}: {advice}", status)
        try:
            return response.json() if response.content else None
        except ValueError:
            raise NLUUnavailable(f"{self.url} does not answer as Rasa 3 does") from None


def _as_text(reply: dict[str, Any]) -> str:
    choices = [f"• {button.get('title')}" for button in reply.get("buttons") or ()]
    return "\n".join(filter(None, [reply.get("text"), reply.get("image"), *choices]))
