"""What a rename, merge, split or deletion of an intent asks of a project's files."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["rename", "merge", "split", "delete"]


@dataclass(frozen=True)
class IntentEdit:
    kind: Kind
    old: str
    new: str = ""
    """The new name, the intent that `old` joins, or the part that is split off."""
    change: int = 0
    """The press that asked for it."""
    is_withdrawn: bool = False
    """The files may show it, and are to show it no longer."""
