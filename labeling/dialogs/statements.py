"""The sentences of a dialog that a report could quote, each with who said it and when."""

from dataclasses import dataclass

from labeling.dialogs.messages import Dialog
from labeling.dialogs.pleasantries import without_pleasantries
from labeling.dialogs.traces import with_short_pastes
from labeling.text.cleanup import clean
from labeling.text.sentences import sentence_spans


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
        for begin, end in sentence_spans(text, wrapped=False):
            if rest := without_pleasantries(text[begin:end]):
                said = Statement(rest, clean(rest), message.author, at, by_reporter, at - start)
                statements.append(said)
    return statements
