"""Past presses, their decisions, and taking them back."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, tzinfo
from typing import Any

from bot.review.undoing import Affected
from bot.slack import kit
from bot.slack.kit import Block, count
from bot.slack.widgets import Page, Titles, intent_links, pager, remark
from bot.training.data import TRAINING_FILES
from labeling.text import some_of
from storage.db import intent_changes
from storage.db.decisions import (
    APPROVE,
    DUPLICATE,
    KEEP,
    MOVE,
    NO_INTENT,
    REJECT,
    REMOVE,
    RecordedDecision,
)
from storage.db.history import Press, Scope, Tally
from storage.db.spot_checks import CHECK

PAGE_SIZE = 10

_INTENTS_SHOWN = 2
_COUNTED = {
    intent_changes.ACTION: "intent changed",
    APPROVE: "approved",
    NO_INTENT: "fit no intent",
    REJECT: "rejected",
    DUPLICATE: "known already",
    KEEP: "kept",
    MOVE: "moved",
    REMOVE: "removed",
    CHECK: "spot-checked",
}
_DECIDED = {
    intent_changes.ACTION: "A change of an intent",
    APPROVE: "Approved as {intent}",
    NO_INTENT: "Fits no intent",
    REJECT: "Rejected",
    DUPLICATE: "Known already, under {intent}",
    KEEP: "Kept under {intent}",
    MOVE: "Moved from {before} to {intent}",
    REMOVE: "Removed from {before}",
    CHECK: "Spot check: {intent}",
}


@dataclass(frozen=True)
class Entry:
    decision: RecordedDecision
    affected: Affected | None
    """None once it is taken back."""
    taken_back_by: str | None


@dataclass(frozen=True)
class Listing:
    scope: Scope
    tally: Tally
    affected: Affected
    entries: Sequence[Entry]
    page: Page


def scope_value(scope: Scope) -> dict[str, Any]:
    """Short enough for a button, however long the intent's name."""
    value = vars(scope) | {"intent": scope.intent and kit.token(scope.intent)}
    return {name: part for name, part in value.items() if part is not None}


def history_view(
    presses: Sequence[Press],
    page: Page,
    held: int,
    zone: tzinfo,
    titles: Titles,
    above: Sequence[Block] = (),
) -> Block:
    blocks = list(above)
    if held:
        question = f"The next retraining will learn from {count(held, 'decision')} again."
        blocks += [
            kit.section(f"A rollback holds back {count(held, 'decision')}."),
            kit.actions(
                kit.button("Look at them", "history_list", [scope_value(Scope(held=True)), 0]),
                kit.button("Release them", "release", confirm=question),
            ),
            kit.DIVIDER,
        ]
    for press in presses:
        text = f"{_counts(press.tally)}{_under(press.intents, titles)}\n{_by(press, zone)}"
        value = [scope_value(Scope(press.batch)), 0]
        blocks.append(kit.markup(text, kit.button("Open", "history_list", value)))
    if not presses:
        return kit.modal("History", [*blocks, kit.section("Nothing has been decided yet.")])
    blocks += intent_links(intent for press in presses for intent in press.intents)
    find = kit.actions(kit.button("Find by person, period or intent", "history_find"))
    return kit.modal("History", [*blocks, *pager(page, "history"), kit.DIVIDER, find])


def find_form(zone: tzinfo) -> Block:
    person = {"type": "users_select", "placeholder": kit.plain("Anybody")}
    date = {"type": "datepicker", "placeholder": kit.plain("Any day")}
    blocks = [
        kit.note("You will see what is found before anything is taken back."),
        kit.field("Decided by", "person", person, optional=True),
        kit.field("Intent", "intent", kit.search("history_intent", "Any intent"), optional=True),
        kit.field("From", "first_day", date, optional=True),
        kit.field("Until", "last_day", date, f"Both days count, in {zone}.", optional=True),
        kit.actions(kit.button("Back", "history")),
    ]
    return kit.modal("Find decisions", blocks, submit=("Find", "history_found"))


