"""Checking an installation, with a remedy for each fault."""

import shutil
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError

from bot import jobs
from bot.config import TrackerSettings
from bot.jobs.wording import activity
from bot.service.health import LEAST_FREE_BYTES
from bot.slack.client import (
    CHANNEL_REMEDIES,
    asking_slack,
    error_name,
    granted_scopes,
    identify,
    load_manifest,
    secret,
    web_client,
)
from bot.trackers import connect
from bot.training.masking import masker_of
from bot.workspace import Workspace
from labeling.errors import InputError
from storage.db import job_queue, maintenance

Finding = tuple[str, str | None]
"""What was checked, and its fault or None."""


def examine(folder: Path) -> Iterator[Finding]:
    try:
        workspace = Workspace(folder)
    except (InputError, OSError) as error:
        yield "Settings and database", str(error)
        return
    yield "Settings", None
    checks = {
        "Maintainers": _maintainers,
        "Database": _database,
        "Disk": _disk,
        "Background work": _jobs,
    }
    for name, check in checks.items():
        yield _finding(name, check, workspace)
    yield from _slack(workspace)
    yield from _learning(workspace)
    if tracker := workspace.config.tracker:
        yield _finding("Issue tracker", _tracker, tracker)


def _finding(name: str, check: Callable[..., object], *arguments: object) -> Finding:
    try:
        check(*arguments)
    except (InputError, OSError) as error:
        return name, str(error)
    return name, None


def _maintainers(workspace: Workspace) -> None:
    if not workspace.config.slack.maintainers:
        raise InputError(
            "there are none, so nobody can review; put member ids under maintainers in [slack] "
            f"(`{workspace.config.slack.command} help` shows yours)"
        )


def _database(workspace: Workspace) -> None:
    path = workspace.db.path
    if damage := maintenance.damage(workspace.db):
        raise InputError(f"{path} is damaged ({damage}); restore it from a backup")
    for private in (path, workspace.state):
        if private.stat().st_mode & 0o077:
            raise InputError(f"others can read users' messages; run `chmod go= {private}`")
    with workspace.db.transaction():
        pass  # fails while another program holds the lock


def _disk(workspace: Workspace) -> None:
    # Erasing writes the database anew.
    needed = LEAST_FREE_BYTES + 2 * workspace.db.path.stat().st_size
    if (free := shutil.disk_usage(workspace.folder).free) < needed:
        raise InputError(f"{free >> 20:,} MB are free; make room for {needed >> 20:,} MB")


def _jobs(workspace: Workspace) -> None:
    records = (job_queue.record_of(workspace.db, job) for job in jobs.BY_NAME)
    if failed := [f"{activity(r.name)} failed ({r.outcome})" for r in records if r.failures]:
        raise InputError(f"{'; '.join(failed)}. Fix the cause, and `autolf serve` tries again")


def _slack(workspace: Workspace) -> Iterator[Finding]:
    slack = workspace.config.slack
    if slack.mode == "socket":
        yield _finding("App token", _app_token, workspace)
    else:
        yield _finding("Signing secret is set", secret, "SLACK_SIGNING_SECRET")
    try:
        client = web_client(workspace.config, secret("SLACK_BOT_TOKEN"))
        identify(client)
    except InputError as error:
        yield "Bot token", str(error)
        return
    yield "Bot token", None
    yield _finding("Permissions in Slack", _scopes, client)
    posted_in = [slack.summary_channel, workspace.config.helpdesk.channel]
    for channel in dict.fromkeys(filter(None, [*workspace.followed_channels, *posted_in])):
        is_read = channel in workspace.followed_channels
        yield _finding(f"Channel {channel}", _channel, client, channel, is_read)


def _app_token(workspace: Workspace) -> None:
    token = secret("SLACK_APP_TOKEN")
    client = web_client(workspace.config, token)
    # It gives an address to connect to. Unused, that takes no events from a running bot.
    with asking_slack(client, "SLACK_APP_TOKEN"):
        client.apps_connections_open(app_token=token)


def _scopes(client: WebClient) -> None:
    # Only uploads need files:read, and their screen says so. Masking works without users:read.
    granted = [*granted_scopes(client), "files:read", "users:read"]
    needed = load_manifest()["oauth_config"]["scopes"]["bot"]
    if missing := [scope for scope in needed if scope not in granted]:
        raise InputError(
            f"the app lacks {', '.join(missing)}; paste what `autolf manifest` prints under "
            "App Manifest in the app's settings, and reinstall the app"
        )


def _channel(client: WebClient, channel: str, is_read: bool) -> None:
    try:
        client.conversations_history(channel=channel, limit=1)
    except SlackApiError as error:
        cause = error_name(error)
        # The bot is in it, then, and posting needs no more.
        if cause != "missing_scope" or is_read:
            raise InputError(CHANNEL_REMEDIES.get(cause, f"Slack answered {cause}")) from None


def _tracker(settings: TrackerSettings) -> None:
    labels = list(dict.fromkeys([*settings.bug_labels, *settings.request_labels]))
    connect(settings.kind, settings.api_root, settings.repository).check_issues(labels)


def _learning(workspace: Workspace) -> Iterator[Finding]:
    files = _finding("Training files", _training_files, workspace)
    encoder = _finding("Language model", lambda: workspace.encoder.encode(["hello"]))
    yield from (
        files,
        encoder,
        _finding("Masking private details", lambda: masker_of(workspace).mask("hello")),
    )
    if not encoder[1]:
        yield _finding("Language model for bug reports", _reports_encoder, workspace)
    if not (files[1] or encoder[1]):
        yield _finding("Suggesting intents", _labeler, workspace)
    if not files[1]:
        yield from findings(workspace.nlu.checks())


def findings(checks: Mapping[str, Callable[[], object]]) -> Iterator[Finding]:
    return (_finding(name, check) for name, check in checks.items())


def _training_files(workspace: Workspace) -> None:
    workspace.check_named_files()
    workspace.nlu.read_project()


def _reports_encoder(workspace: Workspace) -> None:
    from labeling.encoder.english import english_encoder

    english_encoder(workspace.config.encoder).encode(["hello"])


def _labeler(workspace: Workspace) -> None:
    from bot.labeler import fitting

    fitting.rehearse(workspace)
