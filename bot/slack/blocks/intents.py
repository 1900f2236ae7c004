"""Choosing an intent, and naming a new one."""

from collections.abc import Sequence

from bot.slack.blocks import kit
from bot.slack.blocks.kit import Block
from labeling.text import words


def intent_options(intents: Sequence[str], query: str) -> list[Block]:
    """Options whose value is the intent's token: those with every typed word, best first."""
    wanted = words(query.replace("_", " "))
    matches = [name for name in intents if all(word in name.casefold() for word in wanted)]
    matches.sort(key=lambda name: name.casefold() != query.casefold())
    return [kit.option(name, kit.token(name)) for name in matches]


def new_intent_fields(unique: object, name: str = "") -> list[Block]:
    hint = "Letters, digits, _ and -, such as reset_password."
    return [kit.field("Name", f"name#{unique}", kit.text_box(name, max_length=100), hint)]