def listing_view(
    listing: Listing, zone: tzinfo, titles: Titles, above: Sequence[Block] = ()
) -> Block:
    scope, number = scope_value(listing.scope), listing.page.number
    lines = [f"*{_title(listing.scope, zone, titles)}*", _counts(listing.tally)]
    # The decisions of one press share their maintainer and their time.
    shared = [_by(entry.decision, zone) for entry in listing.entries[:1] if listing.scope.batch]
    blocks = [*above, kit.markup("\n".join([*lines, *shared]))]
    if len(listing.affected.chosen) > 1:
        label = f"Take back all {listing.affected.total:,}"
        if listing.affected.unread:
            blocks.append(kit.note(_unread_too(listing.affected)))
        blocks.append(kit.actions(_take_back(label, listing.affected, [scope, number, None])))
    blocks.append(kit.DIVIDER)
    for entry in listing.entries:
        place = [scope, number, entry.decision.id]
        button = _take_back("Take back", entry.affected, place) if entry.affected else None
        blocks.append(kit.section(kit.clip(entry.decision.text, 1_000), button))
        by = "" if shared else _by(entry.decision, zone)
        blocks.append(kit.markup_note(_story(entry, by, titles)))
        blocks.append(kit.DIVIDER)
    blocks += intent_links(entry.decision.intent for entry in listing.entries)
    blocks += pager(listing.page, "history_list", lambda number: [scope, number])
    return kit.modal("History", [*blocks, kit.actions(kit.button("Back", "history"))])


def taken_back(affected: Affected, undo: list[Any]) -> list[Block]:
    return remark(
        f"{count(affected.total, 'decision')} taken back. The bot unlearns "
        f"{'it' if affected.total == 1 else 'them'} at the next retraining. To start one now, type "
        "/autolf retrain.",
        kit.button("Undo", "history_undo", undo),
    )


def put_back(restored: int, overtaken: int) -> list[Block]:
    others = f" {count(overtaken, 'message was', 'messages were')} decided anew meanwhile."
    stand = count(restored, "decision stands", "decisions stand")
    return remark(f"Undone: {stand} again.{others if overtaken else ''}")


def _take_back(label: str, affected: Affected, place: list[Any]) -> Block:
    question = (
        f"This takes back {count(affected.total, 'decision')}, "
        "even if the bot has learnt from that already."
    )
    question += f" {_unread_too(affected)}" if affected.unread else ""
    style = "danger" if len(affected.chosen) > 1 else None
    return kit.button(label, "history_take_back", [*place, affected.fingerprint], style, question)


def _unread_too(affected: Affected) -> str:
    approvals = count(len(affected.unread), "unread approval")
    return f"That includes {approvals}, whose sample is among these messages."


def _title(scope: Scope, zone: tzinfo, titles: Titles) -> str:
    parts = [
        "Saved together" if scope.batch else "Held back" if scope.held else "Decisions",
        scope.subject and "on this message",
        scope.maintainer and f"by {_who(scope.maintainer)}",
        scope.intent and f"under {kit.escape(titles.quoted(scope.intent))}",
        scope.since and f"from {datetime.fromtimestamp(scope.since, zone):%-d %b %Y}",
        scope.before and f"until {datetime.fromtimestamp(scope.before - 1, zone):%-d %b %Y}",
    ]
    return " ".join(str(part) for part in parts if part)


def _counts(tally: Tally) -> str:
    numbers = {word: tally.actions[action] for action, word in _COUNTED.items()}
    numbers |= {"approved unread": tally.unread, "taken back": tally.undone}
    return ", ".join(f"{n:,} {word}" for word, n in numbers.items() if n) or "None found."


def _story(entry: Entry, by: str, titles: Titles) -> str:
    decision = entry.decision
    names = {
        "intent": titles.quoted(decision.intent) if decision.intent else "fits no intent",
        "before": titles.quoted(decision.suggested or ""),
    }
    is_sampled = decision.action == APPROVE and not decision.read
    parts = [
        kit.escape(_DECIDED[decision.action].format(**names)),
        "not read, but its sample was right" if is_sampled else "read" * decision.read,
        by,
        "held back" * (decision.held and not decision.undone),
        entry.taken_back_by and f"*taken back* by {_who(entry.taken_back_by)}",
        "*no longer counts*, because the example is gone"
        * (decision.undone and not entry.taken_back_by),
    ]
    return " · ".join(part for part in parts if part)


def _who(maintainer: str) -> str:
    """A mention in a modal shows the name and notifies nobody."""
    is_user = re.fullmatch(r"[UW][A-Z0-9_]+", maintainer)
    edit = "an edit of the " if maintainer == TRAINING_FILES else ""
    return f"<@{maintainer}>" if is_user else edit + kit.escape(maintainer)


def _by(made: Press | RecordedDecision, zone: tzinfo) -> str:
    return f"{_who(made.maintainer)} · {datetime.fromtimestamp(made.at, zone):%-d %b %Y, %H:%M}"


def _under(intents: Sequence[str], titles: Titles) -> str:
    names = some_of([titles.of(name) for name in intents], _INTENTS_SHOWN)
    return f" · {kit.escape(names)}" if intents else ""
