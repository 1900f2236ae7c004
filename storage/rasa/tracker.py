"""Reading a Rasa SQL tracker store, a batch at a time, without ever writing to it."""

import json
import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from itertools import pairwise, takewhile
from pathlib import Path

import sqlalchemy as sa
from sqlalchemy.exc import ArgumentError, DBAPIError

from labeling.errors import InputError
from labeling.text import well_formed
from storage.rasa import tracker_events
from storage.rasa.tracker_events import FRESH_STARTS, PASSED_OVER, REQUESTED_SLOT, Event, Utterance

_BATCH_ROWS = 5000
_NEARBY_EVENTS = 40
_TIMEOUT_SECONDS = 30
# Longer than any of Rasa's transactions stays open, or its replicas' clocks differ.
_SETTLING_SECONDS = 3600
_MAX_GAPS = 200

_events = sa.table(
    "events",
    *map(sa.column, ("id", "sender_id", "type_name", "timestamp", "action_name", "data")),
)
_ROWS = sa.select(
    _events.c.id,
    _events.c.sender_id,
    _events.c.timestamp,
    sa.case((_events.c.type_name == "user", _events.c.data)).label("user_data"),
).order_by(_events.c.id)
_NEARBY = (
    sa.select(_events.c.data)
    .where(_events.c.sender_id == sa.bindparam("sender"))
    .limit(_NEARBY_EVENTS)
)
_EARLIER = _NEARBY.order_by(_events.c.id.desc()).where(
    _events.c.id < sa.bindparam("id"),
    _events.c.type_name.in_(["user", "bot", *FRESH_STARTS])
    | (_events.c.action_name == REQUESTED_SLOT),
)
_LATER = _NEARBY.order_by(_events.c.id).where(
    _events.c.id > sa.bindparam("id"), _events.c.type_name.in_(["user", "slot", PASSED_OVER])
)
_TURNS = (
    _ROWS.add_columns(_events.c.type_name, _events.c.data)
    .where(
        _events.c.sender_id == sa.bindparam("sender"),
        _events.c.id < sa.bindparam("id"),
        _events.c.type_name.in_(["user", "bot", "session_started", "restart"]),
    )
    .order_by(None)
    .order_by(_events.c.id.desc())
)
# What reading an event raises when it is not as Rasa writes them.
_DAMAGE = (ValueError, LookupError, TypeError, AttributeError)


@dataclass(frozen=True)
class Turn:
    is_bot: bool
    sent_at: float
    text: str | None = None
    """None for a button's payload, and for free text that a form asked for."""
    utterance: Utterance | None = None


@dataclass(frozen=True)
class Cursor:
    """How far a store has been read."""

    last_id: int = 0
    last_timestamp: float | None = None
    gaps: Sequence[tuple[int, int, float]] = ()
    """Skipped ids, which a slower transaction may yet commit: first, last, and when noticed."""


@dataclass(frozen=True)
class Batch:
    cursor: Cursor
    more: bool
    queries: list[Utterance] = field(default_factory=list)
    form_answers: list[Utterance] = field(default_factory=list)
    """Free text that a form asked for. These are no queries."""
    unreadable: list[int] = field(default_factory=list)
    """The ids of rows that are not as Rasa writes them."""


class TrackerStore:
    def __init__(self, url: str, base: Path = Path()) -> None:
        """A relative SQLite path starts at `base`."""
        try:
            parts = sa.make_url(url)
        except (ArgumentError, ValueError):
            raise InputError("The tracker store's address is not a valid URL.") from None
        if parts.get_backend_name() == "sqlite":
            path = (base / (parts.database or "")).resolve()
            self.name = f"sqlite:///{path}"
            self._engine = _read_only_sqlite(path)
        elif parts.get_backend_name() in ("postgres", "postgresql"):
            # With no user name, the password is left out too.
            public = sa.URL.create("postgresql", None, None, parts.host, parts.port, parts.database)
            self.name = str(public)
            self._engine = _read_only_postgresql(parts)
        else:
            raise InputError(f"{parts.drivername}: a tracker store must be SQLite or PostgreSQL")

    def read(self, cursor: Cursor, free_text_slots: Collection[str] = ()) -> Batch:
        """What has been written since. After a reset, some utterances may come a second time."""
        with self._connected() as connection:
            return _read(connection, _after_any_reset(connection, cursor), free_text_slots)

    def turns_before(
        self, user: str, sent_at: float, most: int, free_text_slots: Collection[str] = ()
    ) -> list[Turn] | None:
        """Of that utterance's session, oldest first. None when the store no longer has it."""
        with self._connected() as connection:
            if (row := _find_utterance(connection, user, sent_at)) is None:
                return None
            earlier = connection.execute(_TURNS.limit(most), _place_of(row)).all()
            session = takewhile(lambda each: each.type_name in ("user", "bot"), earlier)
            return [_turn(connection, each, free_text_slots) for each in session][::-1]

    @contextmanager
    def _connected(self) -> Iterator[sa.Connection]:
        try:
            with self._engine.connect() as connection:
                yield connection
        except DBAPIError as error:
            cause = str(error.orig).strip().partition("\n")[0]
            raise InputError(f"{self.name}: cannot be read as a tracker store ({cause})") from None


