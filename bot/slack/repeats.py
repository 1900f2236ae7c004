"""Recognising a second press of the same button, so that it shows the first one's result.

A result may quote logged texts. It is held in memory alone, briefly, and not past an erasure.
"""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from bot.slack.interaction import Errors, Interaction, Pushed, Reply
from storage.db import maintenance
from storage.db.job_queue import last_finished_at
from storage.db.sweeping import count_of_erased_rows

_SECONDS_KEPT = 600


@dataclass(frozen=True)
class _Result:
    press: list[Any]
    reply: Reply
    at: float
    erasures: int


class Repeats:
    """Only a person's latest press counts: after any other, the same button is meant anew."""

    def __init__(self) -> None:
        self._latest: dict[str, _Result] = {}
        self._lock = threading.Lock()

    def once(self, interaction: Interaction, listener: Callable[[Interaction], Reply]) -> Reply:
        if interaction.kind in ("block_suggestion", "event_callback"):
            return listener(interaction)
        db, press, first = interaction.db, _press(interaction), self._take(interaction)
        if first and first.press == press:
            self._keep(interaction, first)
            return None if isinstance(first.reply, Pushed) else first.reply
        writes = maintenance.own_writes(db)
        reply = listener(interaction)
        # A press that changed nothing can simply run again.
        has_effect = maintenance.own_writes(db) > writes or isinstance(reply, Pushed)
        if press and has_effect and _stays_in_place(interaction, reply):
            self._keep(
                interaction, _Result(press, reply, time.monotonic(), count_of_erased_rows(db))
            )
        return reply

    def _take(self, interaction: Interaction) -> _Result | None:
        erasures, oldest = count_of_erased_rows(interaction.db), time.monotonic() - _SECONDS_KEPT
        with self._lock:
            self._latest = {
                user: result
                for user, result in self._latest.items()
                if result.erasures == erasures and result.at > oldest
            }
            return self._latest.pop(interaction.user, None)

    def _keep(self, interaction: Interaction, result: _Result) -> None:
        with self._lock:
            self._latest[interaction.user] = result


def _press(interaction: Interaction) -> list[Any] | None:
    """What was pressed, on which state of which screen. None for a command, or a closing."""
    body = interaction.body
    view = body.get("view", {})
    if interaction.kind == "view_submission":
        return [view.get("id"), view.get("hash"), view.get("callback_id"), view.get("state")]
    if interaction.kind != "block_actions":
        return None
    action = {name: part for name, part in body["actions"][0].items() if name != "action_ts"}
    # A button outside a modal stays for days. Once a job has run, pressing it asks anew.
    since = None if interaction.is_in_modal else last_finished_at(interaction.db)
    return [body.get("container"), view.get("hash"), action, since]


def _stays_in_place(interaction: Interaction, reply: Reply) -> bool:
    """A modal that a press opened is no result to show again: it may be closed by now."""
    opens_a_modal = isinstance(reply, dict) and reply["type"] == "modal"
    return not isinstance(reply, Errors) and (interaction.is_in_modal or not opens_a_modal)
