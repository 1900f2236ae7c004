"""Slow channels made out of a busy one.

Reply links are annotated only for IRC, where a dozen talks overlap and people name each other to
cope. A Slack channel has one or two talks at a time, hours of silence, and few mentions.
"""

import re
from dataclasses import dataclass, replace

import numpy as np

from labeling.dialogs.messages import Message, conversations

_FIRST_WORD = re.compile(r"([^\s:,]+)[\s:,]+(?=\S)")


@dataclass(frozen=True)
class LinkedLog:
    messages: list[Message]
    links: list[tuple[int, int]]
    """(earlier, later) for the annotated messages; an opener links to itself."""


def slow_down(log: LinkedLog, rng: np.random.Generator) -> LinkedLog:
    """The log's conversations, mostly one after another, at a pace drawn for this channel."""
    annotated = {later for _, later in log.links}
    talks = [
        positions
        for positions in conversations(len(log.messages), log.links)
        if annotated.issuperset(positions)
        and not log.messages[positions[0]].system
        and (len(positions) > 2 or rng.random() < 0.25)
    ]
    silence, in_threads = rng.lognormal(np.log(3600), 1), rng.choice([0, 0, 0.2, 0.6])
    times: dict[int, float] = {}
    opened = closed = 0.0
    for talk in talks:
        overlaps = rng.random() < 0.12
        opened = (
            rng.uniform(opened, closed) if overlaps else closed + silence * rng.lognormal(0, 1.6)
        )
        seen = talk[:1] if rng.random() < in_threads else talk
        times |= zip(seen, opened + _delays(log, seen, rng), strict=True)
        closed = max(opened, times[seen[-1]])

    order = sorted(times, key=times.__getitem__)
    place = {position: at for at, position in enumerate(order)}
    names, mentioning = {message.author for message in log.messages}, rng.uniform(0.05, 0.5)
    messages = []
    for position in order:
        text = log.messages[position].text
        first = _FIRST_WORD.match(text)
        if first and first[1] in names and rng.random() > mentioning:
            text = text[first.end() :]
        messages.append(replace(log.messages[position], text=text, time=times[position]))
    links = [(place[a], place[b]) for a, b in log.links if a in place and b in place]
    return LinkedLog(messages, links)


def _delays(log: LinkedLog, talk: list[int], rng: np.random.Generator) -> np.ndarray:
    """Seconds from the opener. Someone who joins in takes longer than someone who goes on."""
    authors = [log.messages[position].author for position in talk]
    medians = [
        30 if author == authors[at - 1] else 70 if author in authors[:at] else 300
        for at, author in enumerate(authors)
    ]
    return np.cumsum([0, *rng.lognormal(np.log(medians[1:]), 1.6)])
