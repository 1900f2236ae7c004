"""Drafts from two years of a real help channel, and what a team's decisions teach."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import click
import numpy as np

from benchmarks.command_line import data_argument
from benchmarks.feedback_sources import WRITTEN, lines_of
from labeling.dialogs.decisions import Decisions
from labeling.dialogs.detect import Detector
from labeling.dialogs.findings import UNASKED, Finding
from labeling.dialogs.messages import Dialog, Message, split_dialogs
from labeling.dialogs.untangle.model import Untangler
from labeling.encoder import load_encoder
from storage.formats.chat import read_logs
from storage.formats.rows import read_rows
from storage.formats.slack_markup import plain_text

_DECISIONS = 20
_TOPICS = {"syncing": r"sync", "updates": r"updat", "notes": r"\bnotes?\b"}

Drafts = Sequence[tuple[int, Finding]]
"""In order of arrival, each after the number of its message."""


def untangled(path: Path) -> list[tuple[list[int], Dialog]]:
    ((_, written),) = read_logs(path)
    names = {message.author: message.author for message in written}
    messages = [replace(m, text=plain_text(m.text, names=names, keep_code=True)) for m in written]
    return split_dialogs(messages, Untangler.load().parents(messages))


def learning(name: str, drafts: Drafts, is_filed: Callable[[int], bool]) -> None:
    """The team decides on the first drafts. Which of the later ones does it still get?"""
    first, later = drafts[:_DECISIONS], drafts[_DECISIONS:]
    filed, dismissed = ([f.sentence for at, f in first if is_filed(at) == k] for k in (True, False))
    weighed = Decisions(filed, dismissed).reweigh([f for _, f in later], load_encoder())
    shown = np.array([finding.probability >= UNASKED for finding in weighed])
    wanted = np.array([is_filed(at) for at, _ in later])
    print(
        f"{name}: {len(dismissed)} of {len(first)} dismissed; then {shown[~wanted].sum()} of "
        f"{(~wanted).sum()} unwanted and {shown[wanted].sum()} of {wanted.sum()} wanted are shown"
    )


def channel(dialogs: Sequence[tuple[list[int], Dialog]], show: bool) -> None:
    found = list(zip(dialogs, Detector.load().find([d for _, d in dialogs]), strict=True))
    kinds = {
        "bugs": [(at[f.bug.position], f.bug) for (at, _), f in found],
        "requests": [(at[r.position], r) for (at, _), f in found for r in f.requests],
    }
    real = {int(n) for line in lines_of(WRITTEN / "help_channel.txt") for n in line.split()}
    for kind, findings in kinds.items():
        kinds[kind] = sorted(
            (d for d in findings if d[1].probability >= UNASKED), key=lambda d: d[0]
        )
    kinds["both"] = sorted(kinds["bugs"] + kinds["requests"], key=lambda d: d[0])
    for kind, drafts in kinds.items():
        likeliest = sorted(drafts, key=lambda draft: -draft[1].probability)
        counts = [sum(at in real for at, _ in own) for own in (drafts, drafts[:5], likeliest[:5])]
        print(f"{kind}: {len(drafts)} drafts. Real of all, the first five, the likeliest:", *counts)
    learning("The channel's bugs", kinds["bugs"], real.__contains__)
    for at, finding in kinds["both"] if show else ():
        print(at, at in real, f"{finding.probability:.2f} {finding.sentence[:150]!r}")


def reviews(path: Path) -> None:
    """A team that dismisses whatever touches one topic."""
    texts = [row.text() for row in sorted(read_rows(path), key=lambda row: row["date"])]
    found = Detector.load().find([[Message("a", text)] for text in texts])
    drafts = [(at, f.bug) for at, f in enumerate(found) if f.bug.probability >= UNASKED]
    for topic, words in _TOPICS.items():
        wanted = {at for at, f in drafts if not re.search(words, f.sentence.lower())}
        learning(f"Reviews, none wanted on {topic}", drafts, wanted.__contains__)


@click.command(help=__doc__)
@data_argument
@click.option("--show", is_flag=True, help="Print each of the channel's drafts.")
def main(data: Path, show: bool) -> None:
    channel(untangled(data / "chat/slack_replay/racket-general.jsonl"), show)
    reviews(data / "chat/evernote/reviews.jsonl")


if __name__ == "__main__":
    main()
