"""The Web API client, and who the bot is."""

import os
from dataclasses import dataclass

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError
from slack_sdk.http_retry import ConnectionErrorRetryHandler, RateLimitErrorRetryHandler

from bot.config import Config
from bot.slack.courier import error_name
from labeling.errors import InputError

_WHERE_TO_FIND = {
    "SLACK_BOT_TOKEN": "the xoxb- token under OAuth & Permissions",
    "SLACK_APP_TOKEN": "an xapp- token with connections:write, under Basic Information",
    "SLACK_SIGNING_SECRET": "the signing secret under Basic Information",
}


@dataclass(frozen=True)
class Identity:
    team_id: str
    user_id: str
    url: str
    """The workspace's address, with a final slash."""
    enterprise_id: str | None = None

    def link(self, channel: str, ts: str) -> str:
        """A message's address, without the call to Slack that a screen has no time for."""
        return f"{self.url}archives/{channel}/p{ts.replace('.', '')}"


def secret(name: str) -> str:
    if not (value := os.environ.get(name, "").strip()):
        raise InputError(f"{name} is not set; it is {_WHERE_TO_FIND[name]} in the app's settings")
    if not (value.isascii() and value.isprintable()):
        raise InputError(f"{name} holds a line break or another stray character")
    return value


def web_client(config: Config, token: str) -> WebClient:
    retries = [ConnectionErrorRetryHandler(), RateLimitErrorRetryHandler(max_retry_count=2)]
    return WebClient(token, base_url=config.slack.api_url, retry_handlers=retries)


def identify(client: WebClient) -> Identity:
    try:
        reply = client.auth_test()
    except SlackApiError as error:
        raise InputError(f"Slack refused SLACK_BOT_TOKEN: {error_name(error)}") from None
    except OSError as error:
        raise InputError(f"Slack cannot be reached at {client.base_url}: {error}") from None
    return Identity(reply["team_id"], reply["user_id"], reply["url"], reply.get("enterprise_id"))
