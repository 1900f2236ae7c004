"""`/autolf faq`: the help desk's screen, and the answers to rewrite."""

from bot.answering.views import WITH_RASA
from bot.helpdesk import faq_views as views
from bot.helpdesk import proposal_listeners, upload_listeners
from bot.helpdesk.figures import figures
from bot.slack import kit
from bot.slack.interaction import Interaction, Reply
from bot.slack.kit import Block
from bot.slack.routes import Routes
from storage.db import answers, outcomes, people_replies


def register(routes: Routes) -> None:
    routes.command("faq", show_desk, "Load an FAQ sheet, and see how the help desk is doing")
    routes.action("faq", show_desk)
    routes.action("rewrites", lambda interaction: _rewrites(interaction, interaction.value or 0))
    routes.action("answer_checked", confirm_answer)
    upload_listeners.register(routes)
    proposal_listeners.register(routes)


def show_desk(interaction: Interaction) -> Reply:
    workspace, db = interaction.workspace, interaction.db
    if workspace.nlu.has_own_replies:
        return WITH_RASA
    return views.desk(
        figures(workspace),
        len(answers.by_intent(db)),
        people_replies.count_proposed(db),
        len(outcomes.due_for_rewriting(db, workspace.config.helpdesk.stale_days)),
        list(dict.fromkeys(workspace.config.slack.logged_channels)),
    )


def confirm_answer(interaction: Interaction) -> Reply:
    db, (token, version) = interaction.db, interaction.value
    with db.transaction():
        known = answers.by_intent(db)
        if (intent := kit.name_of(token, known)) and kit.token(known[intent]) == version:
            answers.mark_checked(db, intent)
    return _rewrites(interaction, 0)


def _rewrites(interaction: Interaction, page: int) -> Block:
    db = interaction.db
    due = outcomes.due_for_rewriting(db, interaction.workspace.config.helpdesk.stale_days)
    return views.rewrites(due, answers.titles(db), answers.by_intent(db), page)
