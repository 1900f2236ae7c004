"""Choices about one message on a review screen. They count once the screen is saved."""

from collections.abc import Callable
from dataclasses import replace

from bot.review.annotating import with_proposals
from bot.review.editing import edited
from bot.review.new_intents import intent_name, named_in
from bot.slack.blocks import kit
from bot.slack.blocks.intents import intent_options
from bot.slack.blocks.review import edit_form, new_intent_form, shown_above
from bot.slack.interaction import Interaction, Pushed, Reply
from bot.slack.listeners.review import out_of_date, render
from bot.slack.routes import Routes
from labeling.errors import InputError
from storage.db import examples, review_batches
from storage.db.decisions import APPROVE
from storage.db.review_batches import Item


def register(routes: Routes) -> None:
    routes.action("review_choose", choose)
    routes.options("review_pick", search_on_screen)
    routes.action("review_pick", pick)
    routes.action("review_menu", menu)
    routes.submit("review_edit", edit)
    routes.submit("review_new", name_new_intent)


def choose(interaction: Interaction) -> Reply:
    return _choose(interaction, *interaction.value)


def search_intents(interaction: Interaction) -> Reply:
    return intent_options(examples.intents(interaction.db), interaction.query)


def search_on_screen(interaction: Interaction) -> Reply:
    screen_id = int(interaction.block_id.partition(":")[0])
    return intent_options(_intents(interaction, screen_id), interaction.query)


def pick(interaction: Interaction) -> Reply:
    screen_id, text_id, _ = interaction.block_id.split(":")
    return _choose(interaction, int(screen_id), int(text_id), APPROVE, interaction.value)


def menu(interaction: Interaction) -> Reply:
    screen_id, text_id, action = interaction.value
    if action not in ("edit", "new"):
        return _choose(interaction, screen_id, text_id, action, None)
    if (item := _find(interaction, screen_id, text_id)) is None:
        return _show(interaction, screen_id)
    if action == "edit" and len(item.text) > kit.MAX_TEXT // 2:
        return _show(interaction, screen_id, "That text is too long to edit in Slack.")
    form = edit_form if action == "edit" else new_intent_form
    return Pushed(form(screen_id, item, shown_above(interaction.body["view"], screen_id)))


def edit(interaction: Interaction) -> Reply:
    screen_id, text_id, _ = interaction.value
    line = interaction.inputs["text"] or ""
    try:
        return _change(
            interaction, screen_id, text_id, lambda item: edited(interaction.workspace, item, line)
        )
    except InputError as error:
        return interaction.error("text", kit.clip(str(error), 1_000))


def name_new_intent(interaction: Interaction) -> Reply:
    screen_id, text_id, _ = interaction.value
    try:
        name = intent_name(interaction.inputs["name"], _intents(interaction, screen_id))
    except InputError as error:
        return interaction.error("name", str(error))
    return _set(interaction, screen_id, text_id, APPROVE, name)


def _intents(interaction: Interaction, screen_id: int) -> list[str]:
    screen = review_batches.find(interaction.db, screen_id, interaction.user)
    named = named_in(screen.items if screen else [])
    return list(dict.fromkeys([*named, *examples.intents(interaction.db)]))


def _choose(
    interaction: Interaction, screen_id: int, text_id: int, action: str, token: str | None
) -> Reply:
    intent = kit.name_of(token, _intents(interaction, screen_id)) if token else None
    if action == APPROVE and intent is None:
        return _show(interaction, screen_id, "That intent no longer exists.")
    return _set(interaction, screen_id, text_id, action, intent)


def _set(
    interaction: Interaction, screen_id: int, text_id: int, action: str, intent: str | None
) -> Reply:
    is_new = intent not in (None, *examples.intents(interaction.db))

    def chosen(item: Item) -> Item:
        changed = replace(item, action=action, intent=intent, is_new_intent=is_new)
        if intent == item.intent or (item.is_edited and item.entities):
            return changed
        return with_proposals(interaction.db, changed)

    return _change(interaction, screen_id, text_id, chosen)


def _change(
    interaction: Interaction, screen_id: int, text_id: int, change: Callable[[Item], Item]
) -> Reply:
    if item := _find(interaction, screen_id, text_id):
        item = replace(change(item), is_checked=True)
        review_batches.choose(interaction.db, screen_id, interaction.user, item)
    return _show(interaction, screen_id)


def _find(interaction: Interaction, screen_id: int, text_id: int) -> Item | None:
    screen = review_batches.find(interaction.db, screen_id, interaction.user)
    return (
        next((item for item in screen.items if item.text_id == text_id), None) if screen else None
    )


def _show(interaction: Interaction, screen_id: int, remark: str = "") -> Reply:
    screen = review_batches.find(interaction.db, screen_id, interaction.user)
    if screen is None:
        return out_of_date(interaction)
    above = [kit.section(remark)] if remark else shown_above(interaction.body["view"], screen_id)
    return render(interaction, screen, above)
