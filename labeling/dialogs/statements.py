"""The sentences of a dialog that a report could quote, each with who said it and when."""

import re
from dataclasses import dataclass

from labeling.dialogs.messages import Dialog
from labeling.dialogs.pleasantries import without_pleasantries
from labeling.dialogs.traces import with_short_pastes
from labeling.text.cleanup import clean
from labeling.text.sentences import sentence_spans

_QUOTE = re.compile(r'(?<!\w)["“](?!\s)[^"“”\n]{1,200}["”]')


@dataclass(frozen=True)
class Statement:
    text: str
    """Verbatim, but for a long paste."""
    cleaned: str
    author: str | None
    message: int
    by_reporter: bool
    since_start: int
    """How many messages after the one that tells of the fault; negative before it."""


def statements_of(dialog: Dialog, start: int) -> list[Statement]:
    """Less pleasantries, and less what others said before the fault was told of."""
    statements = []
    for at, message in enumerate(dialog):
        by_reporter = message.author == dialog[start].author
        if message.system or (at < start and not by_reporter):
            continue
        text = with_short_pastes(message.text)
        for begin, end in _with_whole_quotes(text):
            if rest := without_pleasantries(text[begin:end]):
                said = Statement(rest, clean(rest), message.author, at, by_reporter, at - start)
                statements.append(said)
    return statements


def _with_whole_quotes(text: str) -> list[tuple[int, int]]:
    """Where the sentences are. A quoted error message is not cut, even if it has several."""
    quoted = {at for quote in _QUOTE.finditer(text) for at in range(quote.start() + 1, quote.end())}
    spans: list[tuple[int, int]] = []
    for begin, end in sentence_spans(text, wrapped=False):
        spans.append((spans.pop()[0] if begin in quoted and spans else begin, end))
    return spans
