"""Gathering what a draft's screen shows. Listeners and jobs both open it."""

from collections.abc import Sequence

from bot.slack.blocks.drafts import draft_view
from bot.slack.blocks.kit import Block
from bot.slack.client import Identity
from bot.workspace import Workspace
from storage.db import drafts
from storage.db.drafts import StoredDraft


def draft_screen(
    workspace: Workspace, identity: Identity, draft: StoredDraft, above: Sequence[Block] = ()
) -> Block:
    sources = drafts.sources(workspace.db, draft.id)
    tracker = workspace.config.tracker
    return draft_view(
        draft,
        links=[identity.link(source.channel, source.ts) for source in sources],
        people=len({source.user for source in sources}),
        similar=drafts.find(workspace.db, draft.similar),
        repository=tracker.repository if tracker else None,
        above=above,
    )
