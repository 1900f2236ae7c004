"""Recognising by their meaning the rows of a sheet whose question and answer have both changed."""

from dataclasses import replace

import numpy as np

from bot.helpdesk.sheet import from_sheets, plan
from bot.workspace import Workspace
from storage.db import answers
from storage.formats.faq import Sheet

_SAME_ENTRY = 0.45
"""The mean of the questions' and the answers' cosines. Few entries of one FAQ are so alike."""


def with_rewritten_rows(workspace: Workspace, sheet: Sheet) -> Sheet:
    """A new row can only take the place of an entry that has left the sheet."""
    db, changes = workspace.db, plan(workspace, sheet)
    earlier, known = from_sheets(db), answers.by_intent(db)
    kept = {change.intent for change in changes}
    new = [change for change in changes if change.is_new and change.name in sheet.unnamed]
    left = sorted(earlier.keys() - kept)
    if not (new and left):
        return sheet
    encode = workspace.encoder.encode
    old = [encode([question.text for question in earlier[intent]]) for intent in left]
    asked = (encode([e.text for e in (*change.added, *change.moved)]) for change in new)
    alike = np.array([[(these @ those.T).max() for those in old] for these in asked])
    alike += encode([change.answer or "" for change in new]) @ encode([known[i] for i in left]).T
    same_as = {}
    while alike.max() >= 2 * _SAME_ENTRY:
        row, column = divmod(int(alike.argmax()), len(left))
        same_as[new[row].name] = left[column]
        alike[row, :] = alike[:, column] = 0
    # With just half, it may be a short sheet of additions that resemble what is there.
    if 2 * len(earlier.keys() & {*kept, *same_as.values()}) <= len(earlier):
        return sheet
    return replace(sheet, same_as=same_as)
