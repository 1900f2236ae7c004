import json

import pytest

from labeling.examples import Entity, Prediction
from storage.rasa.parse_reply import read_prediction


def test_a_fallback_is_logged_as_the_real_prediction_and_is_unsure(shared):
    reply = json.loads((shared / "data/rasa-replies/parse-fallback.json").read_text())
    prediction = read_prediction(reply, "m")
    assert (prediction.intent, round(prediction.confidence, 2)) == ("greet", 0.56)
    assert prediction.is_unsure(threshold=0.5)


def test_a_fallback_with_no_second_entry_predicts_nothing():
    fallback = {"name": "nlu_fallback", "confidence": 0.6}
    reply = {"text": "x", "intent": fallback, "intent_ranking": [fallback]}
    assert read_prediction(reply, "m") == Prediction(None, 0, "m", fallback=True)


def test_an_intent_invented_from_a_path_is_no_prediction():
    reply = {"text": "/etc/hosts is broken", "intent": {"name": "etc/hosts", "confidence": 1.0}}
    assert read_prediction(reply, "m") == Prediction(None, 0, "m")


@pytest.mark.parametrize(
    ("selector", "intent", "expected"),
    [
        ("faq", "faq", ("faq/hours", 0.4)),
        ("default", "faq", ("faq/hours", 0.4)),
        ("default", "chitchat", ("chitchat", 0.8)),
        ("default", "greet", ("greet", 0.8)),
    ],
)
def test_a_retrieval_intent_keeps_its_full_name(selector, intent, expected):
    reply = {
        "intent": {"name": intent, "confidence": 0.8},
        "response_selector": {
            "all_retrieval_intents": ["faq", "chitchat"],
            selector: {"response": {"intent_response_key": "faq/hours", "confidence": 0.5}},
        },
    }
    prediction = read_prediction(reply, "m")
    assert (prediction.intent, prediction.confidence) == expected


def test_only_entities_that_annotations_teach_are_kept_and_once():
    room = {"entity": "room", "start": 0, "end": 3, "value": "Oak"}
    time = {"entity": "time", "start": 4, "end": 9, "value": {"grain": "day"}}
    entities = [
        room | {"extractor": "DIETClassifier"},
        room | {"extractor": "RegexEntityExtractor"},
        time | {"extractor": "DucklingEntityExtractor"},
    ]
    reply = {"intent": {"name": "book", "confidence": 1}, "entities": entities}
    assert read_prediction(reply, "m").entities == (Entity(0, 3, "room", "Oak"),)
