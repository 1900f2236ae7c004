"""`/autolf review`: from the first screen, through the messages, to the last."""

from collections.abc import Sequence

from bot.curation.taking_back import reach_of, take_back
from bot.review.dealing import WITHOUT_INTENT, Sitting, deal
from bot.review.overview import SITTING, overview
from bot.review.saving import hold_back_once, save
from bot.slack.blocks import kit
from bot.slack.blocks.kit import Block
from bot.slack.blocks.overview import first_screen
from bot.slack.blocks.remarks import stale
from bot.slack.blocks.review import (
    Reasons,
    Sample,
    not_saved_yet,
    saved_blocks,
    screen_view,
    undone,
)
from bot.slack.interaction import Interaction, Reply
from bot.slack.routes import Routes
from storage.db import examples, groups, history, review_batches, review_queue
from storage.db.history import Scope
from storage.db.review_batches import ReviewBatch
from storage.db.review_queue import Suggestion
from storage.formats.slack_markup import plain_text


def register(routes: Routes) -> None:
    routes.command("review [INTENT or NUMBER]", command, "Approve or correct what waits")
    routes.action("review", show_overview)
    routes.action("review_start", start)
    routes.action("review_skipped", start_on_skipped)
    routes.submit("review_save", save_and_go_on)
    routes.action("review_undo", undo)


def command(interaction: Interaction) -> Reply:
    if not interaction.argument:
        return show_overview(interaction)
    intents = examples.intents(interaction.db)
    by_spelling = {kit.escape(name).casefold(): name for name in intents}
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


def start_on_skipped(interaction: Interaction) -> Reply:
    """No more than there are, so that one that is skipped again does not come round again."""
    skipped = review_queue.unclaimed(interaction.db, review_queue.skipped(interaction.db))
    return next_screen(interaction, Sitting(min(len(skipped), SITTING), of_skipped=True))


def save_and_go_on(interaction: Interaction) -> Reply:
    with interaction.db.transaction():
        screen = review_batches.find(interaction.db, interaction.value, interaction.user)
        if screen is None:
            return out_of_date(interaction)
        if hard := hold_back_once(interaction.db, screen):
            return render(interaction, screen, not_saved_yet(hard))
        saved = save(interaction.workspace, interaction.user, screen)
    sitting = Sitting(screen.remaining, screen.only_intent, screen.of_skipped)
    return next_screen(interaction, sitting, saved_blocks(saved))


def undo(interaction: Interaction) -> Reply:
    db = interaction.db
    batch, screen_id = interaction.value
    with db.transaction():
        reach = reach_of(db, history.standing(db, Scope(batch=batch)) if batch else [])
        skipped = review_queue.undo_skips(db, screen_id)
        if not (reach.total or skipped):
            return out_of_date(interaction)
        take_back(db, reach, interaction.user)
        review_batches.release(db, interaction.user)
    return show_overview(interaction, undone(reach.total, skipped))


def put_aside(interaction: Interaction) -> None:
    """A closed screen's messages are free for the other maintainers. Its choices are kept."""
    if interaction.body["view"].get("callback_id") == "review_save":
        review_batches.close(interaction.db, interaction.value, interaction.user)


def next_screen(interaction: Interaction, sitting: Sitting, above: Sequence[Block] = ()) -> Block:
    screen = deal(interaction.workspace, interaction.user, sitting)
    if screen and any(item.is_checked for item in screen.items):
        above = [*above, kit.note("The choices that you had not saved are as you left them.")]
    if screen:
        return render(interaction, screen, above)
    if sitting.messages and overview(interaction.workspace).total:
        text = (
            "Nothing more of that kind can be reviewed now. Other maintainers may have some open."
        )
        above = [*above, kit.note(text)]
    return show_overview(interaction, above)


def render(interaction: Interaction, screen: ReviewBatch, above: Sequence[Block] = ()) -> Block:
    db = interaction.db
    dossiers = review_queue.suggestions(db, [item.text_id for item in screen.items])
    reasons = {text_id: _reasons(interaction, dossier) for text_id, dossier in dossiers.items()}
    group = groups.current(db) if screen.group_id else None
    sample = Sample(len(group.sample), group.sample_left, group.unread) if group else None
    return screen_view(screen, reasons, sample, examples.out_of_scope_intent(db), above)


def out_of_date(interaction: Interaction) -> Block:
    return show_overview(interaction, stale())


def _reasons(interaction: Interaction, dossier: Suggestion) -> Reasons:
    nearest = dossier.nearest_key and examples.confirmed(interaction.db, dossier.nearest_key)
    url = dossier.channel and dossier.ts and interaction.identity.link(dossier.channel, dossier.ts)
    return Reasons(dossier, nearest.text if nearest else None, url)
