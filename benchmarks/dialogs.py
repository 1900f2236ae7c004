"""Untangling, on #ubuntu and on Slack help channels. `--rebuild` fits the shipped weights."""

from dataclasses import replace
from pathlib import Path

import click
import numpy as np

from benchmarks.command_line import data_argument
from benchmarks.link_scores import conversation_of, conversation_scores, link_f1
from labeling.dialogs.messages import Message
from labeling.dialogs.untangle.model import SHIPPED, Untangler
from labeling.dialogs.untangle.quiet import LinkedLog
from storage.formats.chat import messages_of
from storage.formats.rows import read_rows

GAPS_IN_MINUTES = (2, 5, 10, 15, 20, 30, 45, 60, 90, 120, 240)


def read_linked(path: Path) -> list[LinkedLog]:
    return [
        LinkedLog(messages_of(row), [tuple(link) for link in row.sequence("links")])
        for row in read_rows(path)
    ]


def show(name: str, scores: dict[str, float]) -> None:
    print(f"  {name:44}", "  ".join(f"{key} {value:5.1f}" for key, value in scores.items()))


def on_irc(path: Path, untangler: Untangler) -> None:
    print(f"irc/{path.name}")
    logs = read_linked(path)
    right = [log.links for log in logs]
    first = min(later for _, later in right[0])
    for name, model in {
        "one network": replace(untangler, networks=untangler.networks[:1]),
        "model": untangler,
    }.items():
        found = [[link for link in model.links(log.messages) if link[1] >= first] for log in logs]
        talks = ([conversation_of(links) for links in side] for side in (right, found))
        show(name, {"link F1": link_f1(right, found), **conversation_scores(*talks)})


def by_gap(messages: list[Message], minutes: int) -> list[int]:
    """A new conversation after each silence."""
    return np.cumsum(np.diff([m.time for m in messages], prepend=0) > minutes * 60).tolist()


def on_slack(path: Path, untangler: Untangler) -> None:
    print("slack_gold")
    rows = list(read_rows(path))
    logs = [messages_of(row) for row in rows]
    right = [[message["conversation"] for message in row["messages"]] for row in rows]
    gaps = {
        m: conversation_scores(right, [by_gap(log, m) for log in logs]) for m in GAPS_IN_MINUTES
    }
    # The baseline may choose its gap on the answers, for each score. The model may not.
    for best in {max(gaps, key=lambda m, s=score: gaps[m][s]) for score in gaps[2]}:
        show(f"silence of {best} minutes", gaps[best])
    found = [untangler.links(log) for log in logs]
    show("model", conversation_scores(right, [conversation_of(links) for links in found]))


@click.command(help=__doc__)
@data_argument
@click.option("--rebuild", is_flag=True, help="First train on irc/train, and replace the weights.")
def main(data: Path, rebuild: bool) -> None:
    if rebuild:
        from labeling.dialogs.untangle.training import fit_untangler

        fit_untangler(read_linked(data / "chat/irc/train.jsonl.gz")).save(SHIPPED)
    untangler = Untangler.load()
    for split in ("dev", "test"):
        on_irc(data / f"chat/irc/{split}.jsonl", untangler)
    on_slack(data / "chat/slack_gold/logs.jsonl", untangler)


if __name__ == "__main__":
    main()
