"""The database. Each module holds the operations on one subject; each is one transaction."""

from storage.db.connection import Database

__all__ = ["Database"]
