import re
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from bot.trackers import inert

GAP = "\N{ZERO WIDTH SPACE}"
PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
PIECES = [
    *["@all", "&#64;all", "#12", "!3", "GH-4", "~bug", "fixes ", "/close", "a", " ", "    ", "\t"],
    *["\n", "\r", "\n\n", "`", "``", "```", "~~~", "\\", "- ", "1. ", "> ", "|", "---", "_", "*"],
    *["![x](", ")", "[x]: ", "<img src=x>", "<!--", "<", ">", "~~", "~~a~~", ":", '"'],
    *["https://example.org/a.png", "https://example.org/o/r/issues/1"],
]
chat = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)


def tokens(markdown):
    return [each for token in PARSER.parse(markdown) for each in token.children or [token]]


def live_text(markdown):
    """What the trackers scan for references: the text outside code and links."""
    found = tokens(markdown)
    return "".join(
        token.content if token.type == "text" and before.type != "link_open" else " "
        for before, token in pairwise(found)
    )


@settings(max_examples=600)
@given(st.sampled_from(["", "- ", "1. ", "> "]), chat, chat)
def test_no_chat_text_acts_on_the_tracker(marker, first, second):
    markdown = f"{marker}{inert(first)}\n{marker}{inert(second)}\n\n## End"
    kinds = {token.type for token in tokens(markdown)}
    assert not kinds & {"image", "html_inline", "html_block", "table_open"}
    assert not re.search(r"[@~]\w|[#!]\d|GH-\d|https://", live_text(markdown))
    assert not re.search(r"^/", markdown.replace("\r", ""), re.MULTILINE)
    assert not re.search(r"\bfixes +(#\d|https)", markdown)
    assert PARSER.render(markdown).endswith("<h2>End</h2>\n")


@pytest.mark.parametrize(
    "text",
    [
        "ask @ops about #12 & <b>",
        "2 * 3 * 4 = _x_ [a](b) ![c](d)",
        r"D:\new\*.txt",
        "# 1 | $5 ~ok~",
    ],
)
def test_prose_reads_as_it_was_written(text):
    assert live_text(inert(text)).replace(GAP, "").strip() == text


def test_code_keeps_its_characters():
    code = "@app.get('/a')\n/usr/bin/env x #12\n\n    return `y`"
    found = tokens(inert(f"run `npm i @types/node` then ```{code}``` again"))
    kept = [token.content for token in found if token.type in ("code_inline", "fence")]
    assert kept == ["npm i @types/node", code + "\n"]


def test_links_stay_clickable_unless_they_would_leave_a_note_on_an_issue():
    text = "see https://example.org/@me/a_b?x=1&y=2, and https://example.org/o/r/pull/7."
    assert inert(text) == (
        "see <https://example.org/@me/a_b?x=1&y=2>, and `https://example.org/o/r/pull/7`."
    )


@pytest.mark.parametrize(
    ("text", "markdown"),
    [
        ("(see https://a.example/Cards_(lost)).", "(see <https://a.example/Cards_(lost)>)."),
        ("open https://a.example/k_", "open <https://a.example/k_>"),
        ("use [the form](https://a.example/f).", "use the form (<https://a.example/f>)."),
        (
            'log:https://a.example/Bär or "https://a.example"',
            'log:<https://a.example/Bär> or "<https://a.example>"',
        ),
        ("`[a](https://a.example)`", "`[a](https://a.example)`"),
    ],
)
def test_a_link_stays_whole(text, markdown):
    assert inert(text) == markdown


def test_struck_words_stay_struck_and_lines_stay_apart():
    html = PARSER.render(inert("it throws ~~error *500*~~ error 403\nsee `a ~~b~~ c`"))
    assert (
        html == "<p>it throws <s>error *500*</s> error 403<br />\nsee <code>a ~~b~~ c</code></p>\n"
    )
