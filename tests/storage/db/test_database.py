import sqlite3

import pytest

from labeling.errors import InputError
from storage.db import (
    Database,
    chat,
    decisions,
    drafts,
    messages,
    outbox,
    people_replies,
    reports,
    sweeping,
)
from storage.db.decisions import APPROVE, Decision
from storage.db.messages import Message


@pytest.fixture
def db(tmp_path):
    return Database(tmp_path / "autolf.db")


def test_a_newer_database_is_refused_untouched(db):
    db.write("PRAGMA user_version = 999")
    db.close()
    before = db.path.read_bytes()
    with pytest.raises(InputError, match="newer autolf"):
        Database(db.path)
    assert db.path.read_bytes() == before


def test_another_programs_file_is_refused(tmp_path):
    sqlite3.connect(tmp_path / "other.db").execute("CREATE TABLE events (id)").connection.close()
    (tmp_path / "text.db").write_text("not a database at all, just some text" * 10)
    with pytest.raises(InputError, match="another program"):
        Database(tmp_path / "other.db")
    with pytest.raises(InputError, match="cannot be opened"):
        Database(tmp_path / "text.db")


def test_a_failed_transaction_leaves_nothing(db):
    with pytest.raises(ZeroDivisionError), db.transaction():
        messages.log(db, Message("a", "file", "hello", 0))
        _ = 1 / 0
    assert messages.count(db) == 0


def test_decisions_cannot_be_rewritten_and_a_second_approval_is_ignored(db):
    first = Decision("query", "key", APPROVE, "hello", "greet")
    assert len(decisions.record(db, [first], "U1")) == 1
    assert decisions.record(db, [first], "U2") == []
    with pytest.raises(sqlite3.IntegrityError, match="append-only"):
        db.write("UPDATE decisions SET intent = 'refund'")


@pytest.mark.parametrize("order", [1, -1])
def test_a_query_seen_in_slack_and_in_the_tracker_store_counts_once(db, order):
    seen = [
        Message("slack:C1:100.0", "mention", "Book a room", 100, "U1", "C1", "100.0"),
        Message("tracker:7", "tracker", "book a room", 101, "U1"),
    ][::order]
    assert messages.log_all(db, seen * 2) == 1
    assert messages.log(db, Message("tracker:8", "tracker", "book a room", 130, "U1"))


def test_words_edited_out_of_a_reply_have_the_file_swept(db):
    messages.log(db, Message("slack:C1:1.0", "mention", "what is the wifi", 1, "U1", "C1", "1.0"))
    wordings = ["it is hunter2, plese ask", "it is hunter2, please ask", "please ask"]
    erasures = []
    for edited_at, text in enumerate(wordings):
        assert people_replies.keep(db, 1, "U2", text, 2, "slack:C1:2.0", edited_at)
        erasures.append(sweeping.count_of_erased_rows(db))
    assert erasures == [0, 0, 1]


def test_a_report_that_was_stored_with_its_patterns_still_loads(db):
    chat.keep(db, "C1", "1.0", None, "U1", "it crashes", 0)
    draft = drafts.create(db, "bug")
    reports.add(db, draft.id, 1, "bug", 0.9, reports.Evidence(picked=True))
    db.write("UPDATE reports SET evidence = json_set(evidence, '$.patterns', json_array('crash'))")
    assert reports.of_draft(db, draft.id)[0].evidence == reports.Evidence(picked=True)


def test_an_erased_text_leaves_a_waiting_post_however_slack_spells_it(db):
    text = "is R&D <the lab> closed"
    outbox.put(
        db,
        "chat_postMessage",
        text="See is R&amp;D &lt;the lab&gt; closed.",
        blocks=[{"text": text}],
    )
    outbox.strike_out(db, [text])
    assert outbox.due(db)[0].arguments == {"text": "See ….", "blocks": [{"text": "…"}]}
