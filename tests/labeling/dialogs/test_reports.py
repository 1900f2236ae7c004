import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labeling.dialogs import HIGH_CONFIDENCE, WEIGHTS
from labeling.dialogs.detect import BUG, Detector, sentences_of
from labeling.dialogs.draft import (
    MAX_TITLE,
    choose_title,
    draft_reports,
    without_pleasantries,
    worth_reading,
)
from labeling.dialogs.messages import Message
from labeling.dialogs.parts import Sorter
from labeling.text.cleanup import clean

TRACE = "```\nTypeError: cannot read 'rows' of undefined\n  at export.js:12. Thanks\n```"
REPORT = [
    Message("ana", "Hi all! I'm using version 2.4.1 on Ubuntu 22.04."),
    Message("ana", "The app crashes whenever I export a report. I get this error:", reply_to=(0,)),
    Message("ana", TRACE, reply_to=(1,)),
    Message("ben", "I can reproduce that, looks like a bug. Can you open an issue?", reply_to=(2,)),
    Message("ana", "@ben I expected a CSV file. Thanks!", reply_to=(3,)),
]
QUESTION = [
    Message("cyd", "What is the best way to learn about macros? Any good tutorials?"),
    Message("ben", "You can start with the guide.", reply_to=(0,)),
]


@pytest.fixture(scope="module")
def detector():
    return Detector.load()


@pytest.fixture(scope="module")
def sorter():
    return Sorter.load()


def test_a_report_is_told_from_a_question(detector):
    report, question = detector.probabilities([REPORT, QUESTION])
    assert report > HIGH_CONFIDENCE
    assert question < 0.1


def test_a_dialog_scores_the_same_in_any_company(detector):
    (alone,) = detector.probabilities([QUESTION])
    assert detector.probabilities([[], REPORT, QUESTION])[2] == pytest.approx(alone, abs=1e-6)


def test_a_reporter_who_says_nothing_reports_no_bug(detector):
    silent = [Message("ana", " "), REPORT[3]]
    assert detector.probabilities([[], silent]).tolist() == [0, 0]


def test_talk_between_discussants_is_an_aside():
    dialog = [*QUESTION, Message("dov", "Which guide?", reply_to=(1,))]
    assert [said.text for said in sentences_of(dialog) if said.aside] == ["which guide?"]


def test_a_draft_sorts_the_reporters_own_words(sorter):
    (draft,) = draft_reports([REPORT], sorter)
    assert draft.title == "The app crashes whenever I export a report"
    assert draft.observed == [f"{draft.title}.", "I get this error:", TRACE]
    assert draft.expected == ["I expected a CSV file."]
    assert draft.steps == ["I'm using version 2.4.1 on Ubuntu 22.04."]
    assert (draft.description, draft.missing) == ([], [])


def test_a_draft_names_what_is_missing(sorter):
    (draft,) = draft_reports([REPORT[1:3]], sorter)
    assert draft.missing == ["expected", "steps"]


def test_parts_named_outright_are_believed(sorter):
    text = "Steps to reproduce:\n1. Open settings\n2. Click save\nIt should close the dialog."
    (draft,) = draft_reports([[Message("ana", text)]], sorter)
    assert [*draft.steps, *draft.expected] == text.split("\n")
    assert len(draft.steps) == 3


def test_talk_about_a_bug_that_nobody_describes_is_not_shown(sorter):
    talk = [Message("ana", "Does anyone know when that bug fix will be released?")]
    about, report = draft_reports([talk, REPORT], sorter)
    assert not worth_reading(0.9, about)
    assert not worth_reading(BUG, report)
    assert worth_reading(0.9, report)


@pytest.mark.parametrize("paste", ["x", "`", "a.", "\n", "@a ", "hi ", "1.", "<http://", "so, "])
def test_the_longest_message_gets_a_draft(detector, sorter, paste):
    dialog = [Message("ana", "It fails: " + paste * (40_000 // len(paste)))]
    (draft,) = draft_reports([dialog], sorter)
    assert 0 < len(draft.title) <= MAX_TITLE
    assert 0 <= detector.probabilities([dialog])[0] <= 1


@settings(max_examples=30)
@given(st.lists(st.sampled_from(["Hi ", "@b ", "it fails", ". ", "\n", "```", "é", ":", "thanks"])))
def test_every_drafted_sentence_is_verbatim(sorter, pieces):
    text = "".join(pieces)
    (draft,) = draft_reports([[Message("ana", text), Message("ben", "Mine fails too.")]], sorter)
    sentences = draft.observed + draft.expected + draft.steps + draft.description
    assert all(sentence and sentence in text for sentence in sentences)


@pytest.mark.parametrize(
    ("sentence", "rest"),
    [
        ("Hello everyone, the page is blank.", "the page is blank."),
        ("@ben: it hangs", "it hangs"),
        ("Any help would be much appreciated :pray:", ""),
        ("ok, thanks for the quick follow-up!", ""),
        ("Thanks for that but it still hangs", "Thanks for that but it still hangs"),
        ("hello world prints twice", "hello world prints twice"),
        ("History is empty", "History is empty"),
        ("@Input() is ignored", "@Input() is ignored"),
        ("Не работает", "Не работает"),
    ],
)
def test_only_small_talk_is_dropped(sentence, rest):
    assert without_pleasantries(sentence) == rest


@pytest.mark.parametrize(
    ("sentence", "title"),
    [
        ("So, it looks like search ignores accents @ben.", "Search ignores accents"),
        (f"I get this error: {TRACE}", "TypeError: cannot read 'rows' of undefined"),
        ("there’s nothing at https://x.org/a any more", "There’s nothing at … any more"),
        ("```segfault at 0```", "segfault at 0"),
        ("So far every build hangs", "So far every build hangs"),
        ("OK button does nothing", "OK button does nothing"),
        ("@user: And search hangs too", "Search hangs too"),
        ("2. Copying crashes the editor", "Copying crashes the editor"),
        ("I cannot install the build on https://x.org/a.", "I cannot install the build"),
        ("iOS builds fail with a message like this: ```x```", "iOS builds fail with a message"),
        (
            "I spent the whole of yesterday afternoon moving our two oldest projects to the new "
            "build machine, but the installer crashes on start",
            "The installer crashes on start",
        ),
    ],
)
def test_a_title_names_the_fault(sentence, title):
    assert choose_title([sentence], np.ones(1)) == title


def test_words_make_a_better_title_than_a_paste():
    sentences = ["```(a . fail) (b . fail)```", "Two packages time out in the test suite"]
    assert choose_title(sentences, np.array([0.9, 0.1])) == sentences[1]


def test_a_long_title_does_not_start_inside_a_relative_clause():
    sentence = (
        "The catalog address " + "is passed along again " * 4 + "to a check which cannot read it"
    )
    assert choose_title([f"{sentence} at all"], np.ones(1)).startswith("The catalog")


def test_live_text_is_cleaned_to_what_the_training_data_holds():
    live = "@ben It's v1.2.3, see https://x.org/a and <https://github.com/o/r/issues/7> ```x```"
    assert clean(live) == "it is [version] , see [link] and [ticket] [code]"
    assert clean(live) == clean("it is _version_, see [<-LINK->] and [<-ISSUE->] _code_")


def test_the_shipped_weights_stay_small():
    assert 0 < sum(file.stat().st_size for file in WEIGHTS.iterdir()) < 10_000_000
