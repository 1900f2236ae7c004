"""The sample helpdesk bot, with a week of traffic, running in the sandbox."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from bot import jobs
from bot.sandbox import Post, Sandbox
from bot.sandbox.github import FakeGitHub
from bot.sandbox.hosting import hosted, sandbox_workspace, wait_for_jobs
from bot.sandbox.slack.user import User
from bot.slack.client import web_client
from bot.training.data import read_training
from bot.training.retrain import train_first_model
from bot.workspace import Workspace
from storage.db import answers, chat
from storage.formats.row import Row
from storage.formats.rows import read_rows

SAMPLE = Path(__file__).with_name("sample")

TEAM_CHANNEL = "support-team"

_GUIDE = f"""*The help desk in two minutes.* Change who you are at the top left.
1. Download `faq.csv` below. Type `/autolf faq`, press *Load a sheet*, and publish it.
2. As *member*, open *autolf* under Apps and ask: Where can I have lunch?
3. Then ask: Where can I park my bike? Press *None of these* if it shows, then *Ask the team*.
4. As *maintainer*, press *Reply* in #{TEAM_CHANNEL}, send it, and *Make it an answer*.
5. As *newcomer*, ask *autolf* the same question.

After that, `/autolf review` as *maintainer* shows what a week of questions can teach the bot.
For a bug report, tell of a fault in #portal, and then type `/autolf bugs`."""
_TRAFFIC = ("queries.jsonl", "talk.jsonl")
_WEEK = 7 * 24 * 3600


@contextmanager
def demo(port: int) -> Iterator[Sandbox]:
    """Everything in it is thrown away at the end."""
    with TemporaryDirectory() as folder, Sandbox(port=port) as slack, FakeGitHub() as hub:
        os.environ["GITHUB_TOKEN"] = hub.token  # for the workers
        tracker = {"repository": hub.repository, "api_url": hub.api_url}
        start = slack.add_channel("start-here")
        team = slack.add_channel(TEAM_CHANNEL)
        slack.add_user("newcomer")
        workspace = sandbox_workspace(
            Path(folder),
            slack,
            SAMPLE / "nlu.yml",
            tracker=tracker,
            helpdesk={"channel": team.id},
            reports={"quiet_minutes": 0},
        )
        train_first_model(workspace, read_training(workspace).data.examples)
        with hosted(workspace, slack):
            queries, talk = (list(read_rows(SAMPLE / name)) for name in _TRAFFIC)
            people = {
                role: slack.add_user(role) for role in sorted({r["user"] for r in queries + talk})
            }
            _send_queries(slack, people, queries)
            # So that each conversation is read whole, as after a quiet spell.
            with workspace.lock(jobs.Reports.lane):
                _send_talk(workspace, slack, people, talk)
            wait_for_jobs(workspace, ["parse", "label", "reports"])
            for job in (jobs.Discover(), jobs.Audit()):
                job.request(workspace.db)
            wait_for_jobs(workspace, ["discover", "audit"])
            # Only now, so that the week's last questions get no late replies.
            for intent, answer in yaml.safe_load((SAMPLE / "answers.yml").read_bytes()).items():
                answers.put(workspace.db, intent, answer, slack.maintainer.id)
            jobs.Summary().request(workspace.db)
            wait_for_jobs(workspace, ["summary"])
            web_client(workspace.config, slack.bot_token).files_upload_v2(
                channel=start.id,
                file=SAMPLE / "faq.csv",
                filename="faq.csv",
                initial_comment=_GUIDE,
            )
            yield slack


def _send_queries(slack: Sandbox, people: dict[str, User], rows: list[Row]) -> None:
    helpdesk, timestamps = slack.add_channel("helpdesk"), _timestamps(rows)

    def post(row: Row, ts: str) -> Post:
        user, text = people[row["user"]], slack.typed(row["text"])
        if row["via"] == "dm":
            return Post(user, user.dm, text, ts=ts)
        return Post(user, helpdesk, f"{slack.mention} {text}", ts=ts)

    slack.say_all(map(post, rows, timestamps))


def _send_talk(
    workspace: Workspace, slack: Sandbox, people: dict[str, User], rows: list[Row]
) -> None:
    portal = slack.add_channel("portal")
    chat.watch(workspace.db, portal.id, slack.maintainer.id, since=0)
    ts_of = dict(zip((row["id"] for row in rows), _timestamps(rows), strict=True))
    for row in rows:
        text = slack.typed(row["text"])
        people[row["user"]].say(portal, text, ts_of.get(row["thread"]), ts_of[row["id"]])


def _timestamps(rows: list[Row]) -> list[str]:
    start = time.time() - _WEEK
    return [f"{int(start + 60 * row['minute'])}.{number:06}" for number, row in enumerate(rows)]
