import pytest

from labeling.examples import Example, TrainingData
from labeling.intents import Answer, Feedback
from tests.labeling.intents.helpdesk import DATA, POOL, fitted, label


def refit(*answers, data=DATA, hints=None, **options):
    return fitted().refit(data, POOL, Feedback(answers, hints or {}), **options)


@pytest.mark.parametrize("calibrating", [True, False])
def test_an_approval_settles_its_text_and_those_like_it(calibrating):
    text, alike = "the scanner does not scan", "scanner will not scan my page"
    data = TrainingData((*DATA.examples, Example(text, "book_room")))
    labeler = refit(Answer(text, "book_room", "printer_help"), data=data, calibrating=calibrating)
    assert label(fitted(), alike).intent == "printer_help"
    assert (label(labeler, text).intent, label(labeler, text).status) == ("book_room", "sure")
    assert label(labeler, alike).intent == "book_room"


def test_a_refit_learns_a_new_intent():
    new = [Example(text, "vpn") for text in ("the vpn drops", "cannot connect to the vpn")]
    assert label(refit(data=TrainingData((*DATA.examples, *new))), "vpn is down").intent == "vpn"


def test_fits_no_intent_spreads_to_similar_texts_only():
    dismissed = ["book a hotel room in Rome", "I need a hotel room", "reserve a hotel room for two"]
    alike, other = "book a hotel room for Friday", "get us a room for the weekly meeting"
    labeler = refit(*map(Answer, dismissed))
    assert label(fitted(), alike).status != "unknown"
    assert {each.status for each in labeler.label([*dismissed, alike])} == {"unknown"}
    assert label(labeler, other).confidence > 0.8


def test_a_rejected_suggestion_is_not_made_again_and_similar_ones_weaken():
    text, alike = "the room printer needs a password", "that room printer asks for a password"
    first = label(fitted(), text).intent
    labeler = refit(Answer(text, suggested=first, rejected=True))
    assert label(labeler, text.upper()).intent != first
    before, after = (dict(label(each, alike).likeliest)[first] for each in (fitted(), labeler))
    assert after < 0.7 * before


def test_a_text_with_every_intent_rejected_is_unknown():
    text = "the printer needs more ink"
    labeler = refit(*(Answer(text, suggested=intent, rejected=True) for intent in DATA.intents))
    assert (label(labeler, text).status, label(labeler, text).confidence) == ("unknown", 0)


def test_an_approval_overrides_an_earlier_dismissal():
    text = "the printer needs more ink"
    data = TrainingData((*DATA.examples, Example(text, "printer_help")))
    labeler = refit(Answer(text), Answer(text, "printer_help"), data=data)
    assert label(labeler, text).status == "sure"


def test_an_askers_choice_wins_but_against_all_else_is_not_sure():
    text = "the printer needs more ink"
    found = label(refit(hints={text: "book_room", "play some jazz": "gone"}), text)
    assert (found.intent, found.status) == ("book_room", "unsure")
    assert "asker" in found.reasons
