"""Look for examples under the wrong intent, and for intents that overlap."""

from bot import jobs
from bot.curation.audit_views import hard_to_tell_apart
from bot.curation.due import note_audit
from bot.slack.kit import count
from bot.training.data import read_training
from bot.workspace import Workspace
from labeling.intents.audit import audit
from storage.db import decisions, suspects
from storage.db.suspects import Overlap, Suspect
from storage.db.values import key_of


def audit_examples(workspace: Workspace, _: jobs.Audit) -> str:
    db = workspace.db
    note_audit(db)
    found_after = decisions.last_id(db)
    result = audit(read_training(workspace).data.examples, workspace.encoder)
    found = dict.fromkeys(
        Suspect(key_of(finding.example.text), finding.example.intent, suggested, finding.score)
        for finding in result.suspects
        if (suggested := finding.suggested)
    )
    overlaps = [
        Overlap(*pair.intents, pair.share, key_of(pair.texts[0]), key_of(pair.texts[1]))
        for pair in result.overlaps
    ]
    suspects.replace(db, found, overlaps, found_after)
    wrong = len(suspects.still_open(db))
    said = (
        f"{count(wrong, 'example')} may have the wrong intent."
        if wrong
        else "No example looks wrong."
    )
    return f"{said} {hard_to_tell_apart(len(overlaps))}" if overlaps else said
