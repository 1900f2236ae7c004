"""The review's first screen, and its last."""

import math
from collections.abc import Sequence

from bot.review.dealing import WITHOUT_INTENT
from bot.review.overview import SECONDS_A_MESSAGE, SITTING, Overview
from bot.slack.blocks import kit
from bot.slack.blocks.kit import Block, count

_INTENTS_SHOWN = 8


def headline(overview: Overview) -> str:
    if not overview.total:
        return "Nothing waits for review."
    waiting = f"{count(overview.total, 'message waits', 'messages wait')} for review."
    if overview.total <= SITTING:
        return f"{waiting} That takes {duration(overview.total)}."
    return f"{waiting} The {SITTING} that teach the bot most take {duration(SITTING)}."


def duration(messages: int) -> str:
    return f"about {count(math.ceil(messages * SECONDS_A_MESSAGE / 60), 'minute')}"


def first_screen(overview: Overview, above: Sequence[Block] = ()) -> Block:
    blocks = [*above, kit.section(headline(overview))]
    if overview.sample:
        blocks.append(
            kit.note(
                f"First comes a sample of {overview.sample}, which can approve "
                f"{count(overview.unread, 'more message')} unread."
            )
        )
    if overview.total:
        label = f"Review {count(min(SITTING, overview.total), 'message')}"
        blocks.append(kit.actions(kit.button(label, "review_start", None, "primary")))
    if overview.by_intent:
        blocks += [kit.DIVIDER, kit.note("Or one intent at a time:")]
        blocks += [_intent_row(*row) for row in list(overview.by_intent.items())[:_INTENTS_SHOWN]]
    if (more := len(overview.by_intent) - _INTENTS_SHOWN) > 0:
        blocks.append(kit.note(f"{more:,} more: type /autolf review INTENT"))
    return kit.modal("Review", blocks)


def _intent_row(intent: str | None, waiting: int) -> Block:
    review = kit.button("Review", "review_start", kit.token(intent or WITHOUT_INTENT))
    return kit.section(f"{kit.clip(intent or 'Seem to fit no intent', 150)} · {waiting:,}", review)
