import pytest

from labeling.text.cleanup import clean
from storage.formats.slack_talk import talk_text

PICTURE, LOG = {"mimetype": "image/png", "name": "Ana's.png"}, {"mimetype": "text/plain"}
LINK = "https://slack.com/archives/C1/p1700000000000200"


def kept(text, **more):
    return talk_text("C1", {"text": text, "ts": "1700000000.000200", **more})


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        (
            "The log is <https://l.example/r?a=1&amp;b|here>",
            "The log is here (https://l.example/r?a=1&b)",
        ),
        ("<https://l.example/a_b_|*this* run>", "this run (https://l.example/a_b_)"),
        ("<https://l.example/long/path|l.example/lo…>", "https://l.example/long/path"),
        ("edit <http://setup.py|setup.py>", "edit setup.py"),
        ("<mailto:a@b.example|a@b.example>", "a@b.example"),
        ("<@U1> see <#C2|ops>", "@U1 see #ops"),
        ("it throws ~error 500~ *error 403*", "it throws ~~error 500~~ error 403"),
        ("~5 to ~10 s in ~/a and `~b~ :x:`", "~5 to ~10 s in ~/a and `~b~ :x:`"),
        ("Chrome :x: Firefox :white_check_mark:", "Chrome ❌ Firefox ✅"),
        (":+1::skin-tone-3:", "👍"),
        (":one: open it :arrow_right: save", "1. open it → save"),
        ("it hangs :sob::sob: again :pray:", "it hangs again"),
        ("nothing opens under :gear:", "nothing opens under :gear:"),
        ("reacting with :tada: crashes it", "reacting with :tada: crashes it"),
        ("at 10:30:15", "at 10:30:15"),
    ],
)
def test_what_carries_meaning_stays(markup, text):
    assert kept(markup) == text


def test_files_are_mentioned_with_a_link_to_their_message():
    assert kept("see this", files=[PICTURE]) == f"see this\n[Screenshot in Slack: {LINK}]"
    assert (
        kept("", files=[PICTURE, LOG], thread_ts="1.5") == f"[Files in Slack: {LINK}?thread_ts=1.5]"
    )
    assert kept("see this", files=[{"mode": "tombstone"}]) == "see this"


def test_the_models_read_neither_struck_words_nor_the_mention_of_a_file():
    assert clean(kept("it ~crashes. Badly~ works", files=[PICTURE])) == "it works"
