"""What the reply network sees of a stretch of a log. Nothing here looks past a message.

A "band" is an array of shape (messages, CANDIDATES): entry [i, d] describes message i and the
one d places before it, so column 0 stands for opening a conversation.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from labeling.dialogs.messages import Message
from labeling.text.hashing import buckets, character_grams, count, tokens
from labeling.text.sentences import URL

CANDIDATES = 61
RARITY_BUCKETS = 2**17
WORD_BUCKETS = 2**13
WORDS_KEPT = 32

_CHARACTERS_READ = 1000
_NAME_SEPARATORS = re.compile(r"[\s,:;@<>()/?!.'’\"]+")
_NOT_IN_NAME = re.compile(r"[\W_]+")
_CUES = [
    re.compile(pattern)
    for pattern in (
        r"\?",
        r"\?\s*$",
        r"^!\w",
        r"^\W*$",
        r"^\*|\*$|^s/",
        r"^\S+\s*[:,]",
        r"[|>]\s*\S+$",
        r"(\.\.|[,:])\s*$",
        r"\.\s*$",
        r"^[A-Z]",
        r"[:;]-?[)(DPp/]",
        URL,
        r"(?i)^\W*(hi|hello|hey|hiya|good (morning|evening)|morning)\b",
        r"(?i)\b(thanks?|thx|ty|cheers)\b",
        r"(?i)\b(any|some) ?(one|body)\b",
        r"(?i)\b(you|your|u)\b",
    )
]


@dataclass(frozen=True)
class Stretch:
    earlier: np.ndarray
    """Band: the candidate's position, or 0 where `exists` is false."""
    exists: np.ndarray
    pairs: np.ndarray
    """(messages, CANDIDATES, features)"""
    own: np.ndarray
    """(messages, features)"""
    words: np.ndarray
    """(messages, WORDS_KEPT) buckets, 0 for none: the last word, then the rest from the start."""


def words_of(message: Message) -> list[str]:
    return tokens(message.text[:_CHARACTERS_READ].lower())


def describe(messages: Sequence[Message], rarity: np.ndarray) -> Stretch:
    """`rarity` holds the inverse document frequency of each hashed word."""
    rows = np.arange(len(messages))[:, None]
    exists = rows >= np.arange(CANDIDATES)
    earlier = np.maximum(rows - np.arange(CANDIDATES), 0)
    author, names, near_names, texts = _who_and_whom(messages)
    same = (author[:, None] == author[earlier]) & exists
    addressed = (names[rows, author[earlier]] > 0) & exists
    times = _minutes(messages)
    gap = np.maximum(times[:, None] - times[earlier], 0)
    pairs = [
        *_distance(gap),
        *_turns(author, names, near_names, earlier),
        *_overlap(texts, author, earlier, rarity),
    ]
    own = np.column_stack(
        [
            [_style(message, text) for message, text in zip(messages, texts, strict=True)],
            names.any(axis=1),
            names.max(axis=1) > 1,
            near_names.any(axis=1),
            *_history(same, addressed, (names[earlier, author[:, None]] > 0) & exists, gap),
            *_pace(author, names, earlier, gap),
        ]
    )
    words = np.zeros((len(messages), WORDS_KEPT), dtype=np.int64)
    for row, text in zip(words, texts, strict=True):
        kept = (text[-1:] + text)[:WORDS_KEPT]
        row[: len(kept)] = np.add(buckets(kept, WORD_BUCKETS - 1), 1)
    stacked = np.stack(np.broadcast_arrays(*pairs), axis=-1, dtype=np.float32)
    return Stretch(earlier, exists, stacked, own.astype(np.float32), words)


def _between(band: np.ndarray) -> np.ndarray:
    """The band's sum over the messages that lie between the candidate and the message."""
    sums = np.zeros(band.shape, dtype=np.float32)
    sums[:, 2:] = np.cumsum(band[:, 1:-1], axis=1)
    return sums


