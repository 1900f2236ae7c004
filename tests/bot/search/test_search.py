import time
from uuid import uuid4

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot import jobs
from bot.intents import changing
from bot.search import finding, screen
from storage.db import Database, decisions, erasing, maintenance, messages, search_index, sweeping
from storage.db.messages import Message
from storage.db.search import Filters, load
from tests.bot.curating import everything_stored, intents_by_text
from tests.support import autolf, parse_jsonl

TEXTS = [
    "I was Refunded twice",
    "where is my refund?",
    "the café's wi-fi is down",
    "我想申请退款可以吗",
    "パスワードを忘れました",
    "ฉันลืมรหัสผ่าน",
    "환불을 받고 싶어요",
    "मेरा पासवर्ड भूल गया",
    "this OR that NEAR me",
]


def log(db, texts, **fields):
    fields = {"sent_at": time.time(), **fields}
    messages.log_all(db, (Message(uuid4().hex, "channel", t, **fields) for t in texts))


def found(db, words, **filters):
    finding.catch_up(db)
    text_ids = finding.first(finding.by_words(db, words, Filters(**filters)), 10_000)
    return [each.text for each in load(db, text_ids)]


@pytest.fixture(scope="module")
def logged(tmp_path_factory):
    db = Database(tmp_path_factory.mktemp("search") / "autolf.db")
    log(db, TEXTS)
    return db


@pytest.mark.parametrize(
    ("words", "rows"),
    [
        ("REFUND", [1, 0]),
        ("twice refunds", [0]),
        ("cafe wi-fi", [2]),
        ("Café’s", [2]),
        ("退款", [3]),
        ("款退", []),
        ("パスワード", [4]),
        ("รหัสผ่าน", [5]),
        ("환불", [6]),
        ("पासवर्ड", [7]),
        ("refund OR down", []),
        ('"or" (near*', [8]),
        ("words:refund", []),
        ("ref*", []),
        ("🙂 ?", []),
    ],
)
def test_words_are_found_in_any_script_and_are_never_syntax(logged, words, rows):
    assert found(logged, words) == [TEXTS[row] for row in rows]


@given(st.text('"*^:-+(){}\0\\ aOR退é\u0301', max_size=12) | st.text(max_size=8))
def test_whatever_is_typed_can_only_narrow_a_search(logged, typed):
    assert set(found(logged, f"refund {typed}")) <= set(TEXTS[:2])


def bytes_of(db):
    return b"".join(path.read_bytes() for path in db.path.parent.glob(f"{db.path.name}*"))


@pytest.mark.parametrize("way", ["purge", "between compactings", "backup"])
def test_no_byte_of_an_erased_word_stays_in_the_file(tmp_path, way):
    db = Database(tmp_path / "autolf.db")
    log(db, [f"question number {n}" for n in range(1_500)], user="U1")
    log(db, ["my zyxwvq is 龘"], user="U2")
    assert found(db, "zyxwvq 龘")
    if way == "between compactings":
        sweeping._COMPACTED.put(db, (0, time.time() + 3_600))
    erasing.purge_user(db, "U2")
    db.rows("PRAGMA wal_checkpoint(TRUNCATE)")
    assert b"yxwvq" in bytes_of(db)
    if way == "backup":
        db = maintenance.snapshot(db, tmp_path / "copy.db")
        db.close()
    else:
        sweeping.wipe(db, at_any_cost=way == "purge")
    assert b"yxwvq" not in bytes_of(db)
    assert "龘".encode() not in bytes_of(db)
    assert len(found(db, "question")) == 1_500


def searched(bot, words):
    bot.open(f"/autolf search {words}")
    return finished(bot)


def finished(bot):
    bot.slack.wait_for(lambda: jobs.Search.is_requested(bot.db))
    bot.work()
    return bot.maintainer.modal


def after(bot, action):
    before = bot.maintainer.modal
    action(before)
    bot.maintainer.wait_change(before)
    return bot.maintainer.modal


def label_as(bot, typed, option):
    bot.maintainer.modal.search("Label the selected as…", typed)
    return after(bot, lambda view: view.choose("Label the selected as…", option))


def test_words_come_first_and_meaning_follows_and_the_search_is_not_kept(bot):
    bot.ask("is my refund coming", "I would like to be reimbursed", "what a sunny day")
    first = bot.open("/autolf search refunds")
    assert "is my refund coming" in first.text
    assert "reimbursed" not in first.text
    with_words, alike = finished(bot).text.split("Similar in meaning")
    assert "is my refund coming" in with_words
    assert "I would like to be reimbursed" in alike
    assert "is my refund coming" not in alike
    assert "sunny" not in alike
    assert "refunds" not in everything_stored(bot)
    bot.slack.member.command("/autolf search refund")
    assert "Only autolf's maintainers" in bot.slack.member.wait_message("Only").text


def test_many_are_labelled_masked_and_one_undo_restores_everything(bot):
    bot.ask("parcel lost, mail me at kim@corp.io", "my parcel is late", "freeze my card")
    before = intents_by_text(bot)
    view = searched(bot, "parcel")
    assert "kim@corp.io" not in view.text
    after(bot, lambda view: view.press("Select this page"))
    view = label_as(bot, "late parcel", "New intent: late_parcel")
    assert "Labelled 2 messages as “Late parcel”." in view.text
    added = {text: intent for text, intent in intents_by_text(bot).items() if text not in before}
    assert set(added.values()) == {"late_parcel"}
    assert len(added) == 2
    assert all(text in view.text and "kim@" not in text for text in added)
    assert {(d.maintainer, d.read) for d in decisions.approvals(bot.db)} == {
        (bot.maintainer.id, True)
    }

    # The selection outlasts a search, and an example of the files moves too.
    after(bot, lambda view: view.press(view.find_all("Select")[0]))
    view = bot.maintainer.modal
    view.fill("Words", "freeze")
    view.submit()
    view = finished(bot)
    assert "1 selected, 1 not on this page" in view.text
    after(bot, lambda view: view.press(view.find_all("Select")[0]))
    assert "moved 2 examples" in label_as(bot, "ref", "refund").text
    assert (
        intents_by_text(bot)["my parcel is late"]
        == intents_by_text(bot)["freeze my card"]
        == "refund"
    )
    assert set(found(bot.db, "my", intent="refund")) == {"my parcel is late", "freeze my card"}
    assert "2 decisions taken back" in after(bot, lambda view: view.press("Undo")).text
    assert intents_by_text(bot) == before | added


