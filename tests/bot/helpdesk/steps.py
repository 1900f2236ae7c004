"""What askers and the team do at the help desk. Only the jobs that a step needs are run."""

from bot import jobs
from bot.jobs import runner
from bot.sandbox.simulation import after
from bot.slack import outbox

UNKNOWN = "is there a shed for a bicycle"
KNOWN = "can I get a refund"
REPLY = "The bike store is behind the canteen."


def deliver(bot):
    outbox.deliver(bot.workspace, bot.client)


def ask(bot, text, user=None, channel=None, thread_ts=None):
    user = user or bot.slack.member
    sent = user.say(channel or user.dm, text, thread_ts)
    runner.run_now(bot.workspace, jobs.Parse())
    deliver(bot)
    return sent


def press(bot, screen, label):
    screen.press(label)
    deliver(bot)


def follow(bot, screen, label):
    """Press a button in the maintainer's modal, and wait for the next screen."""
    screen.press(label)
    return after(bot.maintainer, screen)


def hand_over(bot, text=UNKNOWN, user=None, channel=None):
    user = user or bot.slack.member
    sent = ask(bot, text, user, channel)
    if (screen := user.wait_message("", channel)).find_all("None of these"):
        press(bot, screen, "None of these")
    press(bot, user.wait_message("Ask the team", channel), "Ask the team")
    return sent


def reply(bot, helper, card, text=REPLY):
    card.press("Reply")
    form = helper.wait_modal("Your reply")
    form.fill("Your reply", text)
    form.submit()
    deliver(bot)


def everything_posted(slack):
    """By the bot, outside the member's own direct messages."""
    channels = [c for c in slack.workspace.channels.values() if c is not slack.member.dm]
    return str([m.as_json() for c in channels for m in c.messages.values() if m.is_from_app])
