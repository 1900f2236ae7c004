"""How the help desk did: the figures for its lead."""

import statistics
import time
from collections import Counter, defaultdict
from dataclasses import dataclass

from bot.slack.kit import count
from bot.training.masking import as_example
from bot.workspace import Workspace
from storage.db import answers, handovers, outcomes, training_data

_UNANSWERED_SHOWN = 5
_UNANSWERED_LOOKED_AT = 2_000


@dataclass(frozen=True)
class Unanswered:
    text: str
    """The commonest wording, masked. It is logged text, so it goes to no channel."""
    asked: int


@dataclass(frozen=True)
class Figures:
    days: int
    asked: int
    answered_at_once: int
    helped_after_a_press: int
    """The asker chose among the offered answers, and did not say that it failed."""
    said_helped: int
    said_did_not_help: int
    handed_over: int
    still_open: int
    seconds_to_first_reply: float | None
    """The median, from the hand-over or else from the question."""
    most_asked_unanswered: list[Unanswered]


def figures(workspace: Workspace, days: int = 7) -> Figures:
    db, config = workspace.db, workspace.config
    since = time.time() - days * 86_400
    rows = outcomes.asked_since(db, since, config.slack.answer_channels, config.team)
    waits = [row["waited"] for row in rows if row["waited"] is not None]
    topics: defaultdict[int, Counter[str]] = defaultdict(Counter)
    known = answers.by_intent(db)
    unanswered = [row for row in rows if not row["given"]]
    still_without = {
        key
        for key, _ in Counter(row["key"] for row in unanswered).most_common(_UNANSWERED_LOOKED_AT)
        if not ((confirmed := training_data.confirmed(db, key)) and confirmed.intent in known)
    }
    for row in (row for row in unanswered if row["key"] in still_without):
        topics[row["topic"]][row["text"]] += 1
    largest = sorted(topics.values(), key=lambda texts: -texts.total())[:_UNANSWERED_SHOWN]
    return Figures(
        days,
        len(rows),
        sum(row["outcome"] == "answer" for row in rows),
        sum(r["outcome"] == "choices" and bool(r["given"]) and r["helped"] != 0 for r in rows),
        sum(row["helped"] == 1 for row in rows),
        sum(row["helped"] == 0 for row in rows),
        sum(row["is_handed_over"] for row in rows),
        handovers.count_open(db),
        statistics.median(waits) if waits else None,
        [
            Unanswered(as_example(workspace, texts.most_common(1)[0][0]).text, texts.total())
            for texts in largest
        ],
    )


def in_words(found: Figures) -> list[str]:
    """The figures in sentences. They hold no logged text."""

    def share(number: int) -> str:
        return f"{number:,} ({number / found.asked:.0%})" if number else "none"

    lines = ["Nobody asked a question."]
    if found.asked:
        lines = [
            f"Members asked {count(found.asked, 'question')}.",
            f"The bot answered {share(found.answered_at_once)} at once, and "
            f"{share(found.helped_after_a_press)} after asking “Did you mean…”.",
            f"Askers handed {share(found.handed_over)} over to the team.",
        ]
    if found.still_open:
        lines.append(f"{count(found.still_open, 'question is', 'questions are')} still open.")
    if (wait := found.seconds_to_first_reply) is not None:
        lines.append(f"A person's first reply typically took {span(wait)}.")
    if found.said_helped or found.said_did_not_help:
        lines.append(
            f"Askers pressed “Helped” {count(found.said_helped, 'time')}, and “Did not help” "
            f"{count(found.said_did_not_help, 'time')}."
        )
    return lines


def span(seconds: float) -> str:
    for unit, size, least in (("day", 86_400, 2), ("hour", 3_600, 2), ("minute", 60, 1)):
        if seconds >= least * size:
            return count(int(seconds // size), unit)
    return "under a minute"
