"""`/autolf search`: finding logged messages, and labelling the selected ones."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any

from bot import jobs
from bot.review.new_intents import intent_name
from bot.review.undoing import take_back_press
from bot.search import labelling, screen, views
from bot.search.screen import LONGEST_WORDS, MOST_SELECTED, Search
from bot.slack import kit, later
from bot.slack.interaction import Errand, Interaction, Reply
from bot.slack.kit import Block
from bot.slack.routes import Routes
from bot.slack.widgets import Titles, remark, search_intents, stale
from bot.workspace import Workspace
from labeling.errors import InputError
from labeling.text import one_line, well_formed
from storage.db import examples
from storage.formats.slack_markup import plain_text

_CHANNEL = re.compile(r"(?:\bin:)?<#(\w+)(?:\|[^>]*)?>")
_TOO_LONG = f"A search takes up to {LONGEST_WORDS} characters."
_LONGEST_OPTION_VALUE = 150


def register(routes: Routes) -> None:
    routes.command("search [WORDS]", command, "Find logged messages, and label them")
    routes.submit("search_words", search_again)
    routes.options("search_intent", lambda i: [views.ANY_INTENT, *search_intents(i)])
    routes.action("search_intent", lambda i: _anew(i, intent=i.value))
    routes.action("search_confidence", lambda i: _anew(i, confidence=i.value))
    routes.action("search_period", lambda i: _anew(i, period=i.value))
    routes.action("search_channel", lambda i: _anew(i, channel=i.value))
    routes.action("search_page", lambda i: _show(i, screen.begun(i.db, _now(i, page=i.value))))
    routes.action("search_select", select)
    routes.action("search_unselect", unselect)
    routes.action("search_clear", lambda i: _show(i, _now(i, selected=[]), _above(i)))
    routes.options("search_label", labels)
    routes.action("search_label", label)
    routes.action("search_undo", undo)


def command(interaction: Interaction) -> Reply:
    channel = _CHANNEL.search(interaction.argument)
    words = _words(plain_text(_CHANNEL.sub(" ", interaction.argument, count=1)))
    search = Search(words, channel=channel[1] if channel else None)
    return _show(interaction, screen.begun(interaction.db, search))


def search_again(interaction: Interaction) -> Reply:
    try:
        return _anew(interaction)
    except InputError as error:
        return interaction.error("words", str(error))


def select(interaction: Interaction) -> Reply:
    search = _now(interaction)
    selected = list(dict.fromkeys([*search.selected, *interaction.value]))
    if len(selected) > MOST_SELECTED:
        advice = f"Up to {MOST_SELECTED} can be selected. Label those first."
        return _show(interaction, search, remark(advice))
    return _show(interaction, replace(search, selected=selected), _above(interaction))


def unselect(interaction: Interaction) -> Reply:
    selected = [text_id for text_id in _now(interaction).selected if text_id != interaction.value]
    return _show(interaction, _now(interaction, selected=selected), _above(interaction))


def labels(interaction: Interaction) -> Reply:
    options, intents = search_intents(interaction), examples.intents(interaction.db)
    with suppress(InputError):  # what was typed is no name
        name = intent_name(interaction.query, intents)
        new = kit.option(f"New intent: {name}", {"new": name})
        if name not in intents and len(new["value"]) <= _LONGEST_OPTION_VALUE:
            options.append(new)
    no_intent = kit.option("Fits no intent", None)
    return [*options, no_intent] if interaction.query else [no_intent, *options]


def label(interaction: Interaction) -> Reply:
    search, chosen = _now(interaction), interaction.value
    if not search.selected:
        return _show(interaction, search, remark("Select some messages first."))
    try:
        with interaction.db.transaction():
            intents = examples.intents(interaction.db)
            is_new = isinstance(chosen, dict)
            intent = intent_name(chosen["new"], intents) if is_new else kit.name_of(chosen, intents)
            if chosen and not intent:
                return _show(interaction, search, remark("That intent no longer exists."))
            recorded = labelling.label(
                interaction.workspace, search.selected, intent, interaction.user
            )
    except InputError as error:
        return _show(interaction, search, remark(str(error)))
    above = views.labelled(recorded, len(search.selected), Titles.read(interaction.db))
    return _show(interaction, replace(search, selected=[]) if recorded else search, above)


def undo(interaction: Interaction) -> Reply:
    taken = take_back_press(interaction.db, interaction.value, interaction.user)
    above = remark(f"Undone: {kit.count(taken, 'decision')} taken back.") if taken else stale()
    return _show(interaction, _now(interaction), above)


def finish(workspace: Workspace, job: jobs.Search) -> str:
    def make() -> Block:
        return _view(workspace, screen.finished(workspace, Search(**job.search)), job.above)

    later.fill(workspace.db, job.external_id, make, named_by="external_id")
    return "Finished a search."


def _words(typed: str) -> str:
    words = one_line(well_formed(typed))
    if kit.clip(words, LONGEST_WORDS) != words:
        raise InputError(_TOO_LONG)
    return words


def _now(interaction: Interaction, **changes: Any) -> Search:
    return Search(**interaction.carried | changes)


def _anew(interaction: Interaction, **changes: Any) -> Reply:
    """With the words as they stand in the box, also where they were not submitted."""
    words = _words(interaction.inputs["words"] or "")
    search = _now(interaction, words=words, page=0, **changes)
    return _show(interaction, screen.begun(interaction.db, search))


def _above(interaction: Interaction) -> list[Block]:
    """The last remark stays, with its Undo."""
    blocks = interaction.body["view"]["blocks"]
    return blocks[: [block["type"] for block in blocks].index("input")]


def _show(interaction: Interaction, search: Search, above: Sequence[Block] = ()) -> Reply:
    view = _view(interaction.workspace, search, above)
    if not search.is_pending:
        return view
    job = jobs.Search(view["external_id"], asdict(search), list(above))
    return Errand(view, lambda *_: job.request(interaction.db))


def _view(workspace: Workspace, search: Search, above: Sequence[Block]) -> Block:
    db, results = workspace.db, labelling.results(workspace, search.shown)
    return views.search_view(search, search.intent_name(db), results, Titles.read(db), above)
