"""`/autolf review`: from the first screen, through the messages, to the last."""

import html
from collections.abc import Sequence

from bot.review import screen
from bot.review.batches import SCREEN_SIZE, WITHOUT_INTENT, Sitting, next_batch
from bot.review.overview import SITTING, overview
from bot.review.overview_views import first_screen
from bot.review.saving import point_out_hard_cases, save
from bot.review.undoing import take_back_press
from bot.review.views import not_saved_yet, saved_blocks, undone
from bot.slack import kit
from bot.slack.interaction import Interaction, Reply
from bot.slack.kit import Block
from bot.slack.routes import Routes
from bot.slack.widgets import stale
from storage.db import answers, examples, review_batches, review_queue
from storage.db.review_batches import ReviewBatch
from storage.formats.slack_markup import plain_text


def register(routes: Routes) -> None:
    routes.command("review [INTENT or NUMBER]", command, "Approve or correct autolf's suggestions")
    routes.action("review", show_overview)
    routes.action("review_start", start)
    routes.action("review_confusion", start_on_confusion)
    routes.action("review_skipped", start_on_skipped)
    routes.submit("review_save", save_and_go_on)
    routes.action("review_undo", undo)


def command(interaction: Interaction) -> Reply:
    if not interaction.argument:
        return show_overview(interaction)
    intents = examples.intents(interaction.db)
    typed = interaction.argument
    if intent := answers.intent_called(interaction.db, html.unescape(typed)):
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
        if hard := point_out_hard_cases(interaction.db, review_batch):
            return render(interaction, review_batch, not_saved_yet(hard))
        saved = save(interaction.workspace, interaction.user, review_batch)
    sitting = Sitting(review_batch.remaining, review_batch.only_intent, review_batch.of_skipped)
    return next_screen(interaction, sitting, saved_blocks(saved))


def undo(interaction: Interaction) -> Reply:
    db = interaction.db
    batch, review_batch_id = interaction.value
    with db.transaction():
        taken = take_back_press(db, batch, interaction.user) if batch else 0
        skipped = review_queue.undo_skips(db, review_batch_id)
        if not (taken or skipped):
            return out_of_date(interaction)
        review_batches.release(db, interaction.user)
        review_batches.unsave_choices(db, review_batch_id)
    return show_overview(interaction, undone(taken, skipped))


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
    return screen.view_of(interaction.db, review_batch, interaction.identity, above)


def out_of_date(interaction: Interaction) -> Block:
    return show_overview(interaction, stale())
