"""Pieces that several screens share: remarks, dates, pages of a list, and intents."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any

from bot.slack import kit
from bot.slack.interaction import Interaction
from bot.slack.kit import Block
from labeling.text import words
from storage.db import Database, answers, examples

INTENT_PAGE = "intent_page"
"""The action that opens an intent's page. Its value is the intent's token."""


def remark(text: str, button: Block | None = None) -> list[Block]:
    """What the last press did, for the top of the next screen."""
    return [kit.section(text, button), kit.DIVIDER]


def stale() -> list[Block]:
    return remark("That screen was out of date, so nothing was changed.")


def short(name: str) -> str:
    return kit.clip(name, 80)


def quoted(text: str, limit: int = 150) -> str:
    return f"“{kit.clip(text, limit)}”"


def chance(probability: float) -> str:
    """No guess is shown as certain."""
    return f"{min(probability, 0.99):.0%}"


def day(when: date) -> str:
    return f"{when.day} {when:%b}"


def moment(when: datetime) -> str:
    return f"{when:%A} {day(when)} at {when:%H:%M %Z}"


@dataclass(frozen=True)
class Titles:
    """Sentences and headings call an intent by its title. What picks an intent shows its name."""

    given: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def read(cls, db: Database) -> "Titles":
        return cls(answers.given_titles(db))

    def of(self, intent: str) -> str:
        return short(self.given.get(intent) or answers.title_from(intent))

    def quoted(self, intent: str) -> str:
        return quoted(self.of(intent))


NO_TITLES = Titles()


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


def intents_matching(intents: Sequence[str], query: str, titles: Titles = NO_TITLES) -> list[str]:
    """Those with every typed word in their name or title, best first."""
    wanted = words(query.replace("_", " "))
    known_as = {name: f"{name} {titles.given.get(name, '')}".casefold() for name in intents}
    matches = [name for name in intents if all(word in known_as[name] for word in wanted)]
    return sorted(matches, key=lambda name: name.casefold() != query.casefold())


def intent_options(intents: Sequence[str], query: str, titles: Titles = NO_TITLES) -> list[Block]:
    """Options whose value is the intent's token. A title that people gave stands under the name."""
    return [
        kit.option(name, kit.token(name), titles.given.get(name, ""))
        for name in intents_matching(intents, query, titles)
    ]


def intent_button(intent: str, label: str = "") -> Block:
    """Leads to the intent's page."""
    return kit.button(label or intent, INTENT_PAGE, kit.token(intent))


def intent_links(intents: Iterable[str | None]) -> list[Block]:
    """Leads to the page of each intent that a screen names, from its foot."""
    names = [name for name in dict.fromkeys(intents) if name][: kit.MAX_OPTIONS]
    if len(names) < 2:
        return [kit.actions(intent_button(name, f"About {name}")) for name in names]
    menu = {"type": "static_select", "action_id": INTENT_PAGE, "options": intent_options(names, "")}
    return [kit.actions(menu | {"placeholder": kit.plain("Open an intent's page")})]


def new_intent_fields(unique: object, name: str = "") -> list[Block]:
    hint = "Use letters, digits, _ and -, as in reset_password."
    return [kit.field("Name", f"name#{unique}", kit.text_box(name, max_length=100), hint)]


def search_intents(interaction: Interaction) -> list[Block]:
    db = interaction.db
    return intent_options(examples.intents(db), interaction.query, Titles.read(db))
