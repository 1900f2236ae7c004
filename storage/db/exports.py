"""The log, read out in pages."""

from collections.abc import Iterator
from typing import Any

from storage.db import Database


def queries(db: Database) -> Iterator[dict[str, Any]]:
    last = 0
    while page := db.rows("SELECT * FROM queries WHERE id > ? ORDER BY id LIMIT 5000", [last]):
        yield from map(dict, page)
        last = page[-1]["id"]
