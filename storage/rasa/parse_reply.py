"""What Rasa says about a text, in a reply to `/model/parse` or in a logged event."""

import re
from collections.abc import Mapping
from typing import Any

from labeling.examples import Entity, Prediction

FALLBACK_INTENT = "nlu_fallback"

_PRETRAINED_EXTRACTORS = ("DucklingEntityExtractor", "SpacyEntityExtractor")
_PAYLOAD = re.compile(r"/[^\s{@]+(@[\d.]+)?( ?\{.*\})?|/\w+\([^=()]+=.*\)", re.DOTALL)


def is_payload(text: str) -> bool:
    """Whether the text is a button's command: `/book_room{"size": 4}`, `/SetSlots(city=Rome)`."""
    return _PAYLOAD.fullmatch(text.strip()) is not None


def read_prediction(reply: Mapping[str, Any], model: str) -> Prediction:
    intent = reply.get("intent") or {}
    fallback = intent.get("name") == FALLBACK_INTENT
    if fallback:
        # Its confidence is the configured threshold, and not a score.
        ranking = reply.get("intent_ranking") or []
        intent = next((rank for rank in ranking if rank["name"] != FALLBACK_INTENT), {})
    if not intent.get("name") or _was_not_classified(reply):
        return Prediction(None, 0.0, model, fallback)
    name, confidence = _with_sub_intent(intent["name"], intent.get("confidence") or 0.0, reply)
    return Prediction(name, float(confidence), model, fallback, _entities(reply))


def _was_not_classified(reply: Mapping[str, Any]) -> bool:
    """An NLU-only model takes `/etc/hosts is broken` for the name of an intent."""
    return "text_tokens" not in reply and (reply.get("text") or "").lstrip().startswith("/")


def _with_sub_intent(name: str, confidence: float, reply: Mapping[str, Any]) -> tuple[str, float]:
    selectors = reply.get("response_selector") or {}
    if name not in selectors.get("all_retrieval_intents", ()):
        return name, confidence
    response = (selectors.get(name) or selectors.get("default") or {}).get("response") or {}
    full_name = response.get("intent_response_key") or ""
    # The default selector chooses among the responses of every retrieval intent.
    if not full_name.startswith(f"{name}/"):
        return name, confidence
    return full_name, confidence * response["confidence"]


def _entities(reply: Mapping[str, Any]) -> tuple[Entity, ...]:
    # Pretrained extractors learn nothing from annotations, so their findings must not become any.
    found = (
        Entity(e["start"], e["end"], e["entity"], str(e["value"]), e.get("role"), e.get("group"))
        for e in reply.get("entities") or ()
        if e.get("extractor") not in _PRETRAINED_EXTRACTORS and e.get("start") is not None
    )
    # Two extractors may find the same one.
    return tuple(dict.fromkeys(found))
