from pathlib import Path

import click

from bot.cli import _options


@click.command()
@click.option(
    "--test",
    type=_options.SOURCE,
    help="Test on these examples instead of the project's own tests.",
)
@click.option(
    "--min-accuracy",
    type=_options.SHARE,
    help="The least share of right intents that passes, such as 0.85.",
)
def command(test: Path | None, min_accuracy: float | None) -> None:
    """Try the training data, and exit with 1 if it has a fault.

    This trains a model on the files as they stand and checks it, for example in CI. It deploys
    nothing.

    \b
    Example:
      autolf check --test test.csv --min-accuracy 0.85
    """
    from bot.training.check import check
    from bot.workspace import Workspace
    from storage.formats.output import printable

    workspace = Workspace()
    click.echo("Training a model to try. This can take some minutes.", err=True)
    found = check(workspace, test, min_accuracy)
    faults = [f"Fault: {fault}" for fault in found.faults]
    click.echo("\n".join(map(printable, [*found.notes, *(faults or ["No fault was found."])])))
    if faults:
        raise SystemExit(1)
