"""`/autolf status`."""

from bot.slack.interaction import Interaction, Reply
from bot.slack.routes import Routes
from bot.status import describe, read_status


def register(routes: Routes) -> None:
    routes.command("status", show_status, "Counts, the serving model and each job's last run")


def show_status(interaction: Interaction) -> Reply:
    return describe(read_status(interaction.workspace))
