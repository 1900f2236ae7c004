"""The labelled talk behind the shipped feedback model and bug detector.

A line of a file in `data/conversations/` is a conversation, with " | " between its messages. Each
begins with a letter for its author, and then "!" if it tells of a fault, "+" if it asks for an
improvement, or "?" if it tells of what turns out to be no fault.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import yaml

from benchmarks.labelled_talk import read_talks
from labeling.dialogs.cues import FAULT
from labeling.dialogs.messages import Dialog, Message
from labeling.patterns.feedback import Sentences
from labeling.text.cleanup import clean
from storage.formats.chat import messages_of
from storage.formats.rows import read_rows

WRITTEN = Path(__file__).with_name("data")
HELD_OUT = "held_out"
REVIEWS = ("jha", "panichella", "maalej")
REPORTS = ("train_office", "train_products", "train_technical")

_HOW_TO = re.compile(r"(?:how (?:do|can)|where|what|can i|do you|is there|which)(?!.*(?:not|why))")


class Example(NamedTuple):
    """Whether any sentence of the text is each of the feedback model's signs. None: unknown."""

    text: str
    request: bool | None = None
    defect: bool | None = None
    retraction: bool | None = None


@dataclass(frozen=True)
class Labelled:
    dialog: Dialog
    is_bug: bool
    is_request: bool | None = None
    report: int | None = None
    """The position of the message that tells of the fault."""


@dataclass(frozen=True)
class Source:
    name: str
    kind: str
    weight: float
    """Of each example, in the feedback model."""
    examples: list[Example]
    dialogs: list[Labelled] = field(default_factory=list)


def lines_of(path: Path) -> list[str]:
    return [line for line in path.read_text("utf-8").splitlines() if not line.startswith("#")]


def groups(name: str) -> list[tuple[bool, list[str]]]:
    """For each thing, whether it is a request, and the sentences that mean it."""
    lines = lines_of(WRITTEN / f"groups/{name}.txt")
    return [(line[0] == "+", line[2:].split(" | ")) for line in lines]


def conversations(name: str) -> Source:
    source = Source(name, "conversations", 4, [])
    for line in lines_of(WRITTEN / f"conversations/{name}.txt"):
        heads, texts = zip(*(message.split(" ", 1) for message in line.split(" | ")), strict=True)
        before = ""
        for head, text in zip(heads, texts, strict=True):
            # A reply may repeat the fault or the wish, or be the one that takes it back.
            request = "+" in head or (None if "+" in before else False)
            defect = "!" in head or (None if {*"!?"} & {*before, *head} else False)
            source.examples.append(Example(text, request, defect, None if "?" in before else False))
            before += head
        if "?" in heads[0] and texts[1:]:
            source.examples.append(Example("\n".join(texts[1:]), retraction=True))
        dialog = [Message(head[0], text) for head, text in zip(heads, texts, strict=True)]
        report = next((at for at, head in enumerate(heads) if "!" in head), None)
        source.dialogs.append(Labelled(dialog, "!" in before, "+" in before, report))
    return source


def reports(name: str) -> Source:
    """Bug conversations with labelled sentences. What someone expected is no request."""
    source = Source(name, "reports", 2, [])
    for talk in read_talks(name):
        for message, sentences in zip(talk.dialog, talk.labelled, strict=True):
            opens = message is talk.dialog[talk.start]
            tells = opens and any(role == "observed" for _, role in sentences)
            before = message in talk.dialog[: talk.start]
            source.examples.append(
                Example(message.text, False, tells or (False if before else None), False)
            )
        source.dialogs.append(Labelled(talk.dialog, True, False, talk.start))
    return source


def reviews(chat: Path, name: str) -> Source:
    # Maalej's labels are the noisiest, and leave many plain wishes unmarked.
    is_noisy = name == "maalej"
    source = Source(name, "reviews", 0.5 if is_noisy else 1, [])
    for row in read_rows(chat / f"feedback/{name}.jsonl"):
        is_bug, is_request = row.flag("is_bug"), None if is_noisy else row.flag("is_request")
        source.examples.append(Example(row.text(), is_request, is_bug))
        source.dialogs.append(Labelled([Message("a", row.text())], is_bug, is_request))
    return source


def evernote(chat: Path) -> Source:
    """For scoring only. The split that `benchmarks.patterns` tests on is left alone."""
    rows = (row for row in read_rows(chat / "evernote/reviews.jsonl") if row["split"] == "train")
    dialogs = [
        Labelled([Message("a", row.text())], row.flag("defect"), row.flag("improvement"))
        for row in rows
    ]
    return Source("evernote", "reviews", 0, [], dialogs)


def projects(chat: Path) -> Iterator[Source]:
    """BugListener's. Its messages, but for those worded like a wish, show what is no request."""
    rows = list(read_rows(chat / "buglistener/dialogs.jsonl"))
    for name in sorted({row["project"] for row in rows}):
        dialogs = [Labelled(messages_of(r), r.flag("is_bug")) for r in rows if r["project"] == name]
        texts = [message.text for each in dialogs for message in each.dialog]
        said = Sentences(texts)
        wishful = said.highest(said.fired["request"].any(axis=1))
        examples = [Example(t, False) for t, wish in zip(texts, wishful, strict=True) if not wish]
        yield Source(name, "projects", 1, examples, dialogs)


def sentences(data: Path) -> Iterator[Source]:
    """Texts that stand in no dialog."""
    blocks = _yaml("feedback").items()
    listed = [Example(s, k == "request", k == "defect") for k, b in blocks for s in b.splitlines()]
    listed += [Example(s, asks, not asks) for asks, same in groups("tuning") for s in same]
    yield Source("listed", "sentences", 2.5, listed)

    frames, rng = _yaml("feedback_frames"), Random(0)
    framed = [
        Example(frame.format(thing=thing, act=act), asks, False if asks else None)
        for asks in (True, False)
        for frame in frames["request" if asks else "other"]
        for thing, act in zip(*(rng.sample(frames[k], 8) for k in ("thing", "act")), strict=True)
    ]
    yield Source("frames", "sentences", 1, framed)

    def queries(name: str, size: int) -> list[str]:
        return rng.sample([r.text() for r in read_rows(data / f"intents/{name}/train.jsonl")], size)

    asked = [(t, not FAULT.search(clean(t))) for t in queries("clinc150", 1500)]
    asked += [(t, bool(_HOW_TO.match(clean(t)))) for t in queries("banking77", 1000)]
    yield Source(
        "queries", "sentences", 0.5, [Example(t, False, False if ok else None) for t, ok in asked]
    )


def training_sources(data: Path) -> list[Source]:
    names = sorted(path.stem for path in (WRITTEN / "conversations").iterdir())
    return [
        *(conversations(name) for name in names if name != HELD_OUT),
        *map(reports, REPORTS),
        *(reviews(data / "chat", name) for name in REVIEWS),
        *projects(data / "chat"),
        *sentences(data),
    ]


def _yaml(name: str) -> Any:
    return yaml.safe_load((WRITTEN / f"{name}.yml").read_bytes())
