"""What the listeners share: whether a press still applies, and the screen that follows it."""

from collections.abc import Callable, Sequence
from functools import wraps

from bot.reports import screens, views
from bot.slack.interaction import Interaction, Reply
from bot.slack.kit import Block
from bot.slack.routes import Listener
from bot.slack.widgets import remark, stale
from storage.db import drafts
from storage.db.drafts import StoredDraft

BEING_FILED = "This draft is being filed just now, so nothing was changed."


def on_open_draft(
    act: Callable[[Interaction, StoredDraft], Reply], *, even_if_being_filed: bool = False
) -> Listener:
    """The value is a draft's id, or `views.seen`: then it must be just as the maintainer saw it."""

    @wraps(act)
    def listener(interaction: Interaction) -> Reply:
        value, db = interaction.value, interaction.db
        draft_id, version = value[:2] if isinstance(value, list) else (value, None)
        with db.transaction():
            draft = drafts.find(db, draft_id)
            if draft is None or draft.action or version not in (None, draft.version):
                return show(interaction, draft_id, stale())
            if drafts.is_being_filed(db, draft_id) and not even_if_being_filed:
                return show(interaction, draft_id, remark(BEING_FILED))
            return act(interaction, draft)

    return listener


def show(interaction: Interaction, draft_id: int, above: Sequence[Block] = ()) -> Block:
    workspace = interaction.workspace
    if (draft := drafts.find(workspace.db, draft_id)) is None:
        return screens.list_screen(workspace, above=views.gone())
    return screens.draft_screen(workspace, interaction.identity, draft, above)
