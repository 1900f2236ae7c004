"""Choices about one message on a review screen. They count once the screen is saved."""

from collections.abc import Callable
from dataclasses import replace

from bot.review.annotating import with_proposals
from bot.review.new_intents import add_intent
from bot.review.presenting import as_example
from bot.slack.blocks import kit
from bot.slack.blocks.intents import intent_options, new_intent_fields
from bot.slack.blocks.review import edit_form, new_intent_form, shown_above
from bot.slack.interaction import Interaction, Reply
from bot.slack.listeners.review import out_of_date, render
from bot.slack.routes import Routes
from labeling.errors import InputError
from labeling.examples import Example
from labeling.masking import mask_example
from storage.db import examples, screens
from storage.db.decisions import APPROVE
from storage.db.screens import Item
from storage.rasa.markup import example_as_written, parse_annotated


def register(routes: Routes) -> None:
    routes.action("review_choose", choose)
    routes.options("review_pick", search_intents)
    routes.action("review_pick", pick)
    routes.action("review_menu", menu)
    routes.submit("review_edit", edit)
    routes.submit("review_new", name_new_intent)
    routes.action("review_back", lambda interaction: _show(interaction, interaction.value))


def choose(interaction: Interaction) -> Reply:
    return _choose(interaction, *interaction.value)


def search_intents(interaction: Interaction) -> Reply:
    return intent_options(examples.intents(interaction.db), interaction.query)


def pick(interaction: Interaction) -> Reply:
    screen_id, text_id, _ = interaction.block_id.split(":")
    return _choose(interaction, int(screen_id), int(text_id), APPROVE, interaction.value)


def menu(interaction: Interaction) -> Reply:
    screen_id, text_id, action = interaction.value
    if action not in ("edit", "new"):
        return _choose(interaction, screen_id, text_id, action, None)
    if (item := _find(interaction, screen_id, text_id)) is None:
        return _show(interaction, screen_id)
    if action == "edit":
        if len(item.text) > kit.MAX_TEXT // 2:
            return _show(interaction, screen_id, "That text is too long to edit in Slack.")
        return edit_form(screen_id, item)
    return new_intent_form(screen_id, item, new_intent_fields(text_id))


def edit(interaction: Interaction) -> Reply:
    try:
        typed, entities = parse_annotated(interaction.inputs["text"] or "")
    except ValueError as error:
        return interaction.error("text", str(error))
    shown = as_example(interaction.workspace, typed)
    if not shown.text:
        return interaction.error("text", "An example needs some text.")
    example = Example(typed, "", entities)
    if entities:
        example = mask_example(
            example_as_written(example), interaction.workspace.config.privacy.mask
        )

    def edited(item: Item) -> Item:
        text = example.text if entities else shown.text
        stand_ins = [*item.masked, *(shown.text[span.start : span.end] for span in shown.spans)]
        masked = [stand_in for stand_in in dict.fromkeys(stand_ins) if stand_in in text]
        item = replace(item, text=text, masked=masked, entities=example.entities, unannotated=[])
        return replace(item, is_edited=True)

    screen_id, text_id = interaction.value
    return _change(interaction, screen_id, text_id, edited)


def name_new_intent(interaction: Interaction) -> Reply:
    screen_id, text_id = interaction.value
    if _find(interaction, screen_id, text_id) is None:
        return _show(interaction, screen_id)
    try:
        name = add_intent(interaction.workspace, interaction.inputs["name"], interaction.user)
    except InputError as error:
        return interaction.error("name", str(error))
    return _choose(interaction, screen_id, text_id, APPROVE, kit.token(name))


def _choose(
    interaction: Interaction, screen_id: int, text_id: int, action: str, token: str | None
) -> Reply:
    intent = kit.name_of(token, examples.intents(interaction.db)) if token else None
    if action == APPROVE and intent is None:
        return _show(interaction, screen_id, "That intent no longer exists.")

    def chosen(item: Item) -> Item:
        if intent == item.intent or (item.is_edited and item.entities):
            return replace(item, action=action, intent=intent)
        return with_proposals(interaction.db, replace(item, action=action, intent=intent))

    return _change(interaction, screen_id, text_id, chosen)


def _change(
    interaction: Interaction, screen_id: int, text_id: int, change: Callable[[Item], Item]
) -> Reply:
    if item := _find(interaction, screen_id, text_id):
        screens.update(interaction.db, screen_id, replace(change(item), is_checked=True))
    return _show(interaction, screen_id)


def _find(interaction: Interaction, screen_id: int, text_id: int) -> Item | None:
    screen = screens.find(interaction.db, screen_id, interaction.user)
    return (
        next((item for item in screen.items if item.text_id == text_id), None) if screen else None
    )


def _show(interaction: Interaction, screen_id: int, remark: str = "") -> Reply:
    screen = screens.find(interaction.db, screen_id, interaction.user)
    if screen is None:
        return out_of_date(interaction)
    above = [kit.section(remark)] if remark else shown_above(interaction.body["view"], screen_id)
    return render(interaction, screen, above)
