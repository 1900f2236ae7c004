import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labeling.dialogs.draft import draft_reports
from labeling.dialogs.messages import Message
from labeling.dialogs.parts import Sorter
from labeling.dialogs.pleasantries import without_pleasantries
from labeling.dialogs.titles import MAX_TITLE, choose_title

TRACE = "```\nTypeError: cannot read 'rows' of undefined\n  at export.js:12. Thanks\n```"
REPORT = [
    Message("ana", "Hi all! I'm using version 2.4.1 on Ubuntu 22.04."),
    Message("ana", "The app crashes whenever I export a report. I get this error:", reply_to=(0,)),
    Message("ana", TRACE, reply_to=(1,)),
    Message("ben", "I can reproduce that, looks like a bug. Can you open an issue?", reply_to=(2,)),
    Message("ana", "@ben I expected a CSV file. Thanks!", reply_to=(3,)),
]


@pytest.fixture(scope="module")
def sorter():
    return Sorter.load()


def test_a_draft_sorts_the_reporters_own_words(sorter):
    (draft,) = draft_reports([REPORT], sorter)
    assert draft.title == "The app crashes whenever I export a report"
    assert draft.parts["observed"] == [f"{draft.title}.", "I get this error:", TRACE]
    assert draft.parts["expected"] == ["I expected a CSV file."]
    assert draft.parts["steps"] == ["I'm using version 2.4.1 on Ubuntu 22.04."]
    assert (draft.parts["description"], draft.missing) == ([], [])


def test_a_draft_names_what_is_missing(sorter):
    (draft,) = draft_reports([REPORT[1:3]], sorter)
    assert draft.missing == ["expected", "steps"]


def test_parts_named_outright_are_believed(sorter):
    text = "Steps to reproduce:\n1. Open settings\n2. Click save\nIt should close the dialog."
    (draft,) = draft_reports([[Message("ana", text)]], sorter)
    assert [*draft.parts["steps"], *draft.parts["expected"]] == text.split("\n")
    assert len(draft.parts["steps"]) == 3


@pytest.mark.parametrize("paste", ["x", "`", "a.", "\n", "@a ", "hi ", "1.", "<http://", "so, "])
def test_the_longest_message_gets_a_draft(sorter, paste):
    dialog = [Message("ana", "It fails: " + paste * (40_000 // len(paste)))]
    (draft,) = draft_reports([dialog], sorter)
    assert 0 < len(draft.title) <= MAX_TITLE


@settings(max_examples=30)
@given(st.lists(st.sampled_from(["Hi ", "@b ", "it fails", ". ", "\n", "```", "é", ":", "thanks"])))
def test_every_drafted_sentence_is_verbatim(sorter, pieces):
    text = "".join(pieces)
    (draft,) = draft_reports([[Message("ana", text), Message("ben", "Mine fails too.")]], sorter)
    sentences = (
        draft.parts["observed"]
        + draft.parts["expected"]
        + draft.parts["steps"]
        + draft.parts["description"]
    )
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
    assert choose_title([sentence], np.ones(1))[0] == title


def test_words_make_a_better_title_than_a_paste():
    sentences = ["```(a . fail) (b . fail)```", "Two packages time out in the test suite"]
    assert choose_title(sentences, np.array([0.9, 0.1]))[0] == sentences[1]


def test_a_long_title_does_not_start_inside_a_relative_clause():
    sentence = (
        "The catalog address " + "is passed along again " * 4 + "to a check which cannot read it"
    )
    assert choose_title([f"{sentence} at all"], np.ones(1))[0].startswith("The catalog")
