import json
import sqlite3
from dataclasses import asdict

import pytest
import sqlalchemy as sa
from hypothesis import given, settings
from hypothesis import strategies as st

from labeling.errors import InputError
from labeling.examples import Prediction
from storage.rasa import tracker
from storage.rasa.tracker import Cursor, TrackerStore
from tests.rasa import TOKEN
from tests.tracker_store import TABLE, append, bot, empty_store, save, slot, user

pytestmark = pytest.mark.xdist_group("postgres")


class Store:
    """Reads as the poller does, with the cursor kept as JSON in between."""

    def __init__(self, url):
        self.engine = empty_store(url)
        self.reader = TrackerStore(url)
        self.cursor = {}

    def save(self, *events, sender="someone"):
        save(self.engine, sender, *events)

    def read(self):
        batch = self.reader.read(Cursor(**self.cursor))
        self.cursor = json.loads(json.dumps(asdict(batch.cursor)))
        return batch

    def new_texts(self):
        return [query.text for query in self.read().queries]


@pytest.fixture
def sqlite(tmp_path):
    return Store(f"sqlite:///{tmp_path}/rasa #1.db")


@pytest.fixture
def postgresql(postgres, monkeypatch):
    monkeypatch.setenv("PGPASSWORD", TOKEN)
    return Store(postgres)


@pytest.fixture(params=["sqlite", "postgresql"])
def store(request):
    return request.getfixturevalue(request.param)


def test_a_captured_store_gives_its_typed_queries_and_real_predictions(shared, tmp_path):
    with sqlite3.connect(tmp_path / "rasa.db") as connection:
        connection.executescript((shared / "data/rasa-replies/tracker.sql").read_text())
    before = (tmp_path / "rasa.db").read_bytes()

    queries = TrackerStore("sqlite:///rasa.db", tmp_path).read(Cursor()).queries

    assert [query.user for query in queries] == ["user-a"] * 2 + ["user-b"] * 3
    assert queries[2].text == "my laptop will not start"
    model = "0a37c7afc56a42b788a6734134628494"
    assert queries[2].prediction == Prediction("greet", pytest.approx(0.56, abs=0.01), model, True)
    assert queries[3].question == "Could you put that another way?"
    assert (tmp_path / "rasa.db").read_bytes() == before


def test_each_read_gives_only_what_is_new(store):
    assert store.new_texts() == []
    store.save(user("one"), bot("Fine."), user("two"))
    assert store.new_texts() == ["one", "two"]
    assert store.new_texts() == []
    store.save(user("three"))
    assert store.new_texts() == ["three"]


def test_a_transaction_that_commits_late_is_not_missed(postgresql):
    with postgresql.engine.connect() as slow, postgresql.engine.connect() as abandoned:
        append(slow, "a", user("slow"))
        append(abandoned, "b", user("never committed"))
        postgresql.save(user("quick"))
        assert postgresql.new_texts() == ["quick"]
        assert postgresql.new_texts() == []
        slow.commit()
    assert postgresql.new_texts() == ["slow"]
    assert postgresql.new_texts() == []


def test_a_gap_gets_one_more_look_after_a_long_pause(postgresql):
    with postgresql.engine.connect() as slow:
        append(slow, "a", user("slow"))
        postgresql.save(user("quick"))
        postgresql.read()
        slow.commit()
    postgresql.cursor["gaps"][0][2] -= 7 * 86_400
    assert postgresql.new_texts() == ["slow"]


@settings(max_examples=15)
@given(st.permutations(range(1, 9)), st.sets(st.integers(0, 7)))
def test_every_query_comes_once_in_whatever_order_ids_appear(tmp_path_factory, ids, reads):
    store = Store(f"sqlite:///{tmp_path_factory.getbasetemp()}/orders.db")
    seen = []
    for step, row_id in enumerate(ids):
        data = json.dumps(user(str(row_id), timestamp=1.0))
        with store.engine.begin() as connection:
            row = {"id": row_id, "sender_id": "a", "type_name": "user", "timestamp": 1.0}
            connection.execute(TABLE.insert(), row | {"data": data})
        seen += store.new_texts() if step in reads else []
    assert sorted(seen + store.new_texts()) == list("12345678")


@pytest.mark.parametrize("rows_after", [1, 3, 5])
def test_nothing_is_missed_when_the_store_starts_again(store, rows_after):
    store.save(*(user(f"old {n}") for n in range(3)))
    store.read()
    empty_store(store.engine.url.render_as_string())
    texts = [f"new {n}" for n in range(rows_after)]
    store.save(*map(user, texts))
    assert store.new_texts() == texts


def test_deleting_the_last_conversation_does_not_bring_old_ones_back(store):
    store.save(user("last year", timestamp=1e9), sender="a")
    store.save(user("forget me"), sender="b")
    store.read()
    with store.engine.begin() as connection:
        connection.execute(TABLE.delete().where(TABLE.c.sender_id == "b"))
    assert store.new_texts() == []
    store.save(user("today"), sender="c")
    assert store.new_texts() == ["today"]


