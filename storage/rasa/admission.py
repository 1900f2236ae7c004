"""Whether an example may join a project's training data, and if not, why."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from labeling.examples import Example
from labeling.text import MAX_TEXT_LENGTH
from storage.rasa.assistant import Assistant
from storage.rasa.markup import annotated, as_written, example_as_written, text_key
from storage.rasa.parse_reply import FALLBACK_INTENT, is_payload


class AdmissionResult(NamedTuple):
    example: Example
    """As written if it is admitted, else as given."""
    reason: str | None
    """Why it is skipped."""


class Admission:
    """Judges examples one after another; an admitted one counts as held from then on."""

    def __init__(
        self, held: Sequence[Example], leaving: Sequence[Example], assistant: Assistant
    ) -> None:
        self._assistant = assistant
        self._intents = {example.intent for example in held}
        self._families = {name.partition("/")[0] for name in self._intents if "/" in name}
        self._leaving = {text_key(example.text): example for example in leaving}
        self._held: dict[str, dict[str, Example]] = {}
        self._admitted: set[str] = set()
        self._refused: set[str] = set()
        gone = set(leaving)
        for example in (example for example in held if example not in gone):
            self._held.setdefault(text_key(example.text), {})[example.intent] = example

    def judge(self, given: Example) -> AdmissionResult:
        key = text_key(given.text)
        example = example_as_written(given)
        moved = self._leaving.get(key)
        if moved and moved.intent != given.intent and not given.entities:
            example = example_as_written(replace(moved, intent=given.intent))
        reason = self._clash(key, example.intent) or self._intent_fault(example.intent)
        reason = text_fault(example) or reason
        if reason:
            if not self.holds(example):
                self._refused.add(key)
            return AdmissionResult(given, reason)
        example = replace(example, read=True)
        self._held[key] = {example.intent: example}
        self._admitted.add(key)
        return AdmissionResult(example, None)

    def holds(self, example: Example) -> bool:
        return example.intent in self._held.get(text_key(example.text), ())

    def stranded(self, leaving: Example) -> bool:
        """Whether it was to move to another intent and cannot."""
        key = text_key(leaving.text)
        return key in self._refused and key not in self._admitted

    def _clash(self, key: str, intent: str) -> str | None:
        twins = self._held.get(key)
        if not twins:
            return None
        twin = twins.get(intent) or next(iter(twins.values()))
        place = "it is already being added" if key in self._admitted else "it is already there"
        form = " with entities annotated" if twin.entities else ""
        if twin.intent == intent:
            return f"{place}{form}"
        return f"{place} under `{twin.intent}`, and one text cannot have two intents"

    def _intent_fault(self, intent: str) -> str | None:
        if intent in self._intents:
            return None
        if intent in self._families:
            return f"`{intent}` is a retrieval intent; give a full name, `{intent}/...`"
        if "/" in intent and intent.partition("/")[0] in self._intents:
            return f"`{intent.partition('/')[0]}` is a plain intent, so it can have no `{intent}`"
        missing = self._assistant.missing_for(intent)
        silence = f"{missing}, so the assistant would fall silent on it" if missing else None
        return name_fault(intent) or silence


def name_fault(intent: str) -> str | None:
    if intent == FALLBACK_INTENT:
        return f"`{intent}` is what Rasa says when it is unsure, and takes no examples"
    parts = intent.split("/")
    if len(parts) > 2 or not all(parts) or intent != as_written(intent):
        return f"Rasa cannot load an intent named {intent!r}"
    return None


def text_fault(example: Example) -> str | None:
    """What is wrong with an `example_as_written`, wherever it is to go."""
    if not example.text:
        return "the text is empty"
    if len(example.text) > MAX_TEXT_LENGTH:
        return f"the text is over the limit of {MAX_TEXT_LENGTH:,} characters"
    if is_payload(example.text):
        return "it names its intent, as a button does, and never reaches the classifier"
    try:
        annotated(example)
    except ValueError as error:
        return str(error)
    return None
