"""Say what a member would be told for a text, and why. Nothing of it is kept."""

from bot import jobs
from bot.answering import replying
from bot.answering.deciding import decide
from bot.answering.why_views import Explanation, OwnRule, Suggestion, Told, why_view
from bot.labeler import fitting
from bot.slack import later
from bot.slack.widgets import Titles
from bot.workspace import Workspace
from labeling.errors import InputError
from labeling.examples import Entity
from storage.db import answers, training_data
from storage.db.values import key_of

Spans = tuple[Entity, ...] | None


def explain(workspace: Workspace, job: jobs.Why) -> str:
    later.fill(workspace.db, job.view_id, lambda: why_view(_explain(workspace, job.text)))
    return "Explained the reply to a message."


def _explain(workspace: Workspace, text: str) -> Explanation:
    told = _told(workspace, text)
    spans = (told.reply.said.entities or None) if isinstance(told, Told) else None
    return Explanation(text, told, _suggestion(workspace, text, spans))


def _told(workspace: Workspace, text: str) -> Told | str:
    db = workspace.db
    try:
        [reply] = decide(workspace, [(text, workspace.nlu.parse([text])[0])])
    except InputError as error:
        return str(error)
    known = {} if workspace.nlu.has_own_replies else answers.by_intent(db)
    return Told(
        reply,
        replying.prepared(workspace, reply, known, message_id=0, channel=None).notice
        if known
        else None,
        Titles.read(db),
        set(known),
        is_passed_over=bool(workspace.config.slack.answer_channels)
        and not replying.is_said_unasked(text, reply),
    )


def _suggestion(workspace: Workspace, text: str, spans: Spans) -> Suggestion | None:
    labeler = fitting.current(workspace)
    if labeler is None or not labeler.intents:
        return None
    [label] = labeler.label([text], [spans])
    # The labeler may still hold an example that was erased or taken back a moment ago.
    nearest = training_data.confirmed(workspace.db, key_of(label.nearest or ""))
    own_rules = [
        OwnRule(function.intent or "", function.description.split(" when ", 1)[-1])
        for column in labeler.votes([text], [spans]).indices
        if (function := labeler.functions[column]).state == "pinned"
    ]
    return Suggestion(
        label, nearest.text if nearest else None, own_rules, Titles.read(workspace.db)
    )
