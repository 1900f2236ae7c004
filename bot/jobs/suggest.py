"""Label a message that a maintainer picked before the labeler had seen it."""

from bot import teacher
from bot.curation.on_the_spot import claim
from bot.slack import later
from bot.slack.blocks.kit import Block
from bot.slack.blocks.review import Reasons, screen_view
from bot.workspace import Workspace
from storage.db import examples, messages, review_queue, suggestions


def run(workspace: Workspace, view_id: str, origin: str, maintainer: str) -> str:
    later.fill(workspace.db, view_id, lambda: _screen(workspace, origin, maintainer))
    return "one message suggested for"


def _screen(workspace: Workspace, origin: str, maintainer: str) -> Block:
    db = workspace.db
    if (text := messages.picked_text(db, origin)) and (labeler := teacher.current(workspace)):
        suggestions.keep(db, [(text.text_id, labeler.label([text.text])[0], True)])
    screen = claim(workspace, maintainer, origin)
    reasons = {}
    for text_id, dossier in review_queue.suggestions(
        db, [item.text_id for item in screen.items]
    ).items():
        nearest = examples.confirmed(db, dossier.nearest_key or "")
        reasons[text_id] = Reasons(dossier, nearest.text if nearest else None, None)
    return screen_view(screen, reasons, None, examples.out_of_scope_intent(db))
