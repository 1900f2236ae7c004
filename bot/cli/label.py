"""`autolf label`"""

import gc
from pathlib import Path

import click

from bot.cli import _options
from labeling.errors import InputError
from labeling.extras import require


@click.command("label")
@click.argument("pool", metavar="MESSAGES", type=_options.SOURCE)
@click.option(
    "--train", type=_options.SOURCE, metavar="EXAMPLES", help="Learn from these examples."
)
@click.option(
    "--rules",
    type=_options.SOURCE,
    metavar="FILE",
    help="Also use your own rules, from this JSON file.",
)
@click.option(
    "--save", type=_options.FOLDER, metavar="DIR", help="Save what was learnt in this folder."
)
@click.option(
    "--model",
    type=_options.FOLDER,
    metavar="DIR",
    help="Use what --save wrote to this folder, instead of --train.",
)
@click.option(
    "--exact",
    is_flag=True,
    help="With --model, take no shortcut for easy messages. This is slower.",
)
@click.option(
    "--dask",
    metavar="ADDRESS",
    help="With --model, share the work over this Dask scheduler's cluster.",
)
@_options.recipe
@_options.settings
@_options.encoder
@_options.output
@_options.seed
def command(
    pool: Path,
    train: Path | None,
    rules: Path | None,
    save: Path | None,
    model: Path | None,
    exact: bool,
    dask: str | None,
    recipe: str | None,
    settings: tuple[str, ...],
    encoder: str | None,
    output: Path | None,
    seed: int,
) -> None:
    """Give each message of a file an intent.

    You get a row for each message, with text, intent, confidence, status (sure, unsure, or unknown
    if it fits no intent), and votes (the rules that voted).

    \b
    Example:
      autolf label messages.txt --train examples.csv --save labeler
      autolf label more.txt --model labeler -o labels.csv
    """
    gc.set_threshold(100_000)  # looking for cycles among the rows takes a twentieth of the time
    from bot.bulk.files import fit_and_label
    from storage.formats.output import check_output

    check_output(output, pool, train, rules)
    if train and not (model or dask):
        chosen = _options.chosen_recipe(recipe, settings)
        fit_and_label(
            pool, train, output, recipe=chosen, encoder=encoder, seed=seed, save=save, rules=rules
        )
    elif model and not (train or save or settings or rules):
        _label_with(model, pool, output, recipe, encoder, exact, dask)
    else:
        raise click.UsageError(
            "give either --train EXAMPLES (which takes --save, --rules and --set) "
            "or --model DIR (which takes --dask)"
        )


def _label_with(
    model: Path,
    pool: Path,
    output: Path | None,
    recipe: str | None,
    encoder: str | None,
    exact: bool,
    dask: str | None,
) -> None:
    from bot.bulk.files import label_file
    from bot.bulk.stream import local_workers
    from labeling.encoder import load_encoder
    from labeling.intents.bulk import BulkLabeler

    if dask:
        require("dask", "--dask")
    loaded = BulkLabeler.load(model, load_encoder(encoder) if encoder else None, exact)
    if recipe not in (None, fitted_with := loaded.labeler.recipe.name):
        raise InputError(f"{model}: was fitted with the recipe {fitted_with}, not {recipe}")
    if dask:
        from bot.bulk.cluster import cluster_workers

    with cluster_workers(dask, model, exact) if dask else local_workers(loaded) as workers:
        label_file(pool, workers, output)
