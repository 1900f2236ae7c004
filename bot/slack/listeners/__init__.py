"""One module a feature, each with a `register(routes)`."""

from bot.slack.listeners import help, models, review, review_items, status
from bot.slack.routes import Routes


def routes() -> Routes:
    table = Routes()
    # In the order of `/autolf help`.
    for feature in (review, review_items, status, models, help):
        feature.register(table)
    return table
