"""The presses on one message of a review: choosing its intent, editing it and masking it."""

from collections.abc import Callable
from dataclasses import replace

from bot.review import masking, masking_views
from bot.review.annotating import with_proposals
from bot.review.editing import edited
from bot.review.listeners import out_of_date, render
from bot.review.new_intents import intent_name, named_in, refuse_former_name
from bot.review.views import asking_form, edit_form, new_intent_form, shown_above
from bot.slack import kit
from bot.slack.interaction import Interaction, Pushed, Reply
from bot.slack.routes import Routes
from bot.slack.widgets import Titles, intent_options
from labeling.errors import InputError
from storage.db import examples, review_batches
from storage.db.decisions import APPROVE
from storage.db.review_batches import Item


def register(routes: Routes) -> None:
    routes.action("review_choose", choose)
    routes.options("review_pick", search_on_screen)
    routes.action("review_pick", pick)
    routes.action("review_menu", menu)
    routes.action("review_unmask", put_back)
    routes.options("review_mask", search_words)
    routes.action("review_mask", mask_more)
    routes.submit("review_edit", edit)
    routes.submit("review_new", name_new_intent)


def choose(interaction: Interaction) -> Reply:
    return _choose(interaction, *interaction.value)


def search_on_screen(interaction: Interaction) -> Reply:
    review_batch_id = int(interaction.block_id.partition(":")[0])
    return intent_options(
        _intents(interaction, review_batch_id), interaction.query, Titles.read(interaction.db)
    )


def pick(interaction: Interaction) -> Reply:
    review_batch_id, text_id, _ = interaction.block_id.split(":")
    return _choose(interaction, int(review_batch_id), int(text_id), APPROVE, interaction.value)


def menu(interaction: Interaction) -> Reply:
    review_batch_id, text_id, action = interaction.value
    if action not in ("edit", "new", "ask"):
        return _choose(interaction, review_batch_id, text_id, action, None)
    if (item := find_item(interaction, review_batch_id, text_id)) is None:
        return _show(interaction, review_batch_id)
    if action == "edit" and len(item.text) > kit.MAX_TEXT // 2:
        return _show(interaction, review_batch_id, "That text is too long to edit in Slack.")
    above = shown_above(interaction.body["view"], review_batch_id)
    if action != "ask":
        form = edit_form if action == "edit" else new_intent_form
        return Pushed(form(review_batch_id, item, above))
    others = [m for m in interaction.workspace.config.slack.maintainers if m != interaction.user]
    if not others:
        return _show(interaction, review_batch_id, "You are the only maintainer in autolf.toml.")
    return Pushed(asking_form(review_batch_id, item, above, others))


def edit(interaction: Interaction) -> Reply:
    review_batch_id, text_id, _ = interaction.value
    line = interaction.inputs["text"] or ""
    try:
        return _change(
            interaction,
            review_batch_id,
            text_id,
            lambda item: edited(interaction.workspace, item, line),
        )
    except InputError as error:
        return interaction.error("text", kit.clip(str(error), 1_000))


def put_back(interaction: Interaction) -> Reply:
    review_batch_id, text_id, token = interaction.value

    def change(item: Item) -> Item:
        value = kit.name_of(token, (old for old, _, _ in item.wording.replaced))
        return masking.put_back(interaction.workspace, item, value) if value else item

    return _change(interaction, review_batch_id, text_id, change)


def search_words(interaction: Interaction) -> Reply:
    review_batch_id, text_id, _ = interaction.block_id.split(":")
    item = find_item(interaction, int(review_batch_id), int(text_id))
    return masking_views.options(item, masking.maskable(item, interaction.query)) if item else []


def mask_more(interaction: Interaction) -> Reply:
    review_batch_id, text_id, _ = interaction.block_id.split(":")
    start, end, version = interaction.value

    def change(item: Item) -> Item:
        if kit.token(item.text) != version:
            return item
        return masking.mask_more(interaction.workspace, item, item.text[start:end])

    return _change(interaction, int(review_batch_id), int(text_id), change)


def name_new_intent(interaction: Interaction) -> Reply:
    review_batch_id, text_id, _ = interaction.value
    try:
        name = intent_name(interaction.inputs["name"], _intents(interaction, review_batch_id))
        refuse_former_name(interaction.db, name)
    except InputError as error:
        return interaction.error("name", str(error))
    return set_choice(interaction, review_batch_id, text_id, APPROVE, name)


def _intents(interaction: Interaction, review_batch_id: int) -> list[str]:
    review_batch = review_batches.find(interaction.db, review_batch_id, interaction.user)
    named = named_in(review_batch.items if review_batch else [])
    return list(dict.fromkeys([*named, *examples.intents(interaction.db)]))


def _choose(
    interaction: Interaction, review_batch_id: int, text_id: int, action: str, token: str | None
) -> Reply:
    intent = kit.name_of(token, _intents(interaction, review_batch_id)) if token else None
    if action == APPROVE and intent is None:
        return _show(interaction, review_batch_id, "That intent no longer exists.")
    return set_choice(interaction, review_batch_id, text_id, action, intent)


def set_choice(
    interaction: Interaction, review_batch_id: int, text_id: int, action: str, intent: str | None
) -> Reply:
    is_new = intent not in (None, *examples.intents(interaction.db))

    def chosen(item: Item) -> Item:
        changed = replace(item, action=action, intent=intent, is_new_intent=is_new)
        if intent == item.intent or item.is_labelled or (item.is_edited and item.entities):
            return changed
        return with_proposals(interaction.db, changed)

    return _change(interaction, review_batch_id, text_id, chosen)


def _change(
    interaction: Interaction, review_batch_id: int, text_id: int, change: Callable[[Item], Item]
) -> Reply:
    if item := find_item(interaction, review_batch_id, text_id):
        item = replace(change(item), is_checked=True)
        review_batches.choose(interaction.db, review_batch_id, interaction.user, item)
    return _show(interaction, review_batch_id)


def find_item(interaction: Interaction, review_batch_id: int, text_id: int) -> Item | None:
    review_batch = review_batches.find(interaction.db, review_batch_id, interaction.user)
    return (
        next((item for item in review_batch.items if item.text_id == text_id), None)
        if review_batch
        else None
    )


def _show(interaction: Interaction, review_batch_id: int, remark: str = "") -> Reply:
    review_batch = review_batches.find(interaction.db, review_batch_id, interaction.user)
    if review_batch is None:
        return out_of_date(interaction)
    above = (
        [kit.section(remark)] if remark else shown_above(interaction.body["view"], review_batch_id)
    )
    return render(interaction, review_batch, above)
