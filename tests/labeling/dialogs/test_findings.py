import pytest

from labeling.dialogs.decisions import Decisions
from labeling.dialogs.detect import BUG, Detector
from labeling.dialogs.findings import UNASKED, Finding
from labeling.dialogs.messages import Message


@pytest.fixture(scope="module")
def detector():
    return Detector.load()


def test_the_telling_message_and_sentence_are_named(detector):
    fault, wish = "The export crashes on large files.", "Please add an option to archive channels"
    dialog = [Message("ana", "morning all!"), Message("ben", f"Hi. {fault}"), Message("cyd", wish)]
    (found,) = detector.find([dialog])
    assert (found.bug.position, found.bug.sentence) == (1, fault)
    assert found.requests == (found.request,)
    assert (found.request.position, found.request.sentence) == (2, wish)
    assert any("please" in pattern for pattern in found.request.patterns)


def test_findings_like_the_dismissed_become_unlikely(encoder):
    dismissed = ["the VPN keeps dropping", "VPN is down again", "I can't connect to the VPN"]
    decisions = Decisions(["the export crashes"], dismissed)
    later = [Finding(0.8, 0, "my VPN disconnects every hour"), Finding(0.8, 0, "search is empty")]
    like, unlike = decisions.reweigh(later, encoder)
    assert like.probability < 0.55 < 0.75 < unlike.probability
    assert Decisions([], []).reweigh(later, encoder) == later


def test_one_dismissal_leaves_a_plain_repeat_and_certainty_survives(encoder):
    repeat, never = Finding(0.99, 0, "the VPN keeps dropping"), Finding(0.0)
    again, still = Decisions(["search is empty"], [repeat.sentence]).reweigh(
        [repeat, never], encoder
    )
    assert UNASKED <= again.probability < 0.7
    assert still.probability == 0


def talk(*texts):
    return [Message("ab"[at % 2], text) for at, text in enumerate(texts)]


@pytest.mark.parametrize(
    ("dialog", "position"),
    [
        (talk("When I delete a comment, it comes back after I refresh the page."), 0),
        (talk("calendar is showing all my meetings one hour early"), 0),
        (talk("Release 4.3 is out", "Since then the login page stays white", "Same here"), 1),
        (talk(*["ok"] * 30, "The export gives me an empty file since this morning."), 30),
    ],
)
def test_a_fault_is_found_wherever_it_is_told(detector, dialog, position):
    (found,) = detector.find([dialog])
    assert found.bug.probability >= UNASKED
    assert (found.bug.position, found.requests) == (position, ())


def test_ordinary_talk_is_neither_a_bug_nor_a_request(detector):
    dialogs = [
        talk("It would be great if we could do the team dinner on Thursday"),
        talk("How do I rename a folder?", "Right-click it."),
        talk("I can't see my invoices", "Your filter is on", "Oh, my mistake. There they are!"),
    ]
    for found in detector.find(dialogs):
        assert found.bug.probability < BUG
        assert not found.requests


def test_a_saved_detector_judges_alike(detector, tmp_path):
    dialogs = [talk("The export crashes."), talk("How do I write a macro?", "See the guide.")]
    detector.save(tmp_path / "bugs.safetensors")
    assert Detector.load(tmp_path / "bugs.safetensors").find(dialogs) == detector.find(dialogs)


@pytest.mark.parametrize(
    ("text", "is_bug"),
    [
        ("The crash on start-up has been fixed", False),
        ("A hotfix for the broken upload is now live. Thanks all!", False),
        ("The upload error is fixed. The download crashes now.", True),
        ("The crash on start-up was fixed last week but it crashes again", True),
    ],
)
def test_news_of_a_fix_reports_no_bug(detector, text, is_bug):
    assert (detector.find([talk(text)])[0].bug.probability >= BUG) == is_bug
