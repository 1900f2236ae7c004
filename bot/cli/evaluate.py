"""`autolf evaluate`"""

from dataclasses import replace
from pathlib import Path

import click

from bot.cli import _options
from labeling.errors import InputError


@click.command("evaluate")
@click.argument("data", metavar="EXAMPLES", type=_options.SOURCE)
@click.option(
    "--runs",
    type=click.IntRange(1, 1000),
    default=10,
    show_default=True,
    help="How many times to repeat it with other examples kept. The scores are the mean.",
)
@click.option(
    "--report",
    type=_options.FOLDER,
    metavar="DIR",
    help="The report's folder.  [default: the output's or input's name, with -report]",
)
@_options.recipe
@_options.encoder
@_options.output
@_options.seed
def command(
    data: Path,
    runs: int,
    report: Path | None,
    recipe: str | None,
    encoder: str | None,
    output: Path | None,
    seed: int,
) -> None:
    """Measure how well autolf would label your examples.

    This repeats the study of Alor et al.: 30% of the examples keep their intents, and each recipe
    labels the rest from them. You get a row of scores for each recipe, from 0 to 1 (the best), and
    a report with plots.

    \b
    Example:
      autolf evaluate examples.csv
    """
    from bot.examples import check_examples
    from bot.study import write_report
    from labeling.atomic import check_writable
    from labeling.intents import RECIPES
    from labeling.intents.study import FEWEST_TEXTS, MEASURES, study
    from labeling.text import normalize
    from storage.formats.output import check_output, write_rows
    from storage.rasa.datasets import read_examples

    check_output(output, data)
    beside = output if output and output.suffix else Path(data.resolve().name)
    report = report or beside.with_name(f"{beside.stem}-report")
    check_writable(report)
    training = read_examples(data)
    check_examples(training, data)
    # A guess must not grade a labeler.
    training = replace(training, examples=tuple(e for e in training.examples if e.read))
    texts = {normalize(example.text) for example in training.examples}
    if len(texts) < FEWEST_TEXTS or len(training.intents) < 2:
        raise InputError(
            f"{data}: the study needs {FEWEST_TEXTS} distinct examples of 2 intents; "
            f"found {len(texts)} of {len(training.intents)}"
        )
    recipes = [RECIPES[recipe]] if recipe else list(RECIPES.values())
    model = _options.chosen_encoder(encoder, training)
    outcomes = study(training, model, recipes, runs=runs, seed=seed)
    rows = [
        {"recipe": outcome.recipe, "functions": round(outcome.functions, 1)}
        | {
            name if measure == "labels" else f"{measure}_{name}": round(value, 4)
            for measure in MEASURES
            for name, value in outcome.mean(measure)._asdict().items()
        }
        for outcome in outcomes
    ]
    write_rows(rows, output, list(rows[0]))
    page = write_report(report, training, outcomes)
    click.echo(f"The report is in {page}", err=True)
