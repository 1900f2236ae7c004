"""The first release's drafts open whole, and erasing still reaches them.

format-1-drafts.jsonl holds the rows that commit 46127a4 stored in the sandbox, from model-written
texts: drafts that are untouched, edited, outdated, asked about, filed, dismissed and erased.
"""

import json
from pathlib import Path

import pytest

from bot.reports.views import draft_view
from bot.sandbox import validate_view
from bot.slack.client import Identity
from storage.db import Database, drafts, erasing, erasing_talk, migrations, reports, sweeping
from tests.bot.privacy.traces import traces_under
from tests.support import parse_jsonl

ROWS = parse_jsonl(Path(__file__).with_name("format-1-drafts.jsonl").read_text())
STORED = {each["row"]["id"]: each["row"] for each in ROWS if each["table"] == "drafts"}
UNTOUCHED, EDITED, OUTDATED, ASKED, FILED, FILED_ERASED, DISMISSED, ERASED, REQUEST = STORED


@pytest.fixture
def db(tmp_path, monkeypatch):
    with monkeypatch.context() as released:
        released.setattr(migrations, "FORMATS", migrations.FORMATS[:1])
        old = Database(tmp_path / "autolf.db")
        for each in ROWS:
            old.insert(each["table"], **each["row"])
        old.close()
    return Database(old.path)


def test_each_draft_has_its_text_and_its_standing(db):
    for draft_id in STORED.keys() - {FILED_ERASED, ERASED}:
        old, draft = STORED[draft_id], drafts.find(db, draft_id)
        content, told = json.loads(old["content"]), reports.of_draft(db, draft_id)
        assert draft.content.title == content["title"]
        assert draft.content.parts == dict.fromkeys(draft.content.parts, "") | content["parts"]
        assert draft.content.outdated == content["outdated"] == (draft_id == OUTDATED)
        for name in ("kind", "confidence", "version", "similar", "url"):
            assert getattr(draft, name) == old[name]
        assert (draft.edited, told[0].asked) == (old["pinned"], draft_id == ASKED)
        assert told[0].evidence.numbers == content["evidence"]
        assert draft.action == {FILED: "file", DISMISSED: "dismiss"}.get(draft_id)
        assert draft.people == 1 + (draft_id == REQUEST)
        around = {"quoted_from": [], "people": [], "similar": None, "repository": "a/b"}
        validate_view(draft_view(draft, told, Identity("T", "U", "https://example.org/"), **around))


def test_erased_drafts_keep_their_issue_and_their_dialogs_and_no_id_is_used_again(db):
    assert drafts.find(db, FILED_ERASED).url == STORED[FILED_ERASED]["url"]
    assert drafts.find(db, ERASED) is None
    assert [r.draft_id for r in reports.in_dialogs(db, [STORED[ERASED]["dialog"]])] == [ERASED]
    drafts.remove(db, REQUEST)
    assert drafts.create(db, "bug").id > REQUEST


def test_a_deletion_takes_only_its_own_words_and_a_purge_all(db, tmp_path):
    erasing_talk.erase(db, db.column("SELECT id FROM chat WHERE text LIKE '%quuxish%'"))
    edited = drafts.find(db, EDITED).content
    assert (edited.title, edited.parts["expected"]) == ("Export of the ledger fails", "")
    assert edited.parts["steps"] == "Open the ledger.\n\nAsk for the … report by mail."
    assert "the edited export crashes" in edited.body

    erasing.purge_user(db, reports.of_draft(db, UNTOUCHED)[0].user)
    sweeping.wipe(db, at_any_cost=True)
    assert not traces_under(tmp_path, "crashes", "ledger", "KeyError", "Please add")
    [request] = drafts.still_open(db, slice(0, 9))
    assert request.content.body == "It would be great if the portal had a dark mode."
