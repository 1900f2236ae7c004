"""`/autolf audit`: keeping, moving and removing suspect examples."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from bot import jobs
from bot.curation import audit_views as views
from bot.curation.correcting import correct, example_of
from bot.curation.due import has_news_for_audit
from bot.review.saving import request_refit
from bot.slack import kit
from bot.slack.interaction import Interaction, Reply
from bot.slack.kit import Block
from bot.slack.routes import Routes
from bot.slack.widgets import Page, Titles, remark, search_intents, stale
from bot.workspace import Workspace
from storage.db import Database, decisions, examples, suspects
from storage.db.decisions import KEEP, MOVE, REMOVE
from storage.db.suspects import Suspect


def register(routes: Routes) -> None:
    def turn_page(listing: str, interaction: Interaction) -> Reply:
        return _LISTINGS[listing](interaction.workspace, interaction.value or 0, ())

    routes.command("audit", command, "Check examples that look wrong")
    routes.action("suspects_check", check_now)
    routes.action("suspects", lambda interaction: turn_page("suspects", interaction))
    routes.action("overlaps", lambda interaction: turn_page("overlaps", interaction))
    routes.action("suspect", lambda interaction: _decide(interaction, *interaction.value))
    routes.options("suspect_move", search_intents)
    routes.action("suspect_move", move)
    routes.action("suspect_undo", undo)


def command(interaction: Interaction) -> Reply:
    if has_news_for_audit(interaction.db):
        return check_now(interaction)
    return _suspects(interaction.workspace, 0, ())


def check_now(interaction: Interaction) -> Reply:
    jobs.Audit().request(interaction.db)
    return _suspects(interaction.workspace, 0, ())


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
    return _LISTINGS[listing](
        interaction.workspace, number, remark("Undone.") if undone else stale()
    )


def _decide(
    interaction: Interaction,
    listing: str,
    number: int,
    key: str,
    own: str,
    action: str,
    target: str | None,
) -> Block:
    db, decision = interaction.db, None
    with db.transaction():
        intents = examples.intents(db)
        intent, new = kit.name_of(own, intents), kit.name_of(target or "", intents)
        if intent and (new or action == REMOVE):
            decision = correct(db, key, intent, action, new, interaction.user)
    above = views.corrected(decision, listing, number, Titles.read(db)) if decision else stale()
    return _LISTINGS[listing](interaction.workspace, number, above)


def _suspects(workspace: Workspace, number: int, above: Sequence[Block]) -> Block:
    db = workspace.db
    check = _last_check(workspace)  # first, so that the findings are at least as new as it says
    found = suspects.still_open(db)
    page = Page(number, views.PAGE_SIZE, len(found))
    shown = _with_texts(db, found[page.rows])
    return views.suspects_view(
        shown, page, len(suspects.overlaps(db)), check, Titles.read(db), above
    )


def _overlaps(workspace: Workspace, number: int, above: Sequence[Block]) -> Block:
    db = workspace.db
    found = suspects.overlaps(db)
    page = Page(number, views.OVERLAPS_A_PAGE, len(found))
    pairs = [(overlap, _with_texts(db, overlap.sides)) for overlap in found[page.rows]]
    return views.overlaps_view(pairs, page, Titles.read(db), above)


def _last_check(workspace: Workspace) -> views.Check:
    is_under_way = jobs.Audit.is_requested(workspace.db)
    seconds = jobs.Audit.record(workspace.db).succeeded_at
    at = datetime.fromtimestamp(seconds, workspace.config.schedule.time_zone) if seconds else None
    return views.Check(at, is_under_way)


def _with_texts(db: Database, found: Iterable[Suspect]) -> list[views.Shown]:
    return [(s, example.text) for s in found if (example := example_of(db, s.key, s.intent))]


_LISTINGS = {"suspects": _suspects, "overlaps": _overlaps}
