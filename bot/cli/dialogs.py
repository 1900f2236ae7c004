from pathlib import Path

import click

from bot.cli import _options


@click.command()
@click.argument("logs", type=_options.SOURCE)
@_options.output
@_options.seed
def command(logs: Path, output: Path | None, seed: int) -> None:
    """Find which earlier message each message replies to.

    Each row of LOGS is a chat log, with id and messages. Or the file is one log, with a message in
    each row. A message has author, text and time (09:00, 2026-10-31 09:00 or seconds), and may have
    reply_to. You get a row for each log, with id and links.

    \b
    Example:
      autolf dialogs channel.jsonl
    """
    from labeling.dialogs.untangle.model import Untangler
    from storage.formats.chat import read_logs
    from storage.formats.output import check_output, write_rows

    check_output(output, logs)
    untangler = Untangler.load()
    rows = (
        {"id": name, "links": [list(link) for link in untangler.links(messages)]}
        for name, messages in list(read_logs(logs))
    )
    write_rows(rows, output, ("id", "links"))
