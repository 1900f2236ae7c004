"""Chat messages, and the dialogs that reply links make of them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace


@dataclass(frozen=True, slots=True)
class Message:
    author: str | None
    """The name by which other messages mention this person."""
    text: str
    time: float | None = None
    """Seconds, from any origin."""
    reply_to: tuple[int, ...] = ()
    """Positions of the earlier messages that this one is known to answer."""
    system: bool = False
    """A line that the server wrote, such as a join."""


Dialog = Sequence[Message]
"""One conversation in order."""


def conversations(count: int, links: Iterable[Sequence[int]]) -> list[list[int]]:
    """The positions in each group of linked messages, in the order the groups were opened."""
    leader = list(range(count))

    def find(position: int) -> int:
        while leader[position] != position:
            leader[position] = position = leader[leader[position]]
        return position

    for link in links:
        first, second = sorted(map(find, link))
        leader[second] = first
    groups: dict[int, list[int]] = {}
    for position in range(count):
        groups.setdefault(find(position), []).append(position)
    return list(groups.values())


def split_dialogs(
    messages: Sequence[Message], parents: Sequence[int]
) -> list[tuple[list[int], Dialog]]:
    """Each dialog, after the positions that its messages have in the log."""
    dialogs: list[tuple[list[int], Dialog]] = []
    for positions in conversations(len(messages), enumerate(parents)):
        inner = {position: at for at, position in enumerate(positions)}
        dialog = [
            replace(messages[p], reply_to=() if parents[p] == p else (inner[parents[p]],))
            for p in positions
        ]
        dialogs.append((positions, dialog))
    return dialogs
