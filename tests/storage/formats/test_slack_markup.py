import html

import pytest
from hypothesis import given
from hypothesis import strategies as st

from storage.formats.slack_markup import plain_text


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<@UBOT> open Q&amp;A at <https://example.org/a|the wiki>", "open Q&A at the wiki"),
        ("<@UBOT|autolf>: help", "help"),
        ("hey <@UBOT>, help", "hey help"),
        ("ask <@U1> or <@U2> or <@U3|cy>", "ask @Ann_Lee or @user or @cy"),
        ("in <#C1|help>, <#C2|> or <#C3>", "in #help, #channel or #channel"),
        ("<!here> <!subteam^S1|@ops> <!subteam^S2>", "@here @ops @group"),
        ("by <!date^1700000000^{date}|14 Nov>", "by 14 Nov"),
        ("<mailto:a@example.org|a@example.org> <tel:555>", "a@example.org 555"),
        ("<https://example.org/_a_/*b*?x=1&amp;y=:z:>", "https://example.org/_a_/*b*?x=1&y=:z:"),
        ("*bold* _italic_ ~gone~ *_both_* _*both*_", "bold italic gone both both"),
        ("*see <https://example.org|the wiki>*", "see the wiki"),
        ("_the user_id field_", "the user_id field"),
        ("run `a *b* :c:` and ```x\n_y_```", "run a *b* :c: and x\n_y_"),
        ("thanks :+1::skin-tone-2: a lot :tada:", "thanks a lot"),
        ("&lt;@UBOT&gt; &amp;lt;", "<@UBOT> &lt;"),
    ],
)
def test_markup_becomes_what_the_person_wrote(markup, text):
    assert plain_text(markup, bot_user_id="UBOT", names={"U1": "Ann Lee"}) == text


@pytest.mark.parametrize(
    "text",
    [
        "2*3*4 and 2 * 3 * 4",
        "snake_case_name, __init__ and **kwargs",
        "delete *.log and *.tmp",
        "copy ~/a to ~/b",
        "at 10:30:45, std::vector::size, a:b:c",
        "a lone ` or * or _",
    ],
)
def test_what_only_looks_like_markup_stays(text):
    assert plain_text(text) == text


def test_code_can_keep_its_backticks():
    assert plain_text("*run* `a &lt; b`", keep_code=True) == "run `a < b`"


PIECES = st.sampled_from(["<", ">", "&", "&amp;", "&lt;", "|", "@UBOT", "#", "!", " ", "a", "\n"])
PLAIN = st.lists(PIECES | st.characters(exclude_characters="*_~`:")).map("".join)
MARKS = st.lists(PIECES | st.sampled_from("*_~:")).map("".join)


def escaped(text):
    return html.escape(text, quote=False)


@given(PLAIN)
def test_escaped_text_comes_back_as_typed(text):
    assert plain_text(escaped(text), bot_user_id="UBOT") == text.strip()


@given(MARKS)
def test_code_and_a_links_label_are_literal(text):
    assert plain_text(f"(```{escaped(text)}.```)") == f"({text}.)"
    assert plain_text(f"(<https://example.org|{escaped(text)}.>)") == f"({text}.)"


@given(st.lists(PIECES | st.sampled_from([*"*_~:`", "```"]) | st.characters()).map("".join))
def test_any_markup_is_read_and_the_bots_mention_is_gone(markup):
    text = plain_text(f"<@UBOT> x{markup}", bot_user_id="UBOT")
    assert text.startswith("x")


@pytest.mark.parametrize("unit", ["<", "<a|", "*a ", " _a", "`", "```a", ":a", ":a:", "_a_b"])
def test_a_longest_message_of_unclosed_marks_is_read(unit):
    assert plain_text("x " + unit * (40_000 // len(unit))).startswith("x")
