"""The Web API client, who the bot is, and the app's manifest."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml
from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError
from slack_sdk.http_retry import ConnectionErrorRetryHandler, RateLimitErrorRetryHandler
from slack_sdk.web import SlackResponse

from bot.config import COMMAND, Config
from bot.slack.command_name import with_command
from labeling.errors import InputError

_WHERE_TO_FIND = {
    "SLACK_BOT_TOKEN": "the xoxb- token under OAuth & Permissions",
    "SLACK_APP_TOKEN": "an xapp- token with connections:write, under Basic Information",
    "SLACK_SIGNING_SECRET": "the signing secret under Basic Information",
}

CHANNEL_REMEDIES = {
    "not_in_channel": (
        "the bot is not in this channel; type `/invite @autolf` there, with your bot's name"
    ),
    "channel_not_found": "check its id (channel details > About); if private, invite the bot",
    "missing_scope": "the app needs channels:history, or for a private channel groups:history "
    "and the event message.groups; add them and reinstall it",
}


@dataclass(frozen=True)
class Identity:
    team_id: str
    user_id: str
    url: str
    """The workspace's address, with a final slash."""
    enterprise_id: str | None = None

    def is_own(self, team: str | None) -> bool:
        """Slack names a person's workspace or, on Enterprise Grid, their organisation."""
        return team in (None, self.team_id, self.enterprise_id)

    def link(self, channel: str, ts: str) -> str:
        """A message's address, without the call to Slack that a screen has no time for."""
        return f"{self.url}archives/{channel}/p{ts.replace('.', '')}"


def secret(name: str) -> str:
    if not (value := os.environ.get(name, "").strip()):
        raise InputError(f"{name} is not set; it is {_WHERE_TO_FIND[name]} in the app's settings")
    if not (value.isascii() and value.isprintable()):
        raise InputError(f"{name} holds a line break or another stray character")
    return value


class _Client(WebClient):
    command = COMMAND

    def api_call(self, api_method: str, **request: Any) -> SlackResponse:
        for part in request.keys() & {"json", "params"}:
            request[part] = with_command(self.command, request[part])
        return super().api_call(api_method, **request)


def web_client(config: Config, token: str) -> WebClient:
    retries = [ConnectionErrorRetryHandler(), RateLimitErrorRetryHandler(max_retry_count=2)]
    client = _Client(token, base_url=config.slack.api_url, retry_handlers=retries)
    client.command = config.slack.command
    return client


def identify(client: WebClient) -> Identity:
    with asking_slack(client, "SLACK_BOT_TOKEN"):
        reply = client.auth_test()
    if not reply.get("bot_id"):
        raise _refused("SLACK_BOT_TOKEN", "not a bot's token")
    return Identity(reply["team_id"], reply["user_id"], reply["url"], reply.get("enterprise_id"))


def granted_scopes(client: WebClient) -> list[str]:
    with asking_slack(client, "SLACK_BOT_TOKEN"):
        headers = {name.lower(): value for name, value in client.auth_test().headers.items()}
    return headers.get("x-oauth-scopes", "").replace(",", " ").split()


@contextmanager
def asking_slack(client: WebClient, token_name: str) -> Iterator[None]:
    """Around the first use of a token, to say what is wrong with it."""
    try:
        yield
    except SlackApiError as error:
        if error.response.status_code == 200:
            raise _refused(token_name, error_name(error)) from None
        status = error.response.status_code
        raise InputError(f"{client.base_url} answered {status}; try again later") from None
    except OSError as error:
        raise InputError(
            f"Slack cannot be reached at {client.base_url} ({error}); "
            "check the network and HTTPS_PROXY"
        ) from None


def _refused(name: str, cause: str) -> InputError:
    return InputError(
        f"Slack refused {name} ({cause}); set it to {_WHERE_TO_FIND[name]} in the app's settings"
    )


def error_name(error: Exception) -> str:
    """Slack's word for what went wrong. The error's own message would quote the request."""
    if isinstance(error, SlackApiError):
        data = getattr(error.response, "data", None)
        return str(data.get("error")) if isinstance(data, dict) else "an unreadable answer"
    return str(error)


def load_manifest() -> dict[str, Any]:
    """The wheel carries the file inside this package; a checkout has it at its root."""
    packaged = Path(__file__).with_name("manifest.yml")
    path = packaged if packaged.exists() else packaged.parents[2] / "manifest.yml"
    return yaml.safe_load(path.read_bytes())
