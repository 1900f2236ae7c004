from pathlib import Path

import click

from bot.cli import _options


@click.command()
@click.option(
    "-o",
    "--output",
    type=_options.FILE,
    help="Write to this file (.yml for Rasa, .jsonl or .csv) instead of printing.",
)
@click.option(
    "--what",
    type=click.Choice(["training", "approvals", "queries", "faq"]),
    default="training",
    show_default=True,
    help="All examples, the approvals with who made them, the logged messages, or the FAQ.",
)
def command(output: Path | None, what: str) -> None:
    """Write out the training data, approvals, log or FAQ.

    \b
    Example:
      autolf export --what faq -o faq.xlsx
    """
    from bot.cli._running import catch_up
    from bot.training.export import export
    from bot.workspace import Workspace

    workspace = Workspace()
    if what == "queries":
        catch_up(workspace)
    export(workspace, what, output)