def _latest(band: np.ndarray) -> np.ndarray:
    """The band with only its most recent true candidate left, the message itself aside."""
    return band & (_between(band) == 0) & (np.arange(CANDIDATES) > 0)


def _name_key(name: str) -> str:
    return _NOT_IN_NAME.sub("", name.lower())


def _who_and_whom(
    messages: Sequence[Message],
) -> tuple[np.ndarray, np.ndarray, np.ndarray, list[list[str]]]:
    """Author numbers; who is named (2: first word) or nearly named; and the other words."""
    author = np.zeros(len(messages), dtype=np.int64)
    names = np.zeros((len(messages), len(messages)), dtype=np.int8)
    near_names = np.zeros(names.shape, dtype=bool)
    number_of: dict[str, int] = {}
    called: dict[str, int] = {}
    by_start: dict[str, set[int]] = {}
    texts = []
    for at, message in enumerate(messages):
        parts = [part for part in _NAME_SEPARATORS.split(message.text[:_CHARACTERS_READ]) if part]
        keys = [_name_key(part) for part in parts]
        name = message.author or (parts[0] if message.system and parts else "")
        author[at] = number_of.setdefault(name, len(number_of))
        dropped = set()
        for place, key in enumerate(keys):
            if key in called and (len(key) > 2 or place == 0):
                names[at, called[key]] = max(names[at, called[key]], 1 + (place == 0))
                dropped.update(tokens(parts[place].lower()))
            elif place in (0, 1, len(keys) - 1):
                near_names[at, list(by_start.get(key[:4], ()))] = True
        names[at, author[at]] = near_names[at, author[at]] = 0
        texts.append([word for word in words_of(message) if word not in dropped])
        if names[at].any() and texts[-1][:1] == [":"]:
            del texts[-1][0]
        # A name of several words is mentioned by its first.
        key = _name_key(name.partition(" ")[0])
        if key:
            called[key] = author[at]
            for start in (key[:3], key[:4]):
                by_start.setdefault(start, set()).add(author[at])
    return author, names, near_names, texts


def _minutes(messages: Sequence[Message]) -> np.ndarray:
    """A message without a time takes that of the one before it."""
    now = next((message.time for message in messages if message.time is not None), 0.0)
    return np.array([now := now if m.time is None else m.time for m in messages]) / 60


def _distance(gap: np.ndarray) -> list[np.ndarray]:
    distance = np.arange(CANDIDATES)
    steps = np.diff(gap, axis=1, prepend=0)
    return [
        *(distance == d for d in range(3)),
        np.log1p(distance) / 2,
        np.log1p(gap) / 2,
        np.minimum(gap, 3) / 3,
        np.log1p(np.maximum.accumulate(steps, axis=1)) / 2,
    ]


def _last_addressed(author: np.ndarray, named: np.ndarray) -> np.ndarray:
    """Whom each message's author named last, in this message or before it."""
    partners = named.copy()
    last: dict[int, int] = {}
    for at, number in enumerate(author):
        if named[at].any():
            last[number] = at
        elif number in last:
            partners[at] = named[last[number]]
    return partners


