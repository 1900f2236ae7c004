"""The indexes of logged texts, by words and by meaning: filling, reading and clearing them."""

import json
import re
from collections.abc import Iterator

from labeling.text import normalize, without_accents
from labeling.text.tokens import token_pattern
from storage.db import Database
from storage.db.values import IN_LIST, as_list

CHUNK = 1_000
_BITS_AT_ONCE = 50_000
_PAGES_MERGED_AT_ONCE = 500
_HIGHEST_ID = 2**63 - 1
# Korean has spaces, but joins particles to its words.
_HANGUL = re.compile("[가-힣]")
_ASCII_PUNCTUATION = re.compile(r"[^a-zA-Z0-9\x80-\U0010ffff]+")


def terms(text: str) -> str:
    """In a script without spaces each letter is a term, so a word is found as a run of them."""
    if text.isascii():
        return text  # SQLite parts it just so
    spaced = _HANGUL.sub(r" \g<0> ", normalize(without_accents(text)))
    return " ".join(token_pattern().findall(spaced))


def is_behind(db: Database) -> bool:
    return db.row("SELECT 1 FROM texts_to_index LIMIT 1") is not None


def add_some(db: Database) -> int:
    """Index the newest of the texts that wait for it. Returns how many."""
    if not is_behind(db):
        return 0
    with db.transaction():
        ids = db.column("SELECT text_id FROM texts_to_index ORDER BY 1 DESC LIMIT ?", [CHUNK])
        # In rising order, or FTS5 writes a segment for each.
        rows = db.rows(
            f"""SELECT id, text, EXISTS (SELECT 1 FROM text_words WHERE rowid = t.id) AS has_words,
                (SELECT CAST(vector AS BLOB) FROM vectors WHERE key = t.key ORDER BY rowid DESC)
            FROM texts t WHERE id {IN_LIST} AND asked > 0 ORDER BY id""",
            [as_list(ids)],
        )
        db.write_many(
            "INSERT OR REPLACE INTO sign_bits VALUES (?, ?)",
            ((text_id, signs_of(vector)) for text_id, _, _, vector in rows if vector),
        )
        db.write(f"DELETE FROM texts_to_index WHERE text_id {IN_LIST}", [as_list(ids)])
        db.write_many(
            "INSERT INTO text_words (rowid, words) VALUES (?, ?)",
            ((row["id"], terms(row["text"])) for row in rows if not row["has_words"]),
        )
    return len(ids)


def catching_up(db: Database) -> Iterator[int]:
    return iter(lambda: add_some(db), 0)


def signs_of(vector: bytes) -> bytes:
    """A float32's sign is the top bit of its last byte."""
    import numpy as np  # `serve` starts without it

    return np.packbits(np.frombuffer(vector, np.uint8)[3::4] >> 7).tobytes()


def with_words(db: Database, typed: str) -> Iterator[list[int]]:
    """The ids of the texts that have every word, in chunks, newest first. No words: of all."""
    expression = _expression(typed)
    if typed.strip() and not expression:
        return
    source = "text_words WHERE words MATCH :expression AND" if expression else "texts WHERE"
    before = _HIGHEST_ID
    while ids := db.column(
        f"SELECT rowid FROM {source} rowid < :before ORDER BY rowid DESC LIMIT :limit",
        {"expression": expression, "before": before, "limit": CHUNK},
    ):
        yield ids
        before = ids[-1]


def lacking_words(db: Database, typed: str, ids: list[int]) -> list[int]:
    if not (expression := _expression(typed)):
        return ids
    # With the +, the index is read once, and not once for each id.
    sql = f"SELECT rowid FROM text_words WHERE words MATCH ? AND +rowid {IN_LIST}"
    having = set(db.column(sql, [expression, as_list(ids)]))
    return [text_id for text_id in ids if text_id not in having]


def _expression(typed: str) -> str:
    """In quotes, and with only letters and digits left, nothing typed is FTS5's syntax."""
    phrases = (_ASCII_PUNCTUATION.sub(" ", terms(word)).strip() for word in typed.split())
    return " ".join(f'"{phrase}"' for phrase in phrases if phrase)


def sign_bits(db: Database, size: int) -> Iterator[tuple[list[int], bytes]]:
    """Ids and their bits, end to end: Python would take a second over a million rows."""
    last = db.value("SELECT coalesce(max(text_id), 0) FROM sign_bits")
    for after in range(0, last, _BITS_AT_ONCE):
        [(ids, bits)] = db.rows(
            """SELECT json_group_array(text_id), group_concat(hex(bits), '') FROM sign_bits
            WHERE text_id > ? AND text_id <= ? AND length(bits) = ?""",
            [after, after + _BITS_AT_ONCE, size],
        )
        if bits:
            yield json.loads(ids), bytes.fromhex(bits)


def without_vectors(db: Database, encoder: str, among_newest: int) -> list[str]:
    return db.column(
        """SELECT text FROM (SELECT * FROM texts ORDER BY id DESC LIMIT ?) t
        WHERE asked > 0 AND problem IS NULL
            AND NOT EXISTS (SELECT 1 FROM vectors WHERE key = t.key AND encoder = ?)""",
        [among_newest, encoder],
    )


def vectors_of(db: Database, encoder: str, ids: list[int]) -> dict[int, bytes]:
    rows = db.rows(
        f"""SELECT t.id, CAST(vector AS BLOB) FROM texts t CROSS JOIN vectors USING (key)
        WHERE t.id {IN_LIST} AND encoder = ?""",
        [as_list(ids), encoder],
    )
    return dict(map(tuple, rows))


def merge_away_erased_words(db: Database) -> None:
    """FTS5 only marks words as deleted, until it merges. In steps, so that logging goes on."""
    merge = "INSERT INTO text_words (text_words, rank) VALUES ('merge', ?)"
    pages = -_PAGES_MERGED_AT_ONCE  # the sign begins a merge of everything
    while True:
        before = db.value("SELECT total_changes()")
        db.write(merge, [pages])
        if db.value("SELECT total_changes()") - before < 2:
            return
        pages = _PAGES_MERGED_AT_ONCE


def rebuild_words(db: Database) -> None:
    """Surer than merging, which leaves an index that is in one piece alone, but all at once."""
    db.write("INSERT INTO text_words (text_words) VALUES ('rebuild')")
