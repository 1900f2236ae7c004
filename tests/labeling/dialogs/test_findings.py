import pytest

from labeling.dialogs.decisions import Decisions
from labeling.dialogs.detect import Detector
from labeling.dialogs.findings import Finding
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
