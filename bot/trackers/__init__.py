"""Issues and pull requests on GitHub and GitLab, behind one interface."""

import os
from typing import TYPE_CHECKING, Literal

from bot.trackers.github import GitHub
from bot.trackers.gitlab import GitLab
from bot.trackers.markdown import inert
from bot.trackers.tracker import GitLogin, Issue, Link, Tracker
from labeling.errors import InputError

__all__ = ["GitHub", "GitLab", "GitLogin", "Issue", "Link", "Tracker", "connect", "inert"]

TRACKERS: dict[str, type[Tracker]] = {"github": GitHub, "gitlab": GitLab}
"""By its kind in autolf.toml. A new tracker is a module in this folder and an entry here."""

TOKEN_VARIABLES = {kind: f"{kind.upper()}_TOKEN" for kind in TRACKERS}

if TYPE_CHECKING:
    TrackerKind = str
else:
    TrackerKind = Literal[*TRACKERS]


def connect(kind: str, api_url: str, repository: str) -> Tracker:
    """With the token in GITHUB_TOKEN or the like."""
    variable = TOKEN_VARIABLES[kind]
    if not os.environ.get(variable):
        raise InputError(f"Set {variable} to a token that may write to {repository}.")
    return TRACKERS[kind](api_url, repository, os.environ[variable])
