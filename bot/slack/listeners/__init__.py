"""One module a feature, each with a `register(routes)`."""

from bot.slack.listeners import (
    answers,
    drafts,
    help,
    history,
    home,
    models,
    one_text,
    review,
    review_items,
    rules,
    status,
    suspects,
    topics,
    watching,
)
from bot.slack.routes import Routes


def routes() -> Routes:
    table = Routes()
    # In the order of `/autolf help`.
    for feature in (
        review,
        review_items,
        topics,
        suspects,
        history,
        rules,
        one_text,
        answers,
        drafts,
        watching,
        home,
        status,
        models,
        help,
    ):
        feature.register(table)
    return table
