"""Small pieces that the screens for curating share."""

from bot.slack.blocks import kit
from bot.slack.blocks.kit import Block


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