def _turns(
    author: np.ndarray, names: np.ndarray, near_names: np.ndarray, earlier: np.ndarray
) -> list[np.ndarray]:
    """Who spoke to whom, in the two messages and between them."""
    rows = np.arange(len(author))[:, None]
    me, them = author[:, None], author[earlier]
    named = names > 0
    partners = _last_addressed(author, named)
    mine, to_them, to_me = me == them, named[rows, them], named[earlier, me]
    to_nobody = named.sum(axis=1)[earlier] == 0
    same_addressee = (named.astype(np.float32) @ named.T)[rows, earlier] > 0
    same_partner = (partners.astype(np.float32) @ partners.T)[rows, earlier] > 0

    # (messages, candidates, messages in between)
    in_between = np.tril(np.ones((CANDIDATES, CANDIDATES), dtype=bool), -1)
    in_between[:, 0] = False
    theirs = them[:, :, None] == them[:, None, :]
    naming_them = named[earlier[:, None, :], them[:, :, None]]
    theirs_since, naming_since = theirs & in_between, naming_them & in_between
    counts = [
        _between(mine),
        _between(to_me),
        _between(mine & same_addressee),
        _between(to_them),
        theirs_since.sum(axis=2),
        (theirs_since & to_me[:, None, :]).sum(axis=2),
        (theirs_since & to_nobody[:, None, :]).sum(axis=2),
        naming_since.sum(axis=2),
        (naming_since & mine[:, None, :]).sum(axis=2),
        (naming_them & mine[:, None, :])[:, :, 1:].sum(axis=2),
        (theirs & to_me[:, None, :]).sum(axis=2),
        theirs.sum(axis=2),
    ]
    return [
        mine,
        to_them,
        to_me,
        names[rows, them] > 1,
        near_names[rows, them],
        near_names[earlier, me],
        same_addressee,
        same_partner,
        partners[rows, them],
        partners[earlier, me],
        *(number == 0 for number in counts[:-1]),
        *(np.log1p(number) / 2 for number in counts),
    ]


def _overlap(
    texts: Sequence[list[str]], author: np.ndarray, earlier: np.ndarray, rarity: np.ndarray
) -> list[np.ndarray]:
    """Words and parts of words that the two messages, or their authors, have in common."""
    rows = np.arange(len(texts))[:, None]
    present = count(map(set, texts), RARITY_BUCKETS)
    weighted = present.multiply(rarity[None, :]).tocsr()
    pieces = count(
        ({gram for word in text for gram in character_grams(word)} for text in texts),
        RARITY_BUCKETS,
    )
    bands = []
    for matrix in (weighted, present, pieces):
        shared = (matrix @ matrix.T).toarray()
        size = shared.diagonal() + 1e-3
        cosine = shared / np.sqrt(np.outer(size, size))
        np.fill_diagonal(cosine, 0)
        bands += [cosine[rows, earlier], (shared / size[:, None])[rows, earlier]]
        if matrix is weighted:
            them = author[earlier]
            alike = (them[:, :, None] == them[:, None, :]) * bands[0][:, None, :]
            mine = _latest(author[:, None] == them)
            bands += [
                np.log1p(shared[rows, earlier]) / 3,
                alike.max(axis=2),
                cosine[(earlier * mine).sum(axis=1)[:, None], earlier]
                * mine.any(axis=1, keepdims=True),
            ]
    return bands


def _style(message: Message, text: list[str]) -> list[float]:
    start = message.text[:_CHARACTERS_READ]
    return [
        message.system,
        "bot" in (message.author or "").lower(),
        np.log1p(min(len(text), 100)) / 2,
        len(text) <= 1,
        *(cue.search(start) is not None for cue in _CUES),
    ]


def _history(
    same: np.ndarray, addressed: np.ndarray, to_me: np.ndarray, gap: np.ndarray
) -> list[np.ndarray]:
    """How long ago the author spoke, was spoken to, and heard from the person addressed."""
    columns = []
    for band in (same, to_me, addressed):
        last = _latest(band)
        columns += [
            last.sum(axis=1),
            np.log1p(last.argmax(axis=1)) / 2,
            np.log1p((last * gap).sum(axis=1)) / 2,
            np.log1p(band.sum(axis=1)) / 2,
        ]
    return columns


def _pace(
    author: np.ndarray, names: np.ndarray, earlier: np.ndarray, gap: np.ndarray
) -> list[np.ndarray]:
    """How busy the channel is: ten minutes of silence mean more in some than in others."""
    recent = np.sort(author[earlier[:, :20]], axis=1)
    return [
        (np.diff(recent, axis=1) > 0).mean(axis=1),
        (names.max(axis=1)[earlier] > 0).mean(axis=1),
        *(np.log1p(gap[:, d]) / 3 for d in (1, 5, 20, CANDIDATES - 1)),
    ]
