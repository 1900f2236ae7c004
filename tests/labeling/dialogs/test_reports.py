import pytest

from labeling.dialogs import HIGH_CONFIDENCE, WEIGHTS
from labeling.dialogs.detect import Detector
from labeling.dialogs.evidence import describe, gather
from labeling.dialogs.messages import Message
from labeling.text.cleanup import clean
from tests.labeling.dialogs.samples import REPORT

QUESTION = [
    Message("cyd", "What is the best way to learn about macros? Any good tutorials?"),
    Message("ben", "You can start with the guide.", reply_to=(0,)),
]


@pytest.fixture(scope="module")
def detector():
    return Detector.load()


def test_a_report_is_told_from_a_question(detector):
    report, question = detector.probabilities([REPORT, QUESTION])
    assert report > HIGH_CONFIDENCE
    assert question < 0.1


def test_a_dialog_scores_the_same_in_any_company(detector):
    (alone,) = detector.probabilities([QUESTION])
    assert detector.probabilities([[], REPORT, QUESTION])[2] == pytest.approx(alone, abs=1e-6)


def test_a_dialog_in_which_nobody_speaks_reports_no_bug(detector):
    silent = [Message("ana", " "), Message(None, "The export crashes.", system=True)]
    assert detector.probabilities([[], silent]).tolist() == [0, 0]


def test_talk_between_discussants_is_no_answer_to_the_reporter(detector):
    aside, answer = ([*REPORT, Message("dov", "Which one?", reply_to=(to,))] for to in (3, 4))
    answers, _ = describe(gather([REPORT, aside, answer], detector.feedback))["answers"]
    assert answers[1] == pytest.approx(answers[0], abs=1e-5)
    assert answers[2] != pytest.approx(answers[0], abs=1e-5)


@pytest.mark.parametrize("paste", ["x", "`", "a.", "\n", "@a ", "hi ", "1.", "<http://", "so, "])
def test_the_longest_message_gets_a_probability(detector, paste):
    dialog = [Message("ana", "It fails: " + paste * (40_000 // len(paste)))]
    assert 0 <= detector.probabilities([dialog])[0] <= 1


def test_live_text_is_cleaned_to_what_the_training_data_holds():
    live = "@ben It's v1.2.3, see https://x.org/a and <https://github.com/o/r/issues/7> ```x```"
    assert clean(live) == "it is [version] , see [link] and [ticket] [code]"
    assert clean(live) == clean("it is _version_, see [<-LINK->] and [<-ISSUE->] _code_")


def test_the_shipped_weights_stay_small():
    assert 0 < sum(file.stat().st_size for file in WEIGHTS.iterdir()) < 10_000_000
