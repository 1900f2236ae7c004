"""Steps that the tests of the curating screens share."""

from bot.review.saving import decide
from bot.sandbox.simulation import after
from bot.training.data import read_training
from storage.db import messages
from storage.db.decisions import APPROVE, Decision
from storage.db.messages import Message
from storage.db.values import key_of


def intents_by_text(bot):
    return {e.text: e.intent for e in read_training(bot.workspace).data.examples}


def press(bot, screen, label, nth=0):
    screen.press(screen.find_all(label)[nth])
    return after(bot.maintainer, screen)


def submit(bot, screen):
    screen.submit()
    return after(bot.maintainer, screen)


def pick(screen, menu, name):
    screen.search(menu, name)
    screen.choose(menu, name)


def log(bot, texts, users=("U1",)):
    """Log without Slack and without running a job."""
    first = messages.count(bot.db)
    messages.log_all(
        bot.db,
        (
            Message(f"test:{n}", "dm", text, 100.0 * n, users[n % len(users)])
            for n, text in enumerate(texts, first)
        ),
    )


def approve(bot, intents, maintainer="UMAINTAINER", action=APPROVE):
    """One press, on texts and their intents."""
    wanted = [Decision("query", key_of(t), action, t, intent) for t, intent in intents.items()]
    return decide(bot.db, wanted, maintainer)


def everything_stored(bot):
    tables = bot.db.column("SELECT name FROM sqlite_schema WHERE type = 'table'")
    return repr([tuple(row) for table in tables for row in bot.db.rows(f"SELECT * FROM {table}")])
