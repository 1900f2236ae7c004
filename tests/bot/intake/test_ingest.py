import json
import time

import pytest

from bot import jobs
from bot.curation.due import ONLY_IF
from bot.intake.tracker_store import LAST_HEARD
from bot.jobs import schedule
from storage.db import erasing, messages
from tests.rasa import copy_office
from tests.support import autolf
from tests.tracker_store import bot as said_by_bot
from tests.tracker_store import empty_store, save, slot, user


@pytest.fixture
def store(tmp_path):
    return empty_store(f"sqlite:///{tmp_path}/rasa.db")


@pytest.fixture
def bot(make_bot, store, tmp_path):
    return make_bot(copy_office(tmp_path / "office"), rasa={"tracker_store": str(store.url)})


def logged(bot):
    return [tuple(row) for row in bot.db.rows("SELECT text, intent, confidence FROM queries")]


def test_polling_logs_each_query_once_with_the_assistants_own_prediction(bot, store):
    save(store, "ann", said_by_bot("Which floor?"), user("the third", "book_room", 0.3))
    for seconds in (0, 31):
        schedule.request_due(bot.workspace, time.time() + seconds, ONLY_IF)
    bot.work()
    assert bot.run("ingest") == ""
    assert logged(bot) == [("the third", "book_room", 0.3)]
    assert "In reply to the bot's “Which floor?”" in bot.open("/autolf review 5").text


@pytest.mark.parametrize("slack_first", [True, False])
def test_a_query_seen_both_ways_counts_once(bot, store, slack_first):
    save(store, bot.slack.member.id, user("print the Q&amp;A", input_channel="slack"))
    ways = [lambda: bot.ask("print the Q&A"), lambda: bot.run("ingest")]
    for way in ways if slack_first else reversed(ways):
        way()
    assert messages.count(bot.db) == 1


def test_a_relayed_query_counts_once_however_late(bot, store):
    [sent] = bot.ask("yes")
    relayed = {"autolf": messages.slack_origin(bot.slack.member.dm.id, sent.ts)}
    late = user("yes", metadata=relayed, timestamp=time.time() + 500)
    save(store, "someone", said_by_bot("Shall I book it?"), late)
    bot.run("ingest")
    assert bot.db.column("SELECT context FROM messages") == ["Shall I book it?"]


def test_a_form_answer_that_slack_delivered_is_erased(bot, store):
    text = "my doctor's note is attached"
    bot.ask(text)
    answer = user(text, input_channel="slack")
    save(store, bot.slack.member.id, slot("requested_slot", "fault"), answer)
    bot.run("ingest")
    assert logged(bot) == []
    assert bot.db.column("SELECT text FROM texts") == []


def test_a_purged_users_rows_stay_away_when_the_store_is_read_again(bot, store):
    save(store, "U1ANN_C2", user("hello from Ann", input_channel="slack"))
    bot.run("ingest")
    assert erasing.purge_user(bot.db, "U1ANN").messages == 1
    bot.db.write("DELETE FROM facts WHERE name LIKE 'cursor %'")
    bot.run("ingest")
    assert logged(bot) == []


def test_a_silent_store_is_reported_once_until_it_speaks_again(bot, store):
    def notices_after_a_week():
        heard = LAST_HEARD.get(bot.db)
        LAST_HEARD.put(bot.db, heard | {"at": heard["at"] - 7 * 86_400})
        bot.run("ingest")
        return sum("no new event" in m.text for m in bot.maintainer.messages(bot.maintainer.dm))

    bot.run("ingest")
    assert [notices_after_a_week(), notices_after_a_week()] == [1, 1]
    save(store, "ann", said_by_bot("Back again."))
    assert [notices_after_a_week(), notices_after_a_week()] == [1, 2]


def test_import_reads_a_store_for_the_embedded_nlu_too(make_bot, store, monkeypatch):
    bot = make_bot(connect=False)
    monkeypatch.chdir(bot.workspace.folder)
    save(store, "ann", user("please refund my order now", "their_intent"), user("/greet"))
    assert "1 message logged" in autolf("import", store.url).stdout
    assert "0 messages logged" in autolf("import", store.url).stdout
    assert json.loads(autolf("export", "--what", "queries").stdout)["intent"] == "refund"
    assert not jobs.Parse.record(bot.db).failures
    assert "must be SQLite or PostgreSQL" in autolf("import", "mysql://127.0.0.1/rasa").stderr
