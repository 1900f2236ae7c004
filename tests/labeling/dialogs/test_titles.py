import numpy as np
import pytest

from labeling.dialogs.titles import choose_title, request_title

TRACE = "```\nTypeError: cannot read 'rows' of undefined\n  at export.js:12. Thanks\n```"


@pytest.mark.parametrize(
    ("sentence", "title"),
    [
        ("So, it looks like search ignores accents @ben.", "Search ignores accents"),
        (f"I get this error: {TRACE}", "TypeError: cannot read 'rows' of undefined"),
        ("there’s nothing at https://x.org/a any more", "There’s nothing at … any more"),
        ("ugh, one more thing: the feed ~~hangs~~ is empty lol", "The feed is empty"),
        ("Not sure if it's me, but the feed is empty", "The feed is empty"),
        ("anyone know why the feed is empty?", "The feed is empty"),
        ("Why is the feed empty?", "Why is the feed empty?"),
        (
            "The :gear: icon in this view (https://x.org/a) is dead",
            "The :gear: icon in this view is dead",
        ),
        (f"Seen this before? {TRACE}", "TypeError: cannot read 'rows' of undefined"),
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


def test_what_is_wrong_makes_a_better_title_than_that_something_is():
    sentences = ["I have a problem with the feed page.", "The feed lists each of my posts twice"]
    assert choose_title(sentences, np.ones(2)) == (sentences[1], 1)


def test_a_long_title_does_not_start_inside_a_relative_clause():
    sentence = (
        "The catalog address " + "is passed along again " * 4 + "to a check which cannot read it"
    )
    assert choose_title([f"{sentence} at all"], np.ones(1))[0].startswith("The catalog")


def test_a_title_that_cannot_stand_alone_gets_the_steps_before_it():
    steps = [["I drag a card to Done.", "Then I reload."]]
    assert choose_title(["It's back in Doing."], np.ones(1), steps)[0] == (
        "I drag a card to Done, then I reload: it's back in Doing"
    )
    whole = "Cards that are moved to Done come back"
    assert choose_title([whole], np.ones(1), steps)[0] == whole


@pytest.mark.parametrize(
    ("sentence", "title"),
    [
        ("It would be great if we could export the board as a PDF", "Export the board as a PDF"),
        ("Could you please add a dark mode?", "Add a dark mode"),
        ("Would love to be able to pin messages :pray:", "Pin messages"),
        ("it'd be handy to have a count on each tab because I lose track", "A count on each tab"),
        ("Can we get shortcuts for the editor please", "Shortcuts for the editor"),
        ("it would be nice if it kept my filters", "It would be nice if it kept my filters"),
        ("I'd like the report to include VAT", "I'd like the report to include VAT"),
        ("Can we have SSO?", "Can we have SSO?"),
    ],
)
def test_a_requests_title_says_what_is_wanted(sentence, title):
    assert request_title(sentence) == title
