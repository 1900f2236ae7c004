"""What people say and press in the tests of drafts. The texts are model-written."""

import time

from bot.sandbox.simulation import after
from storage.db import chat, drafts, reports
from storage.db.draft_content import Content, Line

BUG = (
    "Hi, I think I found a bug: the zephyrine export crashes since the last update. "
    "When I click Export, it throws an error and no file is downloaded. "
    "This worked in the previous version, so it looks like a regression."
)
OTHER_BUG = (
    "The password reset page is broken since yesterday. "
    "When I submit my address it throws a 500 error, and the mail never arrives."
)
FILE_IT = "bug_file#0"
REQUESTS = [
    "Please add a dark mode to the portal.",
    "It would be great if the portal had a dark mode.",
]


def say_apart(bot, text, user=None):
    """In a watched channel of its own, so that it opens a dialog."""
    channel = bot.slack.add_channel(f"room-{len(chat.watched_channels(bot.db))}")
    chat.watch(bot.db, channel.id, bot.maintainer.id, since=0)
    return (user or bot.slack.member).say(channel, text)


def report(bot, text=BUG, user=None):
    """The first is in #general."""
    if bot.db.value("SELECT count(*) FROM reports"):
        sent = say_apart(bot, text, user)
    else:
        sent = (user or bot.slack.member).say(bot.slack.general, text)
    bot.work()
    return sent


def press(bot, screen, label, user=None):
    user = user or bot.maintainer
    top = user.modal
    screen.press(label)
    return after(user, top)


def submit(bot, form, user=None):
    form.submit()
    return after(user or bot.maintainer, form)


def field(form, name):
    return next(each for each in form.elements if each.block_id.partition("#")[0] == name)


def open_first(bot, user=None):
    listing = bot.open("/autolf bugs", user)
    return press(bot, listing, listing.find_all("Open")[0], user)


def pick(bot, message, text):
    """Use the shortcut, and wait for a screen with `text`."""
    while bot.maintainer.modal:
        bot.maintainer.modal.close()
    bot.maintainer.shortcut("draft_report", message)
    bot.maintainer.wait_modal()
    return finish(bot, text)


def finish(bot, text="", user=None):
    """Let the job behind a placeholder run, and wait for what it shows."""
    user = user or bot.maintainer
    bot.work()
    while "One moment" in user.modal.text:
        time.sleep(0.01)
        bot.work()
    assert text in user.modal.text
    return user.modal


def open_drafts(bot):
    return drafts.still_open(bot.db, slice(0, 99))


def stored_draft(bot, text, evidence):
    """A bug's draft of one sentence, without the work of finding it."""
    db = bot.db
    place = {"channel": "COLD", "ts": str(time.monotonic_ns()), "sent_at": 0, "logged_at": 0}
    message = db.insert("chat", user="UOLD", text=text, dialog=0, judged=1, **place)
    draft = drafts.create(db, "bug")
    told = reports.add(db, draft.id, message, "bug", 0.7, evidence)
    drafts.write(db, draft.id, Content("bug", (Line("observed", text, told, message),)))
    return drafts.find(db, draft.id)
