"""Long lists, a page at a time."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from bot.slack.blocks import kit
from bot.slack.blocks.kit import Block


@dataclass(frozen=True)
class Page:
    wanted: int
    size: int
    total: int

    @property
    def number(self) -> int:
        """From 0. The list may have shrunk since the button was shown."""
        return max(0, min(self.wanted, (self.total - 1) // self.size))

    @property
    def rows(self) -> slice:
        return slice(self.number * self.size, min((self.number + 1) * self.size, self.total))


def pager(page: Page, action: str, value: Callable[[int], Any] = int) -> list[Block]:
    """`value` gives a button's value from the number of the page that it leads to."""
    buttons = [kit.button("‹ Previous", action, value(page.number - 1))] if page.number else []
    if page.rows.stop < page.total:
        buttons.append(kit.button("Next ›", action, value(page.number + 1)))
    place = kit.note(f"{page.rows.start + 1:,}–{page.rows.stop:,} of {page.total:,}")
    return [place, kit.actions(*buttons)] if buttons else []
