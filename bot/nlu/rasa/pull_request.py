"""Proposing new training data, for the project's own pipeline to deploy."""

from collections.abc import Callable
from pathlib import Path

from bot.nlu.rasa.settings import RasaSettings
from bot.nlu.rasa.upstream import BRANCH, Upstream, forge_of
from bot.trackers import inert

_TITLE = "Update the NLU examples from reviewed messages"


def propose(
    upstream: Upstream, settings: RasaSettings, change: Callable[[Path], None], report: str
) -> str:
    """Returns what was done."""
    forge = forge_of(settings)
    if not upstream.push(change, f"{_TITLE}\n\n{report}"):
        return "The remote has just these examples, so there is no pull request."
    link = forge.open_pull_request(BRANCH, upstream.base_branch(), _TITLE, inert(report))
    return f"{'Opened' if link.created else 'Updated'} the pull request {link.url}"