def test_free_text_for_a_form_is_no_query_even_across_batches(store, monkeypatch):
    monkeypatch.setattr(tracker, "_BATCH_ROWS", 1)
    oak = {"entity": "room", "start": 0, "end": 3, "value": "Oak"}
    store.save(
        *(user("report a fault"), slot("requested_slot", "fault"), bot("Describe it.")),
        *(user("help"), bot("I take reports."), slot("requested_slot", "fault"), bot("Go on.")),
        *(user("My tap drips"), slot("fault", "My tap drips")),
        *(slot("requested_slot", "room"), bot("Name the room.")),
        *(user("Oak", entities=[oak]), slot("room", "Oak")),
        *(slot("requested_slot", None), bot("Noted.")),
        *(user("thanks"), slot("last_message", "thanks")),
    )
    batches = [store.read()]
    while batches[-1].more:
        batches.append(store.read())

    assert [answer.text for batch in batches for answer in batch.form_answers] == ["My tap drips"]
    assert [(query.text, query.question) for batch in batches for query in batch.queries] == [
        ("report a fault", None),
        ("help", "Describe it."),
        ("Oak", "Name the room."),
        ("thanks", None),
    ]


def test_a_slot_that_the_domain_fills_with_text_takes_all_but_what_the_form_passes_over(sqlite):
    passed_over = {"event": "action_execution_rejected", "name": "form"}
    sqlite.save(slot("requested_slot", "pin"), user("help"), passed_over)
    sqlite.save(user("it is 1234"), slot("pin", "****"))
    batch = sqlite.reader.read(Cursor(), free_text_slots={"pin"})
    assert [query.text for query in batch.queries] == ["help"]
    assert [answer.text for answer in batch.form_answers] == ["it is 1234"]


def test_a_question_belongs_to_its_own_conversation_and_session(sqlite):
    sqlite.save(bot("Shall I cancel it?"), sender="a")
    sqlite.save(bot("Anything else?"), {"event": "session_started"}, user("hi"), sender="b")
    sqlite.save(user("yes"), sender="a")
    assert [query.question for query in sqlite.read().queries] == [None, "Shall I cancel it?"]


def test_payloads_and_triggered_intents_are_skipped(sqlite):
    triggered = user("EXTERNAL: remind", metadata={"is_external": True})
    sqlite.save(user('/book_room{"size": 4}'), user(" /greet@0.4"), triggered, user(None))
    sqlite.save(user("/SetSlots(city=New York)"), user("/SetSlots(to=Elm (north), size = 4)"))
    typed = ["/etc/hosts is broken", "/sum(a, b) fails", "what is /SetSlots(city=Rome)"]
    sqlite.save(*map(user, typed))
    assert sqlite.new_texts() == typed


@pytest.mark.parametrize("sender", ["U12AB", "U12AB_C34", "U12AB_C34_1700000000.000100"])
def test_slack_users_are_found_at_every_conversation_granularity(sqlite, sender):
    sqlite.save(user("hi", input_channel="slack"), user("hi", input_channel="rest"), sender=sender)
    assert [query.user for query in sqlite.read().queries] == ["U12AB", sender]


def test_a_repeated_event_keeps_its_key_and_a_repeated_text_does_not(sqlite):
    event = user("hello")
    sqlite.save(event, event, user("hello"))
    first, repeated, other = (query.key for query in sqlite.read().queries)
    assert first == repeated != other


def test_a_damaged_row_is_named_and_stops_nothing(sqlite):
    sqlite.save(user("bad"), sender="a")
    sqlite.save(user(["a list"]), sender="b")
    sqlite.save(user("half an emoji \ud83d"), sender="c")
    with sqlite.engine.begin() as connection:
        connection.execute(TABLE.update().where(TABLE.c.id == 1).values(data="{"))
    batch = sqlite.read()
    assert batch.unreadable == [1, 2]
    assert [query.text for query in batch.queries] == ["half an emoji ?"]


def test_its_connection_cannot_write(store):
    with store.reader._engine.connect() as connection, pytest.raises(sa.exc.DBAPIError) as refusal:
        connection.execute(TABLE.delete())
    assert "readonly" in str(refusal.value).replace("-", "")


def test_a_missing_file_is_named_and_not_created(tmp_path):
    with pytest.raises(InputError, match=r"gone\.db: cannot be read"):
        TrackerStore("sqlite:///gone.db", tmp_path).read(Cursor())
    assert not list(tmp_path.iterdir())


def test_a_wrong_password_is_in_no_message(postgres):
    with pytest.raises(InputError, match="authentication failed") as error:
        TrackerStore(postgres.replace("rasa@", "rasa:hunter2@")).read(Cursor())
    assert "hunter2" not in str(error.value)
