"""Maintainers' names, for text that is also read outside Slack, where a mention shows as an id."""

from typing import Any

from storage.db import Database
from storage.db.facts import Fact

NAME = Fact[str | None]("name_of_", None)


def remember(db: Database, body: dict[str, Any]) -> None:
    """A press or a submitted form names its sender, so this needs no scope to look people up."""
    user = body.get("user", {})
    name = user.get("username") or user.get("name")
    if name and NAME.of(user["id"]).get(db) != name:
        NAME.of(user["id"]).put(db, name)
