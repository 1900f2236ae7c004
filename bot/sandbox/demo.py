"""The sample helpdesk bot, with a week of traffic, running in the sandbox."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from ruamel.yaml import YAML

from bot.jobs.retrain import train_first_model
from bot.sandbox import Post, Sandbox
from bot.sandbox.hosting import hosted, sandbox_workspace, wait_for_jobs
from bot.sandbox.user import User
from bot.training import read_training
from storage.db import answers, jobs
from storage.formats.rows import read_rows

SAMPLE = Path(__file__).with_name("sample")

_WEEK = 7 * 24 * 3600


@contextmanager
def demo(port: int) -> Iterator[Sandbox]:
    """Everything in it is thrown away at the end."""
    with TemporaryDirectory() as folder, Sandbox(port=port) as slack:
        workspace = sandbox_workspace(Path(folder), slack, SAMPLE / "nlu.yml")
        train_first_model(workspace, read_training(workspace).data.examples)
        with hosted(workspace, slack):
            _send_the_week(slack)
            wait_for_jobs(workspace, ["parse", "label"])
            for job in ("discover", "audit"):
                jobs.request(workspace.db, job)
            wait_for_jobs(workspace, ["discover", "audit"])
            # Only now, so that the week's last questions get no late replies.
            for intent, answer in YAML(typ="safe").load(SAMPLE / "answers.yml").items():
                answers.put(workspace.db, intent, answer, slack.maintainer.id)
            jobs.request(workspace.db, "summary")
            wait_for_jobs(workspace, ["summary"])
            yield slack


def _send_the_week(slack: Sandbox) -> None:
    rows = list(read_rows(SAMPLE / "queries.jsonl"))
    people = _people(slack, {row["user"] for row in rows})
    helpdesk = slack.add_channel("helpdesk")
    monday = time.time() - _WEEK

    def post(number: int, user: User, via: str, text: str, minute: int) -> Post:
        ts = f"{int(monday + 60 * minute)}.{number:06}"
        if via == "dm":
            return Post(user, user.dm, slack.typed(text), ts=ts)
        return Post(user, helpdesk, f"{slack.mention} {slack.typed(text)}", ts=ts)

    slack.say_all(
        post(number, people[row["user"]], row["via"], row["text"], row["minute"])
        for number, row in enumerate(rows)
    )


def _people(slack: Sandbox, roles: set[str]) -> dict[str, User]:
    return {role: slack.add_user(role) for role in sorted(roles)}
