"""The button that lays the turns before a message over the screen."""

import logging

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError

from bot.review.context import Context, Turn, context_of
from bot.slack import kit, later
from bot.slack.client import error_name
from bot.slack.interaction import Errand, Interaction, Pushed, Reply
from bot.slack.kit import Block
from bot.slack.routes import Routes
from storage.db import conversations

logger = logging.getLogger(__name__)

_TITLE = "What came before"
_SPEAKERS = {"asker": "The asker", "bot": "A bot", "other": "Somebody else"}
_NOT_SHOWN = "Not shown, because it has no text, may not be logged, or was erased."


def register(routes: Routes) -> None:
    routes.action("review_context", show_context)


def show_context(interaction: Interaction) -> Reply:
    message = conversations.latest_in_one(interaction.db, interaction.value)
    if message is None:
        return Pushed(_modal([kit.section("That message has been erased.")]))

    # Not by a job, since its screen would wait in the database.
    def fetch(client: WebClient, view_id: str) -> None:
        context = context_of(interaction.workspace, interaction.identity, client, message)
        try:
            client.views_update(view_id=view_id, view=context_view(context))
        except (SlackApiError, OSError) as error:
            logger.warning("Slack did not show a screen: %s", error_name(error))

    return Errand(Pushed(later.one_moment(_TITLE)), fetch)


def context_view(context: Context) -> Block:
    *earlier, last = context.turns
    blocks = [block for turn in earlier for block in _turn(turn)]
    blocks = blocks or [kit.section("No earlier message was found.")]
    if context.is_from_log:
        blocks.append(kit.note("The conversation could not be read, so this is from autolf's log."))
    this = [kit.note("The message, when it was last asked"), kit.section(last.text or "")]
    return _modal([*blocks, kit.DIVIDER, *this])


def _turn(turn: Turn) -> list[Block]:
    speaker = _SPEAKERS[turn.speaker]
    if not turn.text:
        return [kit.note(f"{speaker} · {_NOT_SHOWN}")]
    return [kit.note(speaker), kit.section(turn.text)]


def _modal(blocks: list[Block]) -> Block:
    return kit.modal(_TITLE, blocks, close="Back")
