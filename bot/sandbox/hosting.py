"""The real bot, running against the sandbox."""

import os
import subprocess
import sys
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.request import getproxies, proxy_bypass

from bot import jobs
from bot.jobs.wording import activity
from bot.sandbox import Sandbox
from bot.service.installation import create_workspace
from bot.service.serve import Secrets, running
from bot.workspace import Workspace
from labeling.errors import InputError
from storage.db import job_queue


def sandbox_workspace(
    folder: Path, slack: Sandbox, train: Path | None, /, **settings: Any
) -> Workspace:
    """A workspace whose Slack is this sandbox, with its maintainer as the only one."""
    own = {"api_url": slack.api_url, "maintainers": [slack.maintainer.id]}
    settings.setdefault("health", {"listen": ""})
    return create_workspace(folder, train, **{**settings, "slack": own | settings.get("slack", {})})


@contextmanager
def hosted(workspace: Workspace, slack: Sandbox) -> Iterator[None]:
    os.environ.setdefault("AUTOLF_LOG", "warning")  # the workers share this terminal
    _bypass_any_proxy()
    with running(workspace, Secrets(slack.bot_token, slack.app_token)):
        slack.wait_connected()
        yield


def _bypass_any_proxy() -> None:
    """A company's proxy cannot reach this machine's loopback, and would see the messages."""
    if not proxy_bypass("127.0.0.1"):
        os.environ["no_proxy"] = ",".join(filter(None, [getproxies().get("no"), "127.0.0.1"]))


def secrets_of(slack: Sandbox) -> dict[str, str]:
    return {
        "SLACK_BOT_TOKEN": slack.bot_token,
        "SLACK_APP_TOKEN": slack.app_token,
        "SLACK_SIGNING_SECRET": slack.signing_secret,
    }


@contextmanager
def serve_process(
    workspace: Workspace, slack: Sandbox, **options: Any
) -> Iterator[subprocess.Popen[bytes]]:
    """`autolf serve` itself, perhaps not yet connected. `options` are for `Popen`."""
    command = [sys.executable, "-m", "bot", "serve"]
    with subprocess.Popen(
        command, cwd=workspace.folder, env=os.environ | secrets_of(slack), **options
    ) as process:
        try:
            yield process
        finally:
            process.terminate()


def wait_for_jobs(workspace: Workspace, names: Collection[str] = jobs.BY_NAME) -> None:
    """Have these jobs' requests run now rather than later, and wait until none is left."""
    db = workspace.db
    while job_queue.is_requested(db, names):
        for record in (job_queue.record_of(db, name) for name in names):
            if record.failures:
                raise InputError(f"autolf failed at {activity(record.name)}: {record.outcome}")
        job_queue.hurry(db, names)
        time.sleep(0.02)