def test_a_name_that_cannot_be_used_keeps_the_selection(bot):
    bot.ask("my parcel is late")
    changing.make(bot.db, changing.Plan("rename", "refund", "repay"), bot.maintainer.id)
    searched(bot, "parcel")
    after(bot, lambda view: view.press("Select"))
    view = label_as(bot, "refund", "New intent: refund")
    assert "refund is a former name of repay" in view.text
    assert "1 selected" in view.text


def test_a_label_supersedes_a_decision_and_undo_brings_that_back(bot):
    bot.ask("my parcel is late")
    searched(bot, "parcel")
    after(bot, lambda view: view.press("Select"))
    assert "said that it fits no intent" in label_as(bot, "", "Fits no intent").text
    after(bot, lambda view: view.press("Select"))
    label_as(bot, "", "refund")
    assert intents_by_text(bot)["my parcel is late"] == "refund"
    after(bot, lambda view: view.press("Undo"))
    assert [d.action for d in decisions.of_kind(bot.db, "query") if d.stands] == ["no_intent"]


def test_filters_and_pages_and_a_job_that_ends_a_long_search(bot, monkeypatch):
    channel = bot.slack.add_channel("desk")
    log(bot.db, ["old card question"], channel=channel.id, sent_at=time.time() - 10 * 86_400)
    log(bot.db, [f"block card {n}" for n in range(11)], channel="C2")
    bot.run("parse")
    monkeypatch.setattr(search_index, "CHUNK", 1)
    monkeypatch.setattr(screen, "_EMBEDDED_AT_ONCE", 0)
    assert "old card" not in bot.open(f"/autolf search card <#{channel.id}|desk>").text
    view = finished(bot)
    assert "old card" in view.text
    assert "block card" not in view.text
    after(bot, lambda view: view.choose("search_period#2", "Last 7 days"))
    assert "card question" not in finished(bot).text
    after(bot, lambda view: view.press("search_channel#4"))
    assert finished(bot).text.count("block card") == 10
    after(bot, lambda view: view.press("Next ›"))
    assert finished(bot).text.count("block card") == 1
    after(bot, lambda view: view.choose("search_channel#3", channel.id))
    assert "block card" not in finished(bot).text


def test_the_job_does_not_replace_a_screen_that_has_followed(bot):
    bot.ask("my parcel is late")
    bot.open("/autolf search parcel")
    bot.slack.wait_for(lambda: jobs.Search.is_requested(bot.db))
    after(bot, lambda view: view.press("Select"))
    bot.slack.wait_for(lambda: bot.db.value("SELECT count(*) FROM requests") == 2)
    bot.work()
    assert "✓ Selected" in bot.maintainer.modal.text
    assert "Searching…" not in bot.maintainer.modal.text
    assert [refusal.error for refusal in bot.slack.refusals] == ["not_found"]
    bot.slack.refusals.clear()


def test_the_command_finds_an_import_narrows_it_and_forgets_the_purged(make_bot, monkeypatch):
    bot = make_bot(connect=False)
    monkeypatch.chdir(bot.workspace.folder)
    log(bot.db, ["refund please", "Refund  please"], user="U1", channel="C1", sent_at=86_400 * 1.5)
    log(bot.db, ["give me my money back, zyxwvq", "good evening"], user="U2")

    def search(*arguments):
        return parse_jsonl(autolf("search", "refund", *arguments).stdout)

    assert [(row["text"], row["asked"], row["found_by"]) for row in search()] == [
        ("refund please", 2, "words"),
        ("give me my money back, zyxwvq", 1, "meaning"),
    ]
    bot.run("parse")
    assert [row["intent"] for row in search("--intent", "refund")] == ["refund", "refund"]
    assert search("--intent", "greet") == search("--max-confidence", 0.01) == []
    assert len(search("--min-confidence", 0.01)) == 2
    assert len(search("--channel", "C1")) == len(search("--until", "1970-01-02")) == 1
    assert [row["found_by"] for row in search("--since", "1970-01-03")] == ["meaning"]
    assert "no intent refnud" in autolf("search", "x", "--intent", "refnud").stderr
    autolf("purge", "--user", "U2")
    assert len(search()) == 1
    assert b"yxwvq" not in bytes_of(bot.db)
    assert bot.db.value("SELECT count(*) FROM sign_bits") == 1


def test_an_expired_text_is_not_found_by_its_approval_until_it_is_asked_again(bot):
    bot.ask("parcel for kim@corp.io")
    searched(bot, "parcel")
    after(bot, lambda view: view.press("Select"))
    label_as(bot, "", "refund")
    erasing.expire(bot.db, time.time() + 1, 10)
    assert "kim" not in repr(bot.db.column("SELECT words FROM text_words"))
    assert found(bot.db, "parcel") == found(bot.db, "") == []
    log(bot.db, ["parcel for kim@corp.io"])
    assert found(bot.db, "kim") == ["parcel for kim@corp.io"]
