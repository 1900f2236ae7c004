"""A small bot whose traffic has known intents, reviewed without Slack's round trips."""

import time
from dataclasses import replace
from itertools import count

from bot import jobs
from bot.jobs import runner
from bot.review.batches import Sitting, next_batch
from bot.review.saving import save
from storage.db import messages, models
from storage.db.decisions import APPROVE, NO_INTENT
from storage.db.messages import Message
from tests.bot.training.test_retraining import NEW_FORMS, OLD_FORMS, texts

EXAMPLES = {name: some[:2] for name, some in texts(OLD_FORMS).items()}
TRUTH = {text: name for name, some in texts(NEW_FORMS).items() for text in some}
TRUTH |= {f"will it rain in {month}": None for month in ("May", "June", "July", "August")}

_numbers = count()


def log(bot, said, user="UASKER", days_ago=0):
    sent_at = time.time() - days_ago * 86_400
    messages.log_all(
        bot.db, (Message(f"test:{next(_numbers)}", "file", text, sent_at, user) for text in said)
    )
    jobs.Parse().request(bot.db)
    bot.work()


def review(bot, reads, truth=TRUTH):
    """Answer every message rightly, and return the items."""
    read, who = [], bot.maintainer.id
    while batch := next_batch(bot.workspace, who, Sitting(reads - len(read))):
        said = [(item, truth[item.text]) for item in batch.items]
        items = [
            replace(item, action=APPROVE if intent else NO_INTENT, intent=intent, is_checked=True)
            for item, intent in said
        ]
        save(bot.workspace, who, replace(batch, items=items))
        read += items
    return read


def retrain(bot):
    """Deploy the new model, whatever the gate says of so small a bot. No other job runs."""
    outcome = runner.run_now(bot.workspace, jobs.Retrain())
    if offered := models.latest(bot.db, "offered"):
        outcome = runner.run_now(bot.workspace, jobs.Deploy(offered.id))
    return outcome


def busy_bot(make_bot, said=TRUTH):
    # No group is offered, so that every batch may have spot checks.
    bot = make_bot(EXAMPLES)
    log(bot, said)
    bot.db.write("DELETE FROM groups")
    return bot


def checked_bot(make_bot):
    bot = busy_bot(make_bot)
    review(bot, 70)
    return bot