def _read_only_sqlite(path: Path) -> sa.Engine:
    url = sa.URL.create("sqlite", database=path.as_uri(), query={"mode": "ro", "uri": "true"})
    return sa.create_engine(url, poolclass=sa.NullPool, connect_args={"timeout": _TIMEOUT_SECONDS})


def _read_only_postgresql(url: sa.URL) -> sa.Engine:
    return sa.create_engine(
        url.set(drivername="postgresql+psycopg"),
        poolclass=sa.NullPool,
        # Prepared statements fail behind a pooler such as PgBouncer.
        connect_args={"connect_timeout": _TIMEOUT_SECONDS, "prepare_threshold": None},
        execution_options={"postgresql_readonly": True},
    )


def _after_any_reset(connection: sa.Connection, cursor: Cursor) -> Cursor:
    """Where the last row read is gone, ids may have started again: go by time instead."""
    if cursor.last_timestamp is None:
        return cursor
    anchor = connection.execute(_ROWS.where(_events.c.id == cursor.last_id)).first()
    if anchor and anchor.timestamp == cursor.last_timestamp:
        return cursor
    is_recent = _events.c.timestamp >= cursor.last_timestamp - _SETTLING_SECONDS
    first_recent = connection.scalar(sa.select(sa.func.min(_events.c.id)).where(is_recent))
    old = _ROWS if first_recent is None else _ROWS.where(_events.c.id < first_recent)
    anchor = connection.execute(old.order_by(None).order_by(_events.c.id.desc()).limit(1)).first()
    return Cursor(anchor.id, anchor.timestamp) if anchor else Cursor()


def _read(connection: sa.Connection, cursor: Cursor, free_text_slots: Collection[str]) -> Batch:
    now = time.time()
    late: Sequence[sa.Row] = []
    if cursor.gaps:
        in_a_gap = sa.or_(*(_events.c.id.between(first, last) for first, last, _ in cursor.gaps))
        late = connection.execute(_ROWS.where(in_a_gap)).all()
    new = connection.execute(_ROWS.where(_events.c.id > cursor.last_id).limit(_BATCH_ROWS)).all()

    gaps = [
        (first, last, noticed)
        for old_first, old_last, noticed in cursor.gaps
        if now - noticed < _SETTLING_SECONDS
        for first, last in _missing(late, old_first, old_last)
    ]
    if new:
        gaps += [(*gap, now) for gap in _missing(new, cursor.last_id + 1, new[-1].id)]
        cursor = Cursor(new[-1].id, new[-1].timestamp)
    batch = Batch(replace(cursor, gaps=gaps[-_MAX_GAPS:]), more=len(new) == _BATCH_ROWS)
    for row in (*late, *new):
        if row.user_data is not None:
            try:
                _add_utterance(connection, row, free_text_slots, batch)
            except _DAMAGE:
                # Anyone who can reach Rasa's API can append events. None may stop the reading.
                batch.unreadable.append(row.id)
    return batch


def _missing(rows: Sequence[sa.Row], first: int, last: int) -> list[tuple[int, int]]:
    """The runs of ids from `first` to `last` that none of the sorted rows has."""
    ids = [first - 1, *(row.id for row in rows if first <= row.id <= last), last + 1]
    return [(low + 1, high - 1) for low, high in pairwise(ids) if high - low > 1]


def _add_utterance(
    connection: sa.Connection, row: sa.Row, free_text_slots: Collection[str], batch: Batch
) -> None:
    def nearby(query: sa.Select) -> list[Event]:
        stored = connection.scalars(query, _place_of(row))
        return list(map(json.loads, stored))

    event = json.loads(row.user_data)
    if not tracker_events.is_typed(event):
        return
    earlier = nearby(_EARLIER)
    slot = tracker_events.requested_slot(earlier)
    question = tracker_events.question_before(earlier)
    utterance = tracker_events.read_utterance(row.sender_id, event, question)
    if slot and tracker_events.is_free_text(
        event, slot, nearby(_LATER), declared=slot in free_text_slots
    ):
        batch.form_answers.append(utterance)
    else:
        batch.queries.append(utterance)


def _place_of(row: sa.Row) -> dict[str, object]:
    return {"sender": row.sender_id, "id": row.id}


def _find_utterance(connection: sa.Connection, user: str, sent_at: float) -> sa.Row | None:
    """A Slack user's sender id may go on with a channel. Looking for that uses no index."""
    then = _events.c.timestamp.between(sent_at - 0.001, sent_at + 0.001)
    said = _ROWS.where(_events.c.type_name == "user", then).limit(1)
    is_longer = _events.c.sender_id.startswith(f"{user}_", autoescape=True)
    return (
        connection.execute(said.where(_events.c.sender_id == user)).first()
        or connection.execute(said.where(is_longer)).first()
    )


def _turn(connection: sa.Connection, row: sa.Row, free_text_slots: Collection[str]) -> Turn:
    is_bot, read = row.type_name == "bot", Batch(Cursor(), more=False)
    with suppress(*_DAMAGE):
        if is_bot:
            said = tracker_events.as_said(json.loads(row.data))
            return Turn(True, float(row.timestamp), well_formed(said))
        _add_utterance(connection, row, free_text_slots, read)
    if read.queries:
        return Turn(False, row.timestamp, read.queries[0].text, read.queries[0])
    return Turn(is_bot, row.timestamp or 0)
