"""Suggest an intent for a message that was picked before the labeler had seen it."""

from bot import jobs
from bot.labeler import fitting
from bot.review import screen
from bot.review.batches import claim
from bot.slack import later
from bot.slack.kit import Block
from bot.workspace import Workspace
from storage.db import messages, suggestions


def suggest_for_picked(workspace: Workspace, job: jobs.Suggest) -> str:
    db = workspace.db

    def make() -> Block:
        text = messages.picked_text(db, job.origin)
        if text and (labeler := fitting.current(workspace)):
            suggestions.keep(db, [(text.text_id, labeler.label([text.text])[0], True)])
        return screen.view_of(db, claim(workspace, job.maintainer, job.origin), None)

    later.fill(db, job.view_id, make)
    return "Suggested an intent for a picked message."
