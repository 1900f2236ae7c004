"""Issues and pull requests on GitHub and GitLab, behind one interface."""

from bot.trackers.github import GitHub
from bot.trackers.gitlab import GitLab
from bot.trackers.markdown import inert
from bot.trackers.tracker import Link, Tracker

__all__ = ["GitHub", "GitLab", "Link", "Tracker", "inert"]
