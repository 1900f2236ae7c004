from pathlib import Path

import click

from bot.cli._options import SOURCE


@click.command()
@click.option("--test", type=SOURCE, help="Labelled examples, instead of the project's own tests.")
@click.option(
    "--min-accuracy",
    type=click.FloatRange(0, 1),
    help="A lower share of right intents is a fault, such as 0.85.",
)
def command(test: Path | None, min_accuracy: float | None) -> None:
    """Try the training data as it stands, and exit with 1 on a fault. Deploys nothing."""
    from bot.training.check import check
    from bot.workspace import Workspace
    from storage.formats.output import printable

    found = check(Workspace(), test, min_accuracy)
    faults = [f"Fault: {fault}" for fault in found.faults]
    click.echo("\n".join(map(printable, [*found.notes, *(faults or ["No fault was found."])])))
    if faults:
        raise SystemExit(1)
