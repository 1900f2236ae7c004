"""Screens that wait for a call to Slack."""

from collections.abc import Callable

from slack_sdk import WebClient

from bot.slack import later
from bot.slack.interaction import Errand, Interaction
from bot.slack.kit import Block


def errand(interaction: Interaction, title: str, make: Callable[[WebClient, str], Block]) -> Errand:
    return Errand(
        later.one_moment(title),
        lambda client, view_id: later.fill(interaction.db, view_id, lambda: make(client, view_id)),
    )
