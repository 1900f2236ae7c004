"""`/autolf review`: from the first screen, through the messages, to the last."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from bot.review import masking, masking_views
from bot.review.aids import aids_for
from bot.review.annotating import with_proposals
from bot.review.batches import SCREEN_SIZE, WITHOUT_INTENT, Sitting, next_batch
from bot.review.editing import edited
from bot.review.former_names import refuse_former_name
from bot.review.overview import SITTING, overview
from bot.review.overview_views import first_screen
from bot.review.saving import hold_back_once, intent_name, named_in, save
from bot.review.undoing import reach_of, take_back
from bot.review.views import (
    Blind,
    Reasons,
    Sample,
    asking_form,
    edit_form,
    new_intent_form,
    not_saved_yet,
    saved_blocks,
    screen_view,
    shown_above,
    undone,
)
from bot.slack import kit
from bot.slack.interaction import Interaction, Pushed, Reply
from bot.slack.kit import Block
from bot.slack.routes import Routes
from bot.slack.widgets import Titles, intent_options, stale
from labeling.errors import InputError
from storage.db import (
    answers,
    examples,
    groups,
    history,
    review_batches,
    review_queue,
    spot_checks,
    training_data,
)
from storage.db.decisions import APPROVE
from storage.db.history import Scope
from storage.db.review_batches import Item, ReviewBatch
from storage.db.review_queue import Suggestion
from storage.formats.slack_markup import plain_text


def register(routes: Routes) -> None:
    routes.command("review [INTENT or NUMBER]", command, "Approve or correct autolf's suggestions")
    routes.action("review", show_overview)
    routes.action("review_start", start)
    routes.action("review_confusion", start_on_confusion)
    routes.action("review_skipped", start_on_skipped)
    routes.submit("review_save", save_and_go_on)
    routes.action("review_undo", undo)
    routes.action("review_choose", choose)
    routes.options("review_pick", search_on_screen)
    routes.action("review_pick", pick)
    routes.action("review_menu", menu)
    routes.action("review_unmask", put_back)
    routes.options("review_mask", search_words)
    routes.action("review_mask", mask_more)
    routes.submit("review_edit", edit)
    routes.submit("review_new", name_new_intent)


def command(interaction: Interaction) -> Reply:
    if not interaction.argument:
        return show_overview(interaction)
    intents = examples.intents(interaction.db)
    titles = answers.titles(interaction.db)
    by_spelling = {kit.escape(title).casefold(): name for name, title in titles.items()}
    by_spelling |= {kit.escape(name).casefold(): name for name in intents}
    by_spelling |= {kit.escape(name): name for name in intents}
    typed = interaction.argument
    if intent := by_spelling.get(typed) or by_spelling.get(typed.casefold()):
        return next_screen(interaction, Sitting(SITTING, intent))
    if typed.isdecimal() and len(typed) < 7:
        return next_screen(interaction, Sitting(int(typed)))
    close = [name for name in intents if typed.casefold() in name.casefold()][:5]
    hint = f" Did you mean {', '.join(close)}?" if close else ""
    return f"There is no intent {plain_text(typed)}.{hint}"


def show_overview(interaction: Interaction, above: Sequence[Block] = ()) -> Block:
    if left := len(review_queue.left_unsaved(interaction.db, interaction.user)):
        text = f"Your unsaved choices on {kit.count(left, 'message')} are kept for the next review."
        above = [*above, kit.note(text)]
    return first_screen(overview(interaction.workspace), above)


def start(interaction: Interaction) -> Reply:
    names = [*examples.intents(interaction.db), WITHOUT_INTENT]
    return next_screen(interaction, Sitting(SITTING, kit.name_of(interaction.value, names)))


def start_on_confusion(interaction: Interaction) -> Reply:
    intents = examples.intents(interaction.db)
    one, other = (kit.name_of(token, intents) or WITHOUT_INTENT for token in interaction.value)
    return next_screen(interaction, Sitting(SCREEN_SIZE, between=(one, other)))


def start_on_skipped(interaction: Interaction) -> Reply:
    """No more than there are, so that one that is skipped again does not come round again."""
    skipped = review_queue.unclaimed(interaction.db, review_queue.skipped(interaction.db))
    return next_screen(interaction, Sitting(min(len(skipped), SITTING), of_skipped=True))


def save_and_go_on(interaction: Interaction) -> Reply:
    with interaction.db.transaction():
        review_batch = review_batches.find(interaction.db, interaction.value, interaction.user)
        if review_batch is None:
            return out_of_date(interaction)
        if hard := hold_back_once(interaction.db, review_batch):
            return render(interaction, review_batch, not_saved_yet(hard))
        saved = save(interaction.workspace, interaction.user, review_batch)
    sitting = Sitting(review_batch.remaining, review_batch.only_intent, review_batch.of_skipped)
    return next_screen(interaction, sitting, saved_blocks(saved))


def undo(interaction: Interaction) -> Reply:
    db = interaction.db
    batch, review_batch_id = interaction.value
    with db.transaction():
        reach = reach_of(db, history.standing(db, Scope(batch=batch)) if batch else [])
        skipped = review_queue.undo_skips(db, review_batch_id)
        if not (reach.total or skipped):
            return out_of_date(interaction)
        take_back(db, reach, interaction.user)
        review_batches.release(db, interaction.user)
        review_batches.unsave_choices(db, review_batch_id)
    return show_overview(interaction, undone(reach.total, skipped))


def put_aside(interaction: Interaction) -> None:
    """A closed screen's messages are free for the other maintainers. Its choices are kept."""
    if interaction.body["view"].get("callback_id") == "review_save":
        review_batches.close(interaction.db, interaction.value, interaction.user)


def next_screen(interaction: Interaction, sitting: Sitting, above: Sequence[Block] = ()) -> Block:
    review_batch = next_batch(interaction.workspace, interaction.user, sitting)
    if review_batch and any(item.is_checked for item in review_batch.items):
        above = [*above, kit.note("The choices that you had not saved are as you left them.")]
    if review_batch:
        return render(interaction, review_batch, above)
    if sitting.messages and overview(interaction.workspace).total:
        text = (
            "Nothing more of that kind can be reviewed now. Other maintainers may have some open."
        )
        above = [*above, kit.note(text)]
    return show_overview(interaction, above)


def render(
    interaction: Interaction, review_batch: ReviewBatch, above: Sequence[Block] = ()
) -> Block:
    db = interaction.db
    suggestions = review_queue.suggestions(db, [item.text_id for item in review_batch.items])
    reasons = {
        text_id: _reasons(interaction, suggestion) for text_id, suggestion in suggestions.items()
    }
    group = groups.current(db) if review_batch.group_id else None
    sample = Sample(len(group.sample), group.sample_left, group.unread) if group else None
    drawn = [item.text_id for item in review_batch.items if item.is_spot_check]
    blind = Blind(examples.intents(db), spot_checks.contexts(db, drawn))
    out_of_scope = examples.out_of_scope_intent(db)
    aids = aids_for(db, review_batch)
    return screen_view(
        review_batch, reasons, sample, out_of_scope, above, blind, aids, Titles.read(db)
    )


def out_of_date(interaction: Interaction) -> Block:
    return show_overview(interaction, stale())


def _reasons(interaction: Interaction, suggestion: Suggestion) -> Reasons:
    nearest = suggestion.nearest_key and training_data.confirmed(
        interaction.db, suggestion.nearest_key
    )
    url = (
        suggestion.channel
        and suggestion.ts
        and interaction.identity.link(suggestion.channel, suggestion.ts)
    )
    return Reasons(suggestion, nearest.text if nearest else None, url)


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
