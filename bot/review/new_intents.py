"""Intents that maintainers name in Slack."""

import re

from bot.workspace import Workspace
from labeling.errors import InputError
from storage.db import examples


def add_intent(workspace: Workspace, typed: str, maintainer: str) -> str:
    """Returns the name as stored. One that exists already, in any letter case, is that one."""
    name = "_".join(typed.split())
    known = {intent.casefold(): intent for intent in examples.intents(workspace.db)}
    if existing := known.get(typed.strip().casefold()) or known.get(name.casefold()):
        return existing
    if not re.fullmatch(r"[^\W\d][\w-]*", name):
        raise InputError("Use letters, digits, _ and -, and begin with a letter.")
    examples.add_intent(workspace.db, name, maintainer)
    return name
