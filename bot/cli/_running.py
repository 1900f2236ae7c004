"""Running a job from the command line."""

import os

import click

from bot.jobs import Job
from bot.jobs.runner import run_now
from bot.slack.command_name import with_command
from bot.workspace import Workspace
from storage.formats.output import printable


def run_and_print(workspace: Workspace, job: Job) -> None:
    """What the job has for Slack goes out now if there is a token, and otherwise with `serve`."""
    lines = with_command(workspace.config.slack.command, run_now(workspace, job).splitlines())
    click.echo("\n".join(map(printable, lines)))
    if os.environ.get("SLACK_BOT_TOKEN"):
        from bot.slack import outbox
        from bot.slack.client import secret, web_client

        outbox.deliver(workspace, web_client(workspace.config, secret("SLACK_BOT_TOKEN")))
