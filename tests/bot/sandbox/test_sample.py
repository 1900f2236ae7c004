from collections import Counter

import yaml

from storage.rasa.datasets import read_examples
from tests.support import ROOT, parse_jsonl

SAMPLE = ROOT / "bot/sandbox/sample"


def rows(name):
    return parse_jsonl((SAMPLE / name).read_text(encoding="utf-8"))


def intents():
    return {example.intent for example in read_examples(SAMPLE / "nlu.yml").examples}


def test_every_intent_has_an_answer():
    assert set(yaml.safe_load((SAMPLE / "answers.yml").read_bytes())) == intents()


def test_many_people_ask_about_two_topics_that_the_bot_does_not_know():
    known = intents() | {"out_of_scope"}
    asked = {(row["intent"], row["user"]) for row in rows("queries.jsonl")}
    askers = Counter(intent for intent, _ in asked if intent not in known)
    assert askers.keys() == {"bike_storage", "two_factor"}
    assert min(askers.values()) >= 15


def test_the_talk_holds_three_bug_reports_and_threads_stay_in_their_dialog():
    talk = {row["id"]: row for row in rows("talk.jsonl")}
    assert len({row["dialog"] for row in talk.values() if row["kind"] == "bug"}) == 3
    replies = [row for row in talk.values() if row["thread"]]
    assert {talk[row["thread"]]["dialog"] == row["dialog"] for row in replies} == {True}
