"""Draft a report from the thread that a maintainer picked."""

from bot.reports.bugs import BugDrafter
from bot.reports.showing import draft_screen
from bot.slack import later
from bot.slack.blocks.kit import Block
from bot.slack.client import Identity
from bot.workspace import Workspace
from labeling.errors import InputError
from storage.db import chat, drafts


def run(workspace: Workspace, view_id: str, channel: str, ts: str, identity: dict) -> str:
    db = workspace.db

    def make() -> Block:
        thread = chat.thread(db, channel, ts)
        if not thread:
            raise InputError("That thread has no message that autolf may keep.")
        # The maintainer says that a report begins here, whatever the talk before it.
        chat.link(db, ((message.id, thread[0].id) for message in thread))
        [said] = chat.dialogs(db, [thread[0].id])
        draft = drafts.find(db, BugDrafter(workspace).draft_picked(said))
        if draft is None:
            raise InputError("The thread changed just now. Please try again.")
        return draft_screen(workspace, Identity(**identity), draft)

    later.fill(db, view_id, make)
    return "drafted"
