"""Negations, two requests, boilerplate and texts that the encoder cannot read."""

import pytest

from labeling.encoder import DEFAULT_ENCODER, MULTILINGUAL_ENCODER
from labeling.encoder.languages import choose_encoder
from labeling.examples import Example, TrainingData
from labeling.intents import Answer, Feedback, Labeler
from labeling.intents.bulk import BulkLabel, BulkLabeler, Shortcut
from tests.labeling.intents.helpdesk import DATA, POOL, TEXTS, TRUTH, data_of, fit, fitted, label


@pytest.mark.parametrize(
    ("asked", "opposite"),
    [
        ("please book a meeting room", "please do not book a meeting room"),
        ("I want to reset my password", "I don't want to reset my password"),
        ("I forgot my password", "I never forgot my password"),
        ("the printer is jammed again", "the printer isn’t jammed"),
        ("book the room for Friday", "cancel my room booking for Friday"),
        ("book a meeting room bitte", "book a meeting room bitte nicht"),
    ],
)
def test_the_opposite_of_a_request_is_not_sure(asked, opposite):
    assert label(fitted(), asked).status == "sure"
    assert label(fitted(), opposite).status == "unsure"


@pytest.mark.parametrize(
    "text",
    [
        "I can't reset my password",
        "I don't know how to reset my password",
        "the printer does not work",
        "my new password is not accepted",
    ],
)
def test_a_trouble_is_no_refusal(text):
    assert label(fitted(), text).status == "sure"


def test_a_refusal_that_the_examples_show_is_sure():
    wanted = ["do not send me the newsletter", "stop the newsletter", "I don't want newsletters"]
    labeler = fit(data_of(TEXTS | {"unsubscribe": wanted}))
    for text in ("please don't send the newsletter to me", "cancel the newsletter"):
        assert (label(labeler, text).intent, label(labeler, text).status) == ("unsubscribe", "sure")


@pytest.mark.parametrize("joint", [" and also ", ". ", ", and "])
def test_two_requests_are_not_sure_and_one_said_twice_is(joint):
    first = "I forgot my password and need to reset my account password"
    assert label(fitted(), f"{first}{joint}get me a room").status != "sure"
    assert label(fitted(), f"{first}{joint}my login has expired").status == "sure"


def test_a_shared_greeting_and_signature_do_not_matter(tmp_path):
    opening = "Hi team, I hope you all had a lovely weekend! "
    ending = "\nKind regards,\nMira Okafor | Regional Sales, Example Corp"
    fit(pool=[opening + text + ending for text in POOL]).save(tmp_path)
    signed = Labeler.load(tmp_path).label([opening + text + ending for text in POOL])
    plain = fitted().label(POOL)
    assert [(each.intent, each.status) for each in signed] == [(e.intent, e.status) for e in plain]
    assert b"okafor" not in (tmp_path / "labeler.safetensors").read_bytes().lower()


def test_a_shared_opening_that_is_the_request_stays():
    places = ["Oslo", "Lima", "Rome", "Cairo", "Delhi", "Perth"]
    pool = [f"The printer is out of toner. {place} office here" for place in places]
    assert {each.intent for each in fit(pool=[*POOL, *pool]).label(pool)} == {"printer_help"}


def test_a_text_that_the_encoder_cannot_read_is_never_sure():
    texts = ["printer में कागज फंसा है", "password ลืมรหัสผ่านอีกแล้ว", "打印机卡纸了", "🙂🙂"]
    hindi = [Example(text, "printer_help") for text in ("प्रिंटर खराब है", "कागज फंसा है")]
    labeler = fit(TrainingData((*DATA.examples, *hindi)), [*POOL, *texts])
    assert "sure" not in {each.status for each in labeler.label(texts)}


def test_the_word_model_of_bulk_labelling_leaves_doubtful_texts_to_the_labeler():
    answers = {
        f"{text} {number}": BulkLabel(intent, 0.99, "sure", ())
        for text, intent in TRUTH.items()
        for number in range(80)
    }
    bulk = BulkLabeler(fitted(), Shortcut.fit(fitted(), answers, seed=0))
    asked = "please book the board room, get us a room for the weekly meeting"
    plain, negated = bulk.label([asked, f"do not {asked}"])
    assert (plain.votes, negated.status) == (("wording",), "unsure")


GERMAN = ["Ich habe mein Passwort vergessen", "Der Drucker druckt nichts", "Raum buchen bitte"]
THAI = ["ลืมรหัสผ่าน", "ขอจองห้องประชุม", "เครื่องพิมพ์เสีย"]
JARGON = ["kubectl apiserver timeout in the cluster", "nginx 502", "vpn", "printer jam"]


@pytest.mark.parametrize(
    ("data", "traffic", "chosen"),
    [
        (DATA, [*POOL, *JARGON, THAI[0]], DEFAULT_ENCODER),
        (TrainingData(), [], DEFAULT_ENCODER),
        (TrainingData(language="de"), [], MULTILINGUAL_ENCODER),
        (data_of({"a": THAI}), [], MULTILINGUAL_ENCODER),
        (data_of({"a": GERMAN}), [], MULTILINGUAL_ENCODER),
        (DATA, [*POOL, *GERMAN, *THAI], MULTILINGUAL_ENCODER),
    ],
)
def test_the_encoder_is_chosen_from_the_texts(data, traffic, chosen):
    assert choose_encoder(data, traffic) == chosen


@pytest.mark.parametrize("second", ["also the toner", "by the way, what time is lunch"])
def test_an_announced_second_request_counts_even_if_it_is_short_or_fits_no_intent(second):
    first = "I forgot my password and need to reset my account password"
    assert label(fitted(), first).status == "sure"
    assert label(fitted(), f"{first}. {second}").status != "sure"


def test_refusals_and_double_requests_that_fit_no_intent_leave_most_plain_texts_in_scope():
    dismissed = [
        "please do not book a meeting room",
        "I don't want to reset my password",
        "I never forgot my password",
        "the printer isn't jammed",
        "do not reset my password",
        "book a meeting room, and also reset my password",
        "the printer is jammed again. I forgot my password too",
    ]
    after = fit(feedback=Feedback(tuple(map(Answer, dismissed))))
    assert after.assess(POOL).in_scope.mean() > fitted().assess(POOL).in_scope.mean() - 0.1
