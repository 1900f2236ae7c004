"""Checks who is asking, runs the listener, and puts its reply where it belongs."""

import logging
import threading
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError
from slack_sdk.webhook import WebhookClient

from bot.slack import acks, kit, names, notices
from bot.slack.client import error_name
from bot.slack.command_name import with_command
from bot.slack.interaction import Errand, Errors, Interaction, Pushed, Reply
from bot.slack.notices import Notice
from bot.slack.repeats import Repeats
from bot.slack.routes import Routes
from labeling.errors import InputError

logger = logging.getLogger(__name__)

REFUSAL = "Only autolf's maintainers can do this."
STALE = "This button is out of date, so nothing was changed."


class Dispatcher:
    def __init__(self, routes: Routes, client: WebClient) -> None:
        self._routes = routes
        self._client = client
        self._repeats = Repeats()
        # One person's presses take effect, and are shown, in their order.
        self._turns: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)

    def handle(self, interaction: Interaction, ack: Callable[..., Any]) -> None:
        """Listeners only read and write the database, so they run before the ack."""
        if interaction.kind == "block_suggestion":
            options = self._listen(interaction)
            ack(**acks.with_options(options if isinstance(options, list) else []))
            return
        with self._turns[interaction.user]:
            reply = self._listen(interaction)
            reply = Notice(reply) if isinstance(reply, str) else reply
            view_id = self._answer(interaction, reply, ack)
        # Only now, since Slack refuses to update a view that it has yet to open.
        if view_id and isinstance(reply, Errand):
            reply.run(self._client, view_id)

    def _answer(
        self, interaction: Interaction, reply: Reply, ack: Callable[..., Any]
    ) -> str | None:
        """Returns the id of the view that shows the reply, if one does."""
        if interaction.kind == "view_submission":
            self._answer_submission(interaction, reply, ack)
            return interaction.body["view"]["id"]
        ack()
        reply = reply.view if isinstance(reply, Errand) else reply
        if isinstance(reply, Notice):
            self._tell(interaction, reply)
        return self._show(interaction, reply) if isinstance(reply, dict | Pushed) else None

    def _answer_submission(
        self, interaction: Interaction, reply: Reply, ack: Callable[..., Any]
    ) -> None:
        if isinstance(reply, dict) and interaction.view_below:
            # First, so that the ack uncovers no screen that is out of date.
            self._show(interaction, reply)
            reply = None
        reply = reply.as_modal() if isinstance(reply, Notice) else reply
        if isinstance(reply, Errors):
            ack(**acks.with_errors(reply.by_block))
        elif isinstance(reply, Errand) and isinstance(reply.view, dict):
            # What fills this view in must not overtake the ack either.
            self._show_after_ack(interaction, reply.view, ack)
        elif not isinstance(reply, dict):
            ack()
        elif acks.fits(acks.with_view(reply)):
            ack(**acks.with_view(reply))
        else:
            self._show_after_ack(interaction, reply, ack)

    def _show_after_ack(
        self, interaction: Interaction, view: kit.Block, ack: Callable[..., Any]
    ) -> None:
        placeholder, submitted = acks.placeholder_for(view), interaction.body["view"]
        ack(**acks.with_view(placeholder))
        acks.replace_placeholder(interaction.db, self._client, placeholder, view, submitted)

    def _listen(self, interaction: Interaction) -> Reply:
        route = self._routes.find(interaction.body)
        if route is None:
            return STALE
        if not (route.is_public or interaction.is_maintainer):
            return REFUSAL
        try:
            if interaction.is_maintainer and interaction.kind != "block_suggestion":
                names.remember(interaction.db, interaction.body)
            return self._repeats.once(interaction, route.listener)
        except InputError as error:
            return str(error)
        except Exception:
            logger.exception("%s failed", route.listener.__name__)
            return notices.WENT_WRONG

    def _show(self, interaction: Interaction, view: kit.Block | Pushed) -> str | None:
        body = interaction.body
        try:
            if isinstance(view, Pushed):
                shown = self._client.views_push(trigger_id=body["trigger_id"], view=view.view)
            elif view["type"] == "home":
                shown = self._client.views_publish(user_id=interaction.user, view=view)
            elif interaction.is_in_modal:
                view_id = interaction.view_below or body["view"]["id"]
                shown = self._client.views_update(view_id=view_id, view=view)
            else:
                shown = self._client.views_open(trigger_id=body["trigger_id"], view=view)
        except (SlackApiError, OSError) as error:
            cause = error_name(error)
            logger.warning("Slack did not show a screen: %s", cause)
            if cause != "not_found" and interaction.kind != "view_closed":  # nobody waits
                text = f"Slack did not show the screen ({cause}). Please try again."
                self._tell_privately(interaction, Notice(text))
            return None
        return shown["view"]["id"]

    def _tell(self, interaction: Interaction, notice: Notice) -> None:
        if interaction.is_in_modal:
            self._show(interaction, notice.as_modal())
        else:
            self._tell_privately(interaction, notice)

    def _tell_privately(self, interaction: Interaction, notice: Notice) -> None:
        if url := interaction.body.get("response_url"):
            private = {"response_type": "ephemeral", "replace_original": False}
            said = with_command(interaction.workspace.config.slack.command, notice.as_arguments())
            with suppress(OSError):
                if WebhookClient(url).send_dict(said | private).status_code == 200:
                    return
        notices.tell(interaction.workspace, notice, to=interaction.user)
