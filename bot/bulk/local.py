"""Labelling a stream of texts in this process."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from labeling.batches import batched
from labeling.intents import Labeler
from labeling.progress import track

COLUMNS = ("text", "intent", "confidence", "status", "votes")


def label_partition(labeler: Labeler, texts: Sequence[str]) -> list[dict[str, Any]]:
    return [
        {
            "text": text,
            "intent": label.intent,
            "confidence": round(label.confidence, 4),
            "status": label.status,
            "votes": list(label.votes),
        }
        for text, label in zip(texts, labeler.label(texts), strict=True)
    ]


def label_stream(labeler: Labeler, texts: Iterable[str]) -> Iterator[dict[str, Any]]:
    for partition in track(batched(texts, 4096), "Labelling"):
        yield from label_partition(labeler, partition)
