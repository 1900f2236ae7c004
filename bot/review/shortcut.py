"""The shortcut that labels one message."""

from bot import jobs
from bot.intake.slack import store_picked
from bot.review.batches import claim
from bot.review.history_listeners import show_decisions
from bot.review.listeners import render
from bot.slack import kit, later
from bot.slack.interaction import Interaction, Reply
from bot.slack.routes import Routes
from bot.slack.widgets import remark, short
from storage.db import history, messages, review_queue, training_data
from storage.db.history import Scope
from storage.db.messages import PickedText, slack_origin

_NOT_LOGGED = (
    "autolf does not log this message, so it cannot be labelled. It logs nothing from bots, from "
    "outside the workspace or without text, and nothing that was erased or forgotten."
)


def register(routes: Routes) -> None:
    routes.shortcut("label_message", label_message)


def label_message(interaction: Interaction) -> Reply:
    db, workspace = interaction.db, interaction.workspace
    channel, message = interaction.body["channel"]["id"], interaction.body["message"]
    origin = slack_origin(channel, message["ts"])
    is_allowed = store_picked(workspace, interaction.identity, channel, message)
    if not is_allowed or (text := messages.picked_text(db, origin)) is None:
        return kit.modal("Label this message", [kit.section(_NOT_LOGGED)])
    if not text.is_open:
        return _settled(interaction, text)
    if review_queue.suggestions(db, [text.text_id]):
        return render(interaction, claim(workspace, interaction.user, origin))
    return later.placeholder(
        "Review",
        lambda view_id: jobs.Suggest(view_id, origin=origin, maintainer=interaction.user).request(
            interaction.db
        ),
    )


def _settled(interaction: Interaction, text: PickedText) -> Reply:
    scope = Scope(subject=text.key)
    if history.standing(interaction.db, scope):
        advice = "This message is decided already. To label it anew, take that decision back first."
        return show_decisions(interaction, scope, above=remark(advice))
    intents = ", ".join(short(e.intent) for e in training_data.with_key(interaction.db, text.key))
    reason = (
        f"This text is in the training data already, under {intents}."
        if intents
        else "autolf could not process this text, and has set it aside."
    )
    return kit.modal("Label this message", [kit.section(reason)])
