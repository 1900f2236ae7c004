import pytest

from labeling.patterns.grouping import group_by_meaning, group_requests
from labeling.patterns.requests import RequestDetector
from storage.formats.rows import read_rows
from storage.formats.slack_markup import plain_text

REQUESTS = [
    "It would be really nice if the dashboard remembered my filters.",
    "Please add an option to archive old channels",
    "I wish there was a way to duplicate an invoice",
    "feature request: support for emoji in folder names",
]
OTHER_TALK = [
    "How do I reset my password?",
    "The export crashes on large files.",
    "That would be great, thank you!",
    "You need to add the key to your config first.",
    "```\nplease_add(option)\n```",
    "",
]


@pytest.fixture(scope="module")
def detector():
    return RequestDetector.shipped()


def flags(detector, texts):
    return [request.is_request for request in detector.detect(texts)]


def test_the_shipped_weights_tell_requests_from_other_talk(detector):
    assert flags(detector, REQUESTS + OTHER_TALK) == [True] * 4 + [False] * 6
    assert detector.detect([]) == []


def test_the_asking_sentence_is_given_verbatim_also_beside_a_bug(detector):
    (request,) = detector.detect([f"Hi all! The export crashes. {REQUESTS[0]} Thanks"])
    assert request.is_request
    assert request.sentence == REQUESTS[0]
    assert any("nice" in pattern for pattern in request.matches)


def test_dismissed_drafts_silence_their_kind_and_no_other(detector):
    names = ("chess", "a poker game", "solitaire", "a puzzle game", "bingo")
    games = [f"Please add {game} to the app" for game in names]
    later = ["Please add a card game to the app", REQUESTS[0]]
    assert flags(detector, later) == [True, True]
    assert flags(detector.learn(REQUESTS[1:], games), later) == [False, True]


def test_confirmed_drafts_train_a_new_wording_without_flagging_everything(detector):
    wording = "todo for the portal team, {}"
    things = ("bulk edit", "saved views", "audit trail", "tags", "user groups", "avatars", "polls")
    confirmed = [wording.format(thing) for thing in things]
    later = [wording.format("custom roles"), *OTHER_TALK]
    learnt = detector.learn(confirmed, [])
    before, after = (each.detect(later)[0].confidence for each in (detector, learnt))
    assert after > before + 0.15
    assert not any(flags(learnt, OTHER_TALK))
    assert learnt.learn([], []).detect(later) == detector.detect(later)


def test_a_help_channel_is_not_flooded(detector, shared):
    rows = [*read_rows(shared / "data/chat/slack_replay/racket-general.jsonl")][-500:]
    assert sum(flags(detector, [plain_text(row.text(), keep_code=True) for row in rows])) <= 10


def test_requests_are_grouped_by_what_they_ask_for_and_not_by_how(encoder):
    sentences = [
        "It would be really nice if you could add a dark mode",
        "It would be really nice if you could add invoices",
        "dark theme please",
    ]
    assert group_requests(sentences, encoder) == [0, 1, 0]
    assert group_requests(sentences, encoder, [["We need PDF invoices"], []]) == [2, 0, 2]
    assert group_requests([], encoder, [["We need PDF invoices"]]) == []


@pytest.mark.parametrize(
    ("frame", "things", "groups"),
    [
        ("Could we get a {}?", ["dark mode", "night theme", "darker colour scheme"], [0, 0, 0]),
        ("Please let us {} tasks by due date", ["sort", "filter", "hide", "sort"], [0, 1, 2, 0]),
        ("The dashboard {}", ["is very slow", "shows wrong totals", "takes ages"], [0, 1, 0]),
    ],
)
def test_meaning_joins_and_shared_words_do_not(encoder, frame, things, groups):
    assert group_by_meaning([frame.format(thing) for thing in things], encoder) == groups
