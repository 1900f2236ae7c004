"""Issues and pull requests on GitHub and GitLab, behind one interface."""

import os

from bot.trackers.github import GitHub
from bot.trackers.gitlab import GitLab
from bot.trackers.markdown import inert
from bot.trackers.tracker import GitLogin, Link, Tracker
from labeling.errors import InputError

__all__ = ["GitHub", "GitLab", "GitLogin", "Link", "Tracker", "connect", "inert"]


def connect(kind: str, api_url: str, repository: str) -> Tracker:
    """With the token in GITHUB_TOKEN or GITLAB_TOKEN."""
    variable = f"{kind.upper()}_TOKEN"
    if not os.environ.get(variable):
        raise InputError(f"Set {variable} to a token that may write to {repository}.")
    return (GitHub if kind == "github" else GitLab)(api_url, repository, os.environ[variable])
