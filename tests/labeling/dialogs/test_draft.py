import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labeling.dialogs.draft import NEEDED, draft_reports
from labeling.dialogs.environment import environment_in
from labeling.dialogs.messages import Message
from labeling.dialogs.parts import Sorter
from labeling.dialogs.pleasantries import without_pleasantries
from labeling.dialogs.titles import MAX_TITLE
from labeling.text.sentences import file_note
from tests.labeling.dialogs.samples import REPORT, TRACE


@pytest.fixture(scope="module")
def sorter():
    return Sorter.load()


def test_a_draft_sorts_the_reporters_own_words(sorter):
    (draft,) = draft_reports([REPORT], sorter)
    assert draft.title == "The app crashes whenever I export a report"
    assert draft.parts["observed"] == [f"{draft.title}.", "I get this error:", TRACE]
    assert draft.parts["expected"] == ["I expected a CSV file."]
    assert draft.parts["environment"] == ["I'm using version 2.4.1 on Ubuntu 22.04."]
    assert draft.parts["description"] == draft.parts["steps"] == []


def test_everyone_who_met_the_fault_counts_and_a_helper_does_not(sorter):
    dialog = [
        Message("eve", "Release 4.3 is out"),
        Message(
            "ana", "My saved views are gone from the sidebar.\nI'm on Chrome 131, portal 4.2.0"
        ),
        Message("eve", "Sorry to hear that! Which page are you on? Try clearing your cache."),
        Message("ana", "no"),
        Message("ben", "Same here. Save a view, sign out and sign in again. It should be listed."),
        Message("cyd", "me too, on Safari 17"),
        Message("ana", "brb coffee"),
        Message("ben", "+1"),
    ]
    (draft,) = draft_reports([dialog], sorter, [1])
    assert (draft.title, draft.title_message) == ("My saved views are gone from the sidebar", 1)
    assert [(s.message, s.part, s.text) for s in draft.sentences] == [
        (1, "observed", "My saved views are gone from the sidebar."),
        (1, "environment", "I'm on Chrome 131, portal 4.2.0"),
        (4, "steps", "Save a view, sign out and sign in again."),
        (4, "expected", "It should be listed."),
        (5, "environment", "Safari 17"),
    ]
    assert draft.affected == [1, 4, 5]


def test_a_file_stays_with_the_words_of_its_message(sorter):
    note = file_note("Screenshot", "https://slack.com/archives/C1/p1")
    dialog = [Message("ana", f"Saving fails with the error in this screenshot\n{note}")]
    helper = Message("ben", f"Can you try the button shown here?\n{note.replace('p1', 'p2')}")
    (draft,) = draft_reports([[*dialog, helper]], sorter)
    assert (
        [s.text for s in draft.sentences] == draft.parts["observed"] == dialog[0].text.split("\n")
    )


def test_a_quoted_error_message_is_not_cut(sorter):
    text = 'Saving fails with "Oops. Try again later."'
    (draft,) = draft_reports([[Message("ana", text)]], sorter)
    assert draft.parts["observed"] == [text]


def test_a_picked_message_and_the_reporters_links_are_never_left_out(sorter):
    texts = ["Is anybody in the office today?", "Can you look at https://x.org/a?"]
    (draft,) = draft_reports([[Message("ana", text) for text in texts]], sorter)
    assert [sentence.text for sentence in draft.sentences] == texts


def test_a_users_own_sentences_decide_the_parts():
    fault, setup = "the page is blank", "i am on windows 11"
    sorter = Sorter.fit([fault, setup] * 10, ["expected", "steps"] * 10)
    (draft,) = draft_reports([[Message("ana", f"{fault}\n{setup}")]], sorter)
    assert (draft.parts["expected"], draft.parts["steps"]) == ([fault], [setup])


@pytest.mark.parametrize(
    ("sentence", "names"),
    [
        ("It hangs in Chrome 131.0.2 on my Pixel 8 Pro.", ["Chrome 131.0.2", "Pixel 8 Pro"]),
        ("since app version 4.2.0 it fails on Windows", ["app version 4.2.0", "Windows"]),
        ("v2.1 crashes on macOS 15, but Firefox is fine", ["v2.1", "macOS 15"]),
        ("I restarted Chrome 3 times", ["Chrome"]),
        ("two windows open at the edge, off by a pixel, costing 4.20", []),
        ("see `ios 17` or https://x.org/android", []),
    ],
)
def test_the_environment_is_found_in_passing(sentence, names):
    assert environment_in(sentence) == names


def test_a_part_that_nobody_told_of_stays_empty(sorter):
    (draft,) = draft_reports([REPORT[1:3]], sorter)
    assert [part for part in NEEDED if not draft.parts[part]] == ["expected", "steps"]


def test_parts_named_outright_are_believed(sorter):
    text = "Steps to reproduce:\n1. Open settings\n2. Click save\nIt should close the dialog."
    (draft,) = draft_reports([[Message("ana", text)]], sorter)
    assert [*draft.parts["steps"], *draft.parts["expected"]] == text.split("\n")
    assert len(draft.parts["steps"]) == 3


@pytest.mark.parametrize(
    "paste", ["x", "`", "a.", "\n", "@a ", "hi ", "1.", "<http://", "so, ", "\n at a(b:1)", "~~a "]
)
def test_the_longest_message_gets_a_draft(sorter, paste):
    dialog = [Message("ana", "It fails: " + paste * (40_000 // len(paste)))]
    (draft,) = draft_reports([dialog], sorter)
    assert 0 < len(draft.title) <= MAX_TITLE


@settings(max_examples=30)
@given(st.lists(st.sampled_from(["Hi ", "@b ", "it fails", ". ", "\n", "```", "é", ":", "thanks"])))
def test_every_drafted_sentence_is_verbatim(sorter, pieces):
    text = "".join(pieces)
    dialog = [Message("ana", text), Message("ben", "I expected a file.")]
    (draft,) = draft_reports([dialog], sorter)
    assert all(s.text and s.text in dialog[s.message].text for s in draft.sentences)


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
    ("reply", "people", "environment"),
    [
        ("+1, Galaxy S23, Android 14", 2, "Android 14"),
        ("oh no. same at our Lyon office", 2, ""),
        ("Confirmed.", 2, ""),
        ("nope, not me", 1, ""),
        ("I can confirm that the fix works", 1, ""),
    ],
)
def test_an_outright_me_too_counts_and_keeps_its_environment(sorter, reply, people, environment):
    fault = "The alarm rings twice every morning"
    dialog = [Message("ana", fault), Message("ben", reply), Message("ana", "afk, school run")]
    (draft,) = draft_reports([dialog], sorter)
    assert len(draft.affected) == people
    assert environment in " ".join(draft.parts["environment"])
    assert [s.text for s in draft.sentences if s.part != "environment"] == [fault]
