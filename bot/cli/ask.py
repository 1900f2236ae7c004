"""`autolf ask`"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from bot.cli import _options
from labeling.errors import InputError

_COLUMNS = ("text", "intent", "confidence", "reply", "choices", "answered")
_AT_ONCE = 500


@click.command("ask")
@click.argument("queries", metavar="MESSAGES", type=_options.SOURCE)
@_options.output
def command(queries: Path, output: Path | None) -> None:
    """Show what the bot would reply to each message of a file.

    Nothing is logged. You get a row for each message, with text, intent (the live model's guess),
    confidence, reply (answer, choices or none), choices (the intents under "Did you mean"), and
    answered (the intent whose answer is given).

    \b
    Example:
      autolf ask questions.txt
    """
    from bot.answering.deciding import decide
    from bot.training.data import latest_readable
    from bot.workspace import Workspace
    from labeling.batches import batched
    from labeling.progress import track
    from storage.formats.output import check_output, write_rows
    from storage.rasa.datasets import read_pool

    check_output(output, queries)
    workspace = Workspace()
    if workspace.nlu.lacks_first_model():
        raise InputError("no model is trained yet; add examples, then run `autolf run label`")
    latest_readable(workspace)

    def rows() -> Iterator[dict[str, Any]]:
        for texts in track(batched(read_pool(queries), _AT_ONCE), "Asking"):
            parsed = zip(texts, workspace.nlu.parse(texts), strict=True)
            for text, reply in zip(texts, decide(workspace, parsed), strict=True):
                said, guess = reply.said, reply.guess
                row = (
                    text,
                    said.intent,
                    round(said.confidence, 4),
                    guess.reply,
                    [*guess.choices],
                    guess.intent,
                )
                yield dict(zip(_COLUMNS, row, strict=True))

    write_rows(rows(), output, _COLUMNS)
