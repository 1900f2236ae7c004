"""What a user's event in a tracker store means, given the conversation around it."""

import hashlib
import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from labeling.examples import Prediction
from labeling.text import normalize, well_formed
from storage.formats.slack_markup import plain_text
from storage.rasa.parse_reply import is_payload, read_prediction

Event = Mapping[str, Any]

RELAY_KEY = "autolf"
"""In the metadata of a message that autolf passed on from Slack: that message's origin."""

REQUESTED_SLOT = "requested_slot"
PASSED_OVER = "action_execution_rejected"
FRESH_STARTS = ("session_started", "restart", "reset_slots")

# Rasa's Slack connector appends the channel and the thread, if so configured.
_SLACK_SENDER = re.compile(r"([UW][A-Z0-9]+)(_[A-Z0-9]+(_[\d.]+)?)?")
_QUESTION_MARKS = "?？؟"


@dataclass(frozen=True, slots=True)
class Utterance:
    key: str
    """The same whenever it is read."""
    user: str
    """Slack's id for the user if the message came from there, and otherwise the sender id."""
    text: str
    sent_at: float
    prediction: Prediction
    question: str | None = None
    """What the assistant had just asked."""
    relayed_from: str | None = None


def is_typed(event: Event) -> bool:
    """False for buttons' payloads and for intents that reminders and other programs trigger."""
    text = (event.get("text") or "").strip()
    is_external = (event.get("metadata") or {}).get("is_external")
    return bool(text) and not is_payload(text) and not is_external


def read_utterance(sender: str, event: Event, question: str | None) -> Utterance:
    metadata = event.get("metadata") or {}
    parse_data = event.get("parse_data") or {}
    relayed_from = metadata.get(RELAY_KEY) if isinstance(metadata.get(RELAY_KEY), str) else None
    by_connector = event.get("input_channel") == "slack"
    slack_sender = _SLACK_SENDER.fullmatch(sender) if by_connector or relayed_from else None
    # Rasa repeats an event, with a new time, when it rewinds a conversation.
    identity = [sender, event.get("message_id") or event["timestamp"], event["text"]]
    return Utterance(
        key=hashlib.blake2b(json.dumps(identity).encode(), digest_size=16).hexdigest(),
        user=slack_sender[1] if slack_sender else sender,
        # JSON can spell half a surrogate pair, which no file or database takes.
        text=well_formed(plain_text(event["text"]) if by_connector else event["text"]),
        sent_at=float(event["timestamp"]),
        prediction=read_prediction(parse_data, str(metadata.get("model_id") or "unknown")),
        question=question and well_formed(question),
        relayed_from=relayed_from,
    )


def requested_slot(earlier: Iterable[Event]) -> str | None:
    """The slot that a form was waiting for. `earlier` is newest first."""
    for event in earlier:
        if event["event"] in FRESH_STARTS:
            break
        if event["event"] == "slot" and event["name"] == REQUESTED_SLOT:
            return event.get("value")
    return None


def question_before(earlier: list[Event]) -> str | None:
    """The assistant's last words, if they asked for something. `earlier` is newest first."""
    turn = takewhile(lambda event: event["event"] not in ("user", *FRESH_STARTS), earlier)
    said = next((event for event in turn if event["event"] == "bot" and event.get("text")), None)
    if said is None:
        return None
    has_buttons = (said.get("data") or {}).get("buttons")
    asks = has_buttons or any(mark in said["text"] for mark in _QUESTION_MARKS)
    return said["text"] if asks or requested_slot(earlier) else None


def as_said(event: Event) -> str:
    """The assistant's words, with its buttons: "the second one" may mean one of those."""
    buttons = (event.get("data") or {}).get("buttons") or ()
    titles = " ".join(f"[{button['title']}]" for button in buttons)
    return f"{event.get('text') or ''}\n{titles}".strip()


def is_free_text(event: Event, slot: str, later: Iterable[Event], *, declared: bool) -> bool:
    """Whether the message went into the requested slot as it is.

    `declared`: the domain maps any text to the slot. Even then a form may pass a message over for
    its intent, and custom code may fill other slots with text, so the turn's events decide.
    """
    turn = list(takewhile(lambda following: following["event"] != "user", later))
    text = normalize(event["text"])
    entities = (event.get("parse_data") or {}).get("entities") or ()
    is_entity = any(normalize(str(entity.get("value"))) == text for entity in entities)
    values = [e.get("value") for e in turn if e["event"] == "slot" and e["name"] == slot]
    if not is_entity and any(value in (event["text"], [event["text"]]) for value in values):
        return True
    return declared and not any(following["event"] == PASSED_OVER for following in turn)
