"""The real bot, running against the sandbox."""

import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from bot.installation import create_workspace
from bot.jobs import LANE_OF
from bot.sandbox import Sandbox
from bot.service import Secrets, running
from bot.workspace import Workspace
from labeling.errors import InputError
from storage.db import jobs


def sandbox_workspace(
    folder: Path, slack: Sandbox, train: Path | None, /, **settings: Any
) -> Workspace:
    """A workspace whose Slack is this sandbox, with its maintainer as the only one."""
    own = {"api_url": slack.api_url, "maintainers": [slack.maintainer.id]}
    return create_workspace(folder, train, **{**settings, "slack": own | settings.get("slack", {})})


@contextmanager
def hosted(workspace: Workspace, slack: Sandbox) -> Iterator[None]:
    with running(workspace, Secrets(slack.bot_token, slack.app_token)):
        slack.wait_connected()
        yield


def wait_for_jobs(workspace: Workspace, names: Collection[str] = LANE_OF) -> None:
    """Have these jobs' requests run now rather than later, and wait until none is left."""
    db = workspace.db
    while jobs.is_requested(db, names):
        for record in (jobs.record_of(db, name) for name in names):
            if record.failures:
                raise InputError(f"the {record.name} job failed: {record.outcome}")
        jobs.hurry(db, names)
        time.sleep(0.02)
