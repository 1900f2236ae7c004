"""What the commands share that work in the bot's folder."""

import os

import click

from bot import jobs
from bot.jobs.runner import is_busy, run_now
from bot.jobs.wording import yet_to_read
from bot.nlu.interface import NLUUnavailable
from bot.slack import command_name
from bot.workspace import Workspace
from storage.db import predictions
from storage.formats.output import printable


def say(workspace: Workspace, text: str) -> None:
    """Print a text that may name the slash command, or quote a member."""
    for line in command_name.in_text(workspace.config.slack.command, text).splitlines():
        click.echo(printable(line))


def run_and_print(workspace: Workspace, job: jobs.Job) -> None:
    """What the job has for Slack goes out now if there is a token, and otherwise with `serve`."""
    say(workspace, run_now(workspace, job))
    if os.environ.get("SLACK_BOT_TOKEN"):
        from bot.slack import outbox
        from bot.slack.client import secret, web_client

        outbox.deliver(workspace, web_client(workspace.config, secret("SLACK_BOT_TOKEN")))


def catch_up(workspace: Workspace) -> None:
    """Have the NLU parse what was imported, unless it cannot or `serve` is at it."""
    db = workspace.db
    try:
        if predictions.unparsed(db, 1):
            run_now(workspace, jobs.Parse())
        if predictions.has_backlog(db) and not is_busy(workspace, jobs.Backlog.lane):
            run_now(workspace, jobs.Backlog())
    except NLUUnavailable as error:
        click.echo(f"The assistant did not answer: {error}", err=True)
    if left := predictions.count_unparsed(db):
        click.echo(yet_to_read(left), err=True)
