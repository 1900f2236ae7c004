"""The registry of features: each has a `register(routes)` that adds its listeners."""

from bot.answering import listeners as answering
from bot.answering import manners
from bot.curation import audit_listeners, topic_listeners
from bot.helpdesk import faq_listeners, handover_listeners
from bot.insight import listeners as insight
from bot.intake import slack as intake
from bot.intents import change_listeners
from bot.intents import listeners as intents
from bot.labeler import listeners as labeler
from bot.privacy import erasing
from bot.reports import listeners as reports
from bot.reports import watching
from bot.review import (
    choice_listeners,
    context_listeners,
    earlier_examples,
    history_listeners,
    opinion_listeners,
    shortcut,
)
from bot.review import listeners as review
from bot.search import listeners as search
from bot.slack import help
from bot.slack.routes import Routes
from bot.training import listeners as training


def routes() -> Routes:
    table = Routes()
    # In the order of `/autolf help`.
    for feature in (
        intake,
        erasing,
        review,
        choice_listeners,
        context_listeners,
        opinion_listeners,
        shortcut,
        search,
        topic_listeners,
        intents,
        change_listeners,
        audit_listeners,
        history_listeners,
        earlier_examples,
        labeler,
        answering,
        manners,
        faq_listeners,
        handover_listeners,
        reports,
        watching,
        insight,
        training,
        help,
    ):
        feature.register(table)
    return table
