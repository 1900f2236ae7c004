"""The Home tab, its button to have one's messages forgotten, `/autolf report` and `status`."""

from bot.insight import views
from bot.insight.report import read_report
from bot.insight.status import describe
from bot.privacy import telling
from bot.privacy.erasing import after_erasing
from bot.review.listeners import put_aside
from bot.slack.interaction import Interaction, Reply
from bot.slack.kit import Block
from bot.slack.routes import Routes
from storage.db import chat, erasing


def register(routes: Routes) -> None:
    routes.home(opened)
    routes.closed(modal_closed)
    routes.action("forget_me", forget, public=True)
    routes.command("report", show_report, "See how often the bot is right, and what to do next")
    routes.action("report", show_report)
    routes.command("status", show_status, "See what is logged, and what autolf did last")


def opened(interaction: Interaction) -> Reply:
    return _home(interaction) if interaction.body["event"].get("tab") == "home" else None


def modal_closed(interaction: Interaction) -> Reply:
    """Slack does not say that the tab is in sight again, so it is brought up to date now."""
    is_last = interaction.body.get("is_cleared") or not interaction.view_below
    if not (is_last and interaction.is_maintainer):
        return None
    put_aside(interaction)
    return _home(interaction)


def forget(interaction: Interaction) -> Reply:
    with interaction.db.transaction():
        erased = erasing.purge_user(interaction.db, interaction.user)
        after_erasing(interaction.workspace, erased)
    return _home(interaction, telling.to_member(interaction.workspace, erased))


def _home(interaction: Interaction, remark: str = "") -> Block:
    workspace, db = interaction.workspace, interaction.db
    kept = erasing.count_erasable(db, interaction.user)
    public = views.for_everybody(
        workspace.config,
        list(chat.watched_channels(db)),
        kept,
        remark,
        bool(workspace.nlu.tracker_store),
    )
    if not interaction.is_maintainer:
        return views.view(public)
    return views.view(views.for_maintainers(read_report(workspace)), public)


def show_report(interaction: Interaction) -> Reply:
    return views.report_view(read_report(interaction.workspace))


def show_status(interaction: Interaction) -> Reply:
    return describe(interaction.workspace)
