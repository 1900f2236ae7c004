"""A draft becomes lines that know their messages, and may gather several people's reports."""

import json
import re

import sqlite_utils

_SCHEMA = """
DROP VIEW standing_drafts;
CREATE TABLE new_drafts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    -- bug or request
    kind TEXT NOT NULL,
    -- Masked. Null once a dismissed draft is erased; its reports then keep it from coming back.
    content TEXT,
    -- Counts changes, so that a press applies to what the maintainer saw.
    version INTEGER NOT NULL DEFAULT 0,
    -- Counts the times that words were erased from it, so that an open form brings none back.
    erasures INTEGER NOT NULL DEFAULT 0,
    -- A maintainer changed its text, so new talk is only offered.
    edited INTEGER NOT NULL DEFAULT 0,
    -- A maintainer did anything with it, so it stays whatever the detector comes to think.
    handled INTEGER NOT NULL DEFAULT 0,
    similar INTEGER REFERENCES drafts ON DELETE SET NULL,
    -- Marks its issue or comment in the tracker. Set at the first try.
    filing_key TEXT UNIQUE,
    url TEXT,
    created_at REAL NOT NULL
);
INSERT INTO sqlite_sequence SELECT 'new_drafts', seq FROM sqlite_sequence WHERE name = 'drafts';
INSERT INTO new_drafts (id, kind, version, edited, handled, similar, url, created_at)
SELECT id, kind, version, pinned, pinned OR asked, similar, url, created_at FROM drafts;
DROP TABLE drafts;
ALTER TABLE new_drafts RENAME TO drafts;

-- One message that tells of a fault or asks for something. Its author is the reporter.
CREATE TABLE reports (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    draft_id INTEGER NOT NULL REFERENCES drafts ON DELETE CASCADE,
    chat_id INTEGER NOT NULL REFERENCES chat,
    -- As it was found. A maintainer may change the draft's.
    kind TEXT NOT NULL,
    confidence REAL NOT NULL,
    -- What was known of it, with none of its words.
    evidence TEXT NOT NULL,
    asked INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX reports_by_draft ON reports (draft_id);
CREATE INDEX reports_by_chat ON reports (chat_id);
-- The messages in which people say that they met it too, and the report's own.
CREATE TABLE affected (
    report_id INTEGER NOT NULL REFERENCES reports ON DELETE CASCADE,
    chat_id INTEGER NOT NULL REFERENCES chat,
    PRIMARY KEY (report_id, chat_id)
);

CREATE VIEW standing_drafts AS
SELECT d.*,
    coalesce((
        SELECT action FROM recorded_decisions
        WHERE subject = CAST(d.id AS TEXT) AND kind = d.kind AND NOT undone
    ), CASE WHEN url IS NOT NULL THEN 'file' END) AS action,
    (SELECT coalesce(max(confidence), 0) FROM reports WHERE draft_id = d.id) AS confidence,
    (
        SELECT count(DISTINCT c.user) FROM reports r JOIN affected a ON a.report_id = r.id
        JOIN chat c ON c.id = a.chat_id WHERE r.draft_id = d.id
    ) AS people
FROM drafts d WHERE content IS NOT NULL;

-- A draft's words are now kept in one place.
DROP TRIGGER decisions_are_append_only;
UPDATE decisions SET text = '', text_key = '' WHERE kind IN ('bug', 'request') AND text != '';
CREATE TRIGGER decisions_are_append_only BEFORE UPDATE ON decisions BEGIN
    SELECT RAISE(ABORT, 'decisions are append-only');
END;
"""
# A paste stays in one piece.
_LINE = re.compile(r"((?:```.*?```|[^\n])*)\n", re.DOTALL)


def upgrade(db: sqlite_utils.Database) -> None:
    earlier = list(db.query("SELECT * FROM drafts"))
    db.executescript(_SCHEMA)
    for draft in earlier:
        _carry_over(db, draft)


def _carry_over(db: sqlite_utils.Database, draft: dict) -> None:
    content = json.loads(draft["content"] or "{}")
    said = dict(
        db.execute(
            """SELECT id, coalesce(text, '') FROM chat JOIN draft_messages ON chat_id = id
            WHERE draft_id = ? ORDER BY sent_at""",
            [draft["id"]],
        ).fetchall()
    )
    evidence = {"numbers": content.get("evidence", {}), "confused": content.get("confused", False)}
    reports = {}
    for message in list(said)[:1] if draft["kind"] == "bug" else said:
        row = [draft["id"], message, draft["kind"], draft["confidence"], json.dumps(evidence)]
        reports[message] = db.execute(
            "INSERT INTO reports VALUES (NULL, ?, ?, ?, ?, ?, ?)", [*row, draft["asked"]]
        ).lastrowid
        db.execute("INSERT INTO affected VALUES (?, ?)", [reports[message], message])
    if not (content or draft["url"]):
        return
    lines = []
    for part, text in {"title": content.get("title"), **content.get("parts", {})}.items():
        for line in _LINE.findall(f"{text}\n") if text else ():
            source = _source(line, said, bool(draft["pinned"]))
            report = source and reports.get(source, next(iter(reports.values())))
            lines.append({"part": part, "text": line, "report": report, "message": source})
    stored = json.dumps({"lines": lines, "outdated": content.get("outdated", False)})
    db.execute("UPDATE drafts SET content = ? WHERE id = ?", [stored, draft["id"]])


def _source(line: str, said: dict[int, str], may_be_typed: bool) -> int | None:
    """The message that the line quotes. None if a maintainer wrote it, or that has expired."""
    quoting = (message for message, text in said.items() if line.casefold() in text.casefold())
    if (found := next(quoting, None)) or may_be_typed:
        return found if line else None
    # Masking has changed some of its words.
    words = set(re.findall(r"\w+", line.casefold()))
    shared = {m: len(words & set(re.findall(r"\w+", text.casefold()))) for m, text in said.items()}
    return max(shared, key=shared.__getitem__) if shared and all(said.values()) else None
