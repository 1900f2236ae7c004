"""The answer or rule that each maintainer last replaced or removed, for Undo."""

import json
from typing import Any

from storage.db import Database


def keep(db: Database, maintainer: str, content: Any, *, is_from_log: bool = False) -> int:
    """Returns the id for the Undo button. What `is_from_log` goes when any text is erased."""
    with db.transaction():
        db.write("DELETE FROM replaced WHERE maintainer = ?", [maintainer])
        stored = json.dumps(content)
        return db.insert("replaced", maintainer=maintainer, content=stored, is_from_log=is_from_log)


def take(db: Database, replaced_id: int) -> Any:
    """None the second time, or once the maintainer has replaced something else."""
    with db.transaction():
        sql = "DELETE FROM replaced WHERE id = ? RETURNING content"
        return json.loads(db.value(sql, [replaced_id]) or "null")
