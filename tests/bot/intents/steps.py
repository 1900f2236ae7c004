"""A maintainer's steps on an intent's page."""

from bot.jobs import runner
from bot.slack import outbox
from storage.db import job_queue
from tests.bot.curating import pick, press, submit


def fill_screen(bot, names=("previewchange", "proposesplit")):
    """Run the job behind "One moment", and none of the refits."""
    bot.slack.wait_for(lambda: job_queue.is_requested(bot.db, names))
    runner.run_requested(bot.workspace, "screens")
    outbox.deliver(bot.workspace, bot.client)
    return bot.maintainer.modal


def start(bot, intent, button):
    return press(bot, bot.open(f"/autolf intent {intent}"), button)


def show_changes(bot, form):
    form.submit()
    assert form.errors == {}
    return fill_screen(bot)


def preview_rename(bot, intent, name):
    form = start(bot, intent, "Rename")
    form.fill("Name", name)
    return show_changes(bot, form)


def preview_merge(bot, intent, into):
    form = start(bot, intent, "Merge")
    pick(form, "Merge it into", into)
    return show_changes(bot, form)


def preview_delete(bot, intent):
    start(bot, intent, "Delete")
    return fill_screen(bot)


def propose_split(bot, intent):
    start(bot, intent, "Split")
    return fill_screen(bot)


def preview_split(bot, intent, *names):
    form = propose_split(bot, intent)
    if len(form.find_all("Part 3")):
        press(bot, form, "Propose 2 parts")
        form = fill_screen(bot)
    for number, name in enumerate(names, 1):
        form.fill(f"Part {number}", name)
    return show_changes(bot, form)


def rename(bot, intent, name):
    return submit(bot, preview_rename(bot, intent, name))


def undo_latest(bot):
    return press(bot, bot.open("/autolf intent"), "Undo")
