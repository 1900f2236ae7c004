"""How many queries came each week, and how many of them the NLU was unsure of."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from itertools import dropwhile

from storage.db import Database


@dataclass(frozen=True, slots=True)
class Week:
    monday: date
    queries: int = 0
    unsure: int = 0

    @property
    def share(self) -> float:
        return self.unsure / self.queries if self.queries else 0.0


def latest(db: Database, count: int) -> list[Week]:
    """Oldest first, from the first that had a query up to the current one. Weeks are in UTC."""
    today = datetime.now(UTC).date()
    mondays = [today - timedelta(today.weekday(), weeks=back) for back in reversed(range(count))]
    rows = db.rows("SELECT * FROM weeks WHERE monday >= ?", [mondays[0].isoformat()])
    counted = {row["monday"]: (row["queries"], row["unsure"]) for row in rows}
    weeks = (Week(monday, *counted.get(monday.isoformat(), ())) for monday in mondays)
    return list(dropwhile(lambda week: not week.queries, weeks))
