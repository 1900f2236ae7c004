"""`/autolf history`: looking at past decisions, and taking them back."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from bot.review import history_views as views
from bot.review.history_views import PAGE_SIZE, Entry, Listing
from bot.review.undoing import affected_by, put_back, take_back
from bot.slack import kit
from bot.slack.interaction import Interaction, Reply
from bot.slack.kit import Block
from bot.slack.routes import Routes
from bot.slack.widgets import Page, Titles, intent_options, stale
from storage.db import decisions, history
from storage.db.history import Scope


def register(routes: Routes) -> None:
    routes.command("history", show_presses, "See past decisions, and take any back")
    routes.action("history", show_presses)
    routes.action("history_list", turn_page)
    routes.action("history_find", lambda interaction: views.find_form(_zone(interaction)))
    routes.options("history_intent", search_intents)
    routes.submit("history_found", find)
    routes.action("history_take_back", take_them_back)
    routes.action("history_undo", undo_take_back)


def show_presses(interaction: Interaction, above: Sequence[Block] = ()) -> Block:
    db = interaction.db
    wanted = 0 if above else interaction.value or 0
    page = Page(wanted, PAGE_SIZE, history.count_presses(db))
    presses = history.presses(db, page.rows.start, PAGE_SIZE)
    held = decisions.count_held(db)
    return views.history_view(presses, page, held, _zone(interaction), Titles.read(db), above)


def search_intents(interaction: Interaction) -> Reply:
    db = interaction.db
    return intent_options(history.intents(db, Scope()), interaction.query, Titles.read(db))


def find(interaction: Interaction) -> Reply:
    inputs = interaction.inputs
    if not any(inputs.values()):
        return interaction.error("person", "Choose a person, an intent or a day.")
    since = _midnight(interaction, inputs["first_day"], days_later=0)
    before = _midnight(interaction, inputs["last_day"], days_later=1)
    if since and before and before <= since:
        return interaction.error("last_day", "This is before the first day.")
    value = {"maintainer": inputs["person"], "intent": inputs["intent"]}
    scope = _scope(interaction, value | {"since": since, "before": before})
    return show_decisions(interaction, scope) if scope else show_presses(interaction, stale())


def turn_page(interaction: Interaction) -> Reply:
    value, number = interaction.value
    if scope := _scope(interaction, value):
        return show_decisions(interaction, scope, number)
    return show_presses(interaction, stale())


def take_them_back(interaction: Interaction) -> Reply:
    db = interaction.db
    value, number, only, fingerprint = interaction.value
    if (scope := _scope(interaction, value)) is None:
        return show_presses(interaction, stale())
    with db.transaction():
        affected = affected_by(
            db, [each for each in history.standing(db, scope) if only in (None, each)]
        )
        above = stale()
        if affected.fingerprint == fingerprint:
            above = views.taken_back(
                affected, [value, number, take_back(db, affected, interaction.user)]
            )
    return show_decisions(interaction, scope, number, above)


def undo_take_back(interaction: Interaction) -> Reply:
    value, number, batch = interaction.value
    restored, overtaken = put_back(interaction.db, batch, interaction.user)
    above = views.put_back(restored, overtaken) if restored else stale()
    if scope := _scope(interaction, value):
        return show_decisions(interaction, scope, number, above)
    return show_presses(interaction, above)


def show_decisions(
    interaction: Interaction, scope: Scope, number: int = 0, above: Sequence[Block] = ()
) -> Block:
    db = interaction.db
    tally = history.tally(db, scope)
    page = Page(number, PAGE_SIZE, tally.actions.total() + tally.unread + tally.undone)
    recorded = history.page(db, scope, page.rows.start, PAGE_SIZE)
    undoers = history.taken_back_by(db, [decision.id for decision in recorded])
    entries = [
        Entry(v, None if v.undone else affected_by(db, [v.id]), undoers.get(v.id)) for v in recorded
    ]
    listing = Listing(scope, tally, affected_by(db, history.standing(db, scope)), entries, page)
    return views.listing_view(listing, _zone(interaction), Titles.read(db), above)


def _scope(interaction: Interaction, value: dict[str, Any]) -> Scope | None:
    """None if its intent is gone: without it, the scope would take in every other."""
    if not value.get("intent"):
        return Scope(**value)
    intent = kit.name_of(value["intent"], history.intents(interaction.db, Scope()))
    return replace(Scope(**value), intent=intent) if intent else None


def _midnight(interaction: Interaction, day: str | None, days_later: int) -> float | None:
    if day is None:
        return None
    start = datetime.combine(date.fromisoformat(day), time(), _zone(interaction))
    return (start + timedelta(days=days_later)).timestamp()


def _zone(interaction: Interaction) -> ZoneInfo:
    return interaction.workspace.config.schedule.time_zone
