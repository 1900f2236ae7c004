"""Erasing channel talk, and its words from the drafts. The rest of a draft stays."""

import time
from collections.abc import Collection, Sequence
from dataclasses import replace

from labeling.text.edits import words_taken_out
from labeling.text.redaction import struck_out, telling_words
from storage.db import Database, drafts, reports
from storage.db.draft_content import Content, Line
from storage.db.drafts import DISMISS, FILE, StoredDraft
from storage.db.reports import Report
from storage.db.sweeping import note_erasure
from storage.db.values import IN_LIST, as_list


def delete(db: Database, channel: str, ts: str) -> int:
    """Leaves a row even for one that has yet to arrive. Returns how many were erased."""
    with db.transaction():
        db.write(
            """INSERT OR IGNORE INTO chat (channel, ts, sent_at, logged_at)
            SELECT channel, ?, ?, ? FROM watched WHERE channel = ?""",
            [ts, float(ts), time.time(), channel],
        )
        sql = "SELECT id FROM chat WHERE channel = ? AND ts = ? AND user IS NOT NULL"
        return erase(db, db.column(sql, [channel, ts]))


def count_of(db: Database, user: str) -> int:
    return db.value("SELECT count(*) FROM chat WHERE user = ?", [user])


def erase(db: Database, ids: Sequence[int]) -> int:
    if ids:
        for draft in drafts.made_from(db, ids):
            _take_out(db, draft, set(ids))
        _blank(db, ids, "text = NULL, user = NULL")
    return len(ids)


def expire(db: Database, logged_before: float, limit: int) -> int:
    """A filed draft stays, and with it who wrote its messages, so that a purge can find it."""
    with db.transaction():
        ids = db.column(
            "SELECT id FROM chat WHERE text IS NOT NULL AND logged_at < ? LIMIT ?",
            [logged_before, limit],
        )
        filed: set[int] = set()
        for draft in drafts.made_from(db, ids):
            if draft.action == FILE:
                filed.update(drafts.source_texts(db, draft.id))
            else:
                _take_out(db, draft, set(ids))
        _blank(db, filed.intersection(ids), "text = NULL")
        _blank(db, set(ids) - filed, "text = NULL, user = NULL")
        return len(ids)


def follow_edit(db: Database, chat_id: int, before: str, after: str) -> None:
    """Words that the edit took out go at once. A job brings in the new ones."""
    taken_out = words_taken_out(before, after)
    if taken_out:
        note_erasure(db)
    for draft in drafts.made_from(db, [chat_id]):
        own = draft.content.with_texts(
            lambda line: struck_out(line.text, taken_out) if line.message == chat_id else line.text
        )
        others = drafts.source_texts(db, draft.id) | {chat_id: after}
        content = without_words(own, taken_out, others.values())
        if content != draft.content:
            content = replace(content, outdated=bool(draft.edited))
        if taken_out:
            # Even if the draft no longer has the words, a form that is open may.
            drafts.mark(db, draft.id, erasures=draft.erasures + 1)
        lines = (replace(x, outdated=True) if x.message == chat_id else x for x in content.lines)
        drafts.write(db, draft.id, content.with_lines(lines))


def without_words(content: Content, erased: Collection[str], kept: Collection[str]) -> Content:
    """Without the words that only the erased texts had, also where a maintainer typed them."""
    words = telling_words(erased) - telling_words(kept)
    return content.with_texts(lambda line: struck_out(line.text, words))


def _blank(db: Database, ids: Collection[int], assignments: str) -> None:
    if ids:
        db.write(f"UPDATE chat SET {assignments} WHERE id {IN_LIST}", [as_list(ids)])
        note_erasure(db)


def _take_out(db: Database, draft: StoredDraft, ids: set[int]) -> None:
    sources = drafts.source_texts(db, draft.id)
    own = db.column("SELECT chat_id FROM draft_messages WHERE draft_id = ?", [draft.id])
    # Nobody can tell any more which typed words came from a message that has expired.
    keeps_typed = ids.intersection(own) <= sources.keys()
    lines = [
        line
        for line in draft.content.lines
        if (keeps_typed if line.is_typed else line.message not in ids)
    ]
    told = reports.of_draft(db, draft.id)
    standing = [r for r in told if r.chat_id not in ids or _outlasts(db, draft, r, lines)]
    lost = {report.id for report in told} - {report.id for report in standing}
    content = without_words(
        draft.content.with_lines(x for x in lines if x.is_typed or x.report not in lost),
        [text for message, text in sources.items() if message in ids],
        [text for message, text in sources.items() if message not in ids],
    )
    sql = f"DELETE FROM draft_messages WHERE draft_id = ? AND chat_id {IN_LIST}"
    db.write(sql, [draft.id, as_list(ids)])
    drafts.write(db, draft.id, content if standing else Content(draft.kind))
    drafts.mark(db, draft.id, erasures=draft.erasures + 1, version=draft.version + 1)
    if draft.action is None:
        # What remains of these dialogs is read again. Those of a decided draft are not.
        sql = f"UPDATE chat SET judged = 0 WHERE dialog {IN_LIST}"
        db.write(sql, [as_list(report.dialog for report in told)])
        for report_id in lost:
            reports.remove(db, report_id)
        if not standing:
            drafts.remove(db, draft.id)
    elif draft.action == DISMISS and not standing:
        drafts.mark(db, draft.id, content=None)
        drafts.forget_decisions(db, draft.id)


def _outlasts(db: Database, draft: StoredDraft, report: Report, lines: Sequence[Line]) -> bool:
    """Of a report whose message goes. A maintainer's work passes to the next one that it quotes."""
    quoted = [line.message for line in lines if line.report == report.id and line.message]
    if not (quoted and (draft.handled or draft.action)):
        return False
    reports.hand_on(db, report.id, min(quoted))
    return True
