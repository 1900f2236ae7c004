"""Telling the other workspaces of an Enterprise Grid organisation from outsiders.

A message names only its author's workspace. The envelope of an event can show that this workspace
is one of ours, and that is remembered, since history and shortcuts come without an envelope.
"""

from typing import Any

from bot.slack.client import Identity
from storage.db import Database
from storage.db.facts import Fact

_SIBLINGS = Fact[list[str]]("workspaces:", [])


def is_from_outsider(db: Database, identity: Identity, message: dict[str, Any]) -> bool:
    team = _team_of(message)
    return not identity.is_own(team) and team not in _siblings(db, identity)


def note_workspace(db: Database, identity: Identity, envelope: dict[str, Any]) -> None:
    # An edit has no team at this level. It may be from when its channel still had guests.
    team = _team_of(envelope["event"])
    if identity.enterprise_id is None or team is None or identity.is_own(team):
        return
    if envelope.get("is_ext_shared_channel") is False:
        is_sibling = True
    elif envelope.get("team_id") == team:
        is_sibling = envelope.get("enterprise_id") == identity.enterprise_id
    else:
        return
    if is_sibling != (team in _siblings(db, identity)):
        with db.transaction():
            others = [known for known in _siblings(db, identity) if known != team]
            _SIBLINGS.of(str(identity.enterprise_id)).put(
                db, [*others, team] if is_sibling else others
            )


def _team_of(message: dict[str, Any]) -> str | None:
    return message.get("user_team") or message.get("team")


def _siblings(db: Database, identity: Identity) -> list[str]:
    return _SIBLINGS.of(str(identity.enterprise_id)).get(db)
