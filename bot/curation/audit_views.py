"""Examples that may have the wrong intent, and intents that overlap."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from bot.slack import kit
from bot.slack.kit import Block, count
from bot.slack.widgets import Page, Titles, chance, intent_links, moment, pager, quoted, remark
from storage.db.decisions import KEEP, MOVE, REMOVE, RecordedDecision
from storage.db.suspects import Overlap, Suspect

PAGE_SIZE = 8
OVERLAPS_A_PAGE = 5

Shown = tuple[Suspect, str]
"""A suspect with its text."""


@dataclass(frozen=True)
class Check:
    """When the examples were last checked, and whether that is being done again."""

    at: datetime | None
    is_under_way: bool


def suspects_view(
    shown: Sequence[Shown],
    page: Page,
    overlaps: int,
    check: Check,
    titles: Titles,
    above: Sequence[Block] = (),
) -> Block:
    lead = f"{count(page.total, 'example')} in the training data may have the wrong intent."
    blocks = [*above, _as_of(check)]
    if shown or (check.at and not check.is_under_way):
        blocks.append(kit.section(lead if shown else "No example looks wrongly labelled."))
    for suspect, text in shown:
        facts = (
            f"It is under {titles.quoted(suspect.intent)}, but reads like "
            f"{titles.quoted(suspect.suggested)}. The chance that it is wrong is "
            f"{chance(suspect.score)}."
        )
        blocks += [kit.DIVIDER, kit.section(text), kit.note(facts)]
        blocks.append(_choices(suspect, "suspects", page))
    blocks += intent_links(name for each, _ in shown for name in (each.intent, each.suggested))
    blocks += [kit.DIVIDER, *pager(page, "suspects")]
    if overlaps:
        blocks.append(kit.section(hard_to_tell_apart(overlaps), kit.button("Look", "overlaps")))
    blocks.append(kit.actions(kit.button("Back to review", "review")))
    return kit.modal("Suspect examples", blocks)


def hard_to_tell_apart(pairs: int) -> str:
    return f"{count(pairs, 'pair of intents is', 'pairs of intents are')} hard to tell apart."


def overlaps_view(
    pairs: Sequence[tuple[Overlap, Sequence[Shown]]],
    page: Page,
    titles: Titles,
    above: Sequence[Block] = (),
) -> Block:
    advice = (
        "The bot will confuse these intents. Open the page of either to merge them, or give each "
        "examples that set it apart."
    )
    blocks = [*above, kit.section(advice if pairs else "No intents overlap.")]
    for overlap, shown in pairs:
        blocks += [
            kit.DIVIDER,
            kit.header(f"{titles.quoted(overlap.one)} and {titles.quoted(overlap.other)}"),
            kit.note(f"{overlap.share:.0%} of their examples read like the other intent."),
        ]
        for suspect, text in shown:
            facts = (
                f"Of the examples under {titles.quoted(suspect.intent)}, this one reads most like "
                f"{titles.quoted(suspect.suggested)}."
            )
            blocks += [kit.section(text), kit.note(facts), _choices(suspect, "overlaps", page)]
    blocks += intent_links(name for pair, _ in pairs for name in (pair.one, pair.other))
    blocks += [kit.DIVIDER, *pager(page, "overlaps"), kit.actions(kit.button("Back", "suspects"))]
    return kit.modal("Overlapping intents", blocks)


def corrected(decision: RecordedDecision, listing: str, page: int, titles: Titles) -> list[Block]:
    text, intent = quoted(decision.text, 80), titles.quoted(decision.intent or "")
    sentence = {
        KEEP: f"{text} stays under {intent}, and will not be asked about again.",
        MOVE: f"{text} is now under {intent}.",
        REMOVE: f"{text} is removed.",
    }[decision.action]
    return remark(sentence, kit.button("Undo", "suspect_undo", [listing, page, decision.id]))


def _as_of(check: Check) -> Block:
    text = "The examples have not been checked yet."
    if check.at:
        text = f"The examples were last checked on {moment(check.at)}."
    if check.is_under_way:
        text += " autolf is checking them now. Press Refresh in a moment to see the result."
        return kit.section(text, kit.button("Refresh", "suspects"))
    return kit.section(text, kit.button("Check now", "suspects_check"))


def _choices(suspect: Suspect, listing: str, page: Page) -> Block:
    place = [listing, page.number, suspect.key, kit.token(suspect.intent)]
    target = kit.token(suspect.suggested)
    return kit.actions(
        kit.button(f"Move to {suspect.suggested}", "suspect", [*place, MOVE, target]),
        kit.button("Keep", "suspect", [*place, KEEP, place[-1]]),
        kit.button("Remove", "suspect", [*place, REMOVE, None]),
        kit.search("suspect_move", "Move elsewhere…"),
        block_id=":".join([*map(str, place), target]),
    )
