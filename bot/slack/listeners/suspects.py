"""`/autolf audit`: keeping, moving and removing suspect examples."""

from collections.abc import Iterable, Sequence

from bot.curation.correcting import correct, example_of
from bot.review.saving import request_refit
from bot.slack.blocks import kit
from bot.slack.blocks import suspects as views
from bot.slack.blocks.kit import Block
from bot.slack.blocks.paging import Page
from bot.slack.blocks.remarks import remark, stale
from bot.slack.interaction import Interaction, Reply
from bot.slack.listeners.review_items import search_intents
from bot.slack.routes import Routes
from storage.db import Database, decisions, examples, suspects
from storage.db.decisions import KEEP, MOVE, REMOVE
from storage.db.suspects import Suspect


def register(routes: Routes) -> None:
    def turn_page(listing: str, interaction: Interaction) -> Reply:
        return _LISTINGS[listing](interaction.db, interaction.value or 0, ())

    routes.command("audit", lambda i: turn_page("suspects", i), "Check examples that look wrong")
    routes.action("suspects", lambda interaction: turn_page("suspects", interaction))
    routes.action("overlaps", lambda interaction: turn_page("overlaps", interaction))
    routes.action("suspect", lambda interaction: _decide(interaction, *interaction.value))
    routes.options("suspect_move", search_intents)
    routes.action("suspect_move", move)
    routes.action("suspect_undo", undo)


def move(interaction: Interaction) -> Reply:
    listing, number, key, own, _ = interaction.block_id.split(":")
    action = KEEP if interaction.value == own else MOVE
    return _decide(interaction, listing, int(number), key, own, action, interaction.value)


def undo(interaction: Interaction) -> Reply:
    db = interaction.db
    listing, number, decision_id = interaction.value
    with db.transaction():
        if undone := decisions.undo(db, [decision_id], interaction.user):
            request_refit(db)
    return _LISTINGS[listing](db, number, remark("Undone.") if undone else stale())


def _decide(
    interaction: Interaction,
    listing: str,
    number: int,
    key: str,
    own: str,
    action: str,
    target: str | None,
) -> Block:
    db, verdict = interaction.db, None
    with db.transaction():
        intents = examples.intents(db)
        intent, new = kit.name_of(own, intents), kit.name_of(target or "", intents)
        if intent and (new or action == REMOVE):
            verdict = correct(db, key, intent, action, new, interaction.user)
    above = views.corrected(verdict, listing, number) if verdict else stale()
    return _LISTINGS[listing](db, number, above)


def _suspects(db: Database, number: int, above: Sequence[Block]) -> Block:
    found = suspects.still_open(db)
    page = Page(number, views.PAGE_SIZE, len(found))
    shown = _with_texts(db, found[page.rows])
    return views.suspects_view(shown, page, len(suspects.overlaps(db)), above)


def _overlaps(db: Database, number: int, above: Sequence[Block]) -> Block:
    found = suspects.overlaps(db)
    page = Page(number, views.OVERLAPS_A_PAGE, len(found))
    pairs = [(overlap, _with_texts(db, overlap.sides)) for overlap in found[page.rows]]
    return views.overlaps_view(pairs, page, above)


def _with_texts(db: Database, found: Iterable[Suspect]) -> list[views.Shown]:
    return [(s, example.text) for s in found if (example := example_of(db, s.key, s.intent))]


_LISTINGS = {"suspects": _suspects, "overlaps": _overlaps}
