"""What a review shows of a message's masking, and the controls that change it."""

from bot.slack import kit
from bot.slack.kit import Block
from bot.slack.widgets import quoted
from storage.db.review_batches import Item

_SECRETS = ("password", "token", "credentials", "card", "code")
_SHOWN_OF_A_SECRET = 2
_MOST_SHOWN = 6


def lines(item: Item) -> list[str]:
    replaced = item.wording.replaced
    parts = [
        f"{_shown(old, kind)} → {quoted(new, 60)}" for old, kind, new in replaced[:_MOST_SHOWN]
    ]
    if len(replaced) > _MOST_SHOWN:
        parts.append(f"and {len(replaced) - _MOST_SHOWN:,} more")
    # An edit keeps the stand-ins, but not what they stood for.
    parts += [quoted(new, 60) for new in item.masked if all(new != row[2] for row in replaced)]
    kept = [quoted(value, 60) for value in item.wording.kept if value in item.text]
    listed = {"Masked": parts, "Put back, and saved as it is": kept}
    return [f"{title}: {', '.join(some)}" for title, some in listed.items() if some]


def controls(place: list[int], item: Item) -> list[Block]:
    buttons = [
        kit.button(f"Put back {_shown(old, kind, 24)}", "review_unmask", [*place, kit.token(old)])
        for old, kind, _ in item.wording.replaced[:_MOST_SHOWN]
    ]
    return [*buttons, kit.search("review_mask", "Mask a word…")]


def options(item: Item, places: list[tuple[int, int]]) -> list[Block]:
    version = kit.token(item.text)
    return [kit.option(item.text[start:end], [start, end, version]) for start, end in places[:100]]


def _shown(original: str, kind: str, limit: int = 60) -> str:
    """A secret is not spread to another screen."""
    return quoted(original[:_SHOWN_OF_A_SECRET] + "…" if kind in _SECRETS else original, limit)
