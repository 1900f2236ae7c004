"""`autolf label`"""

import sys
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import click

from bot import options, recipe_options
from labeling.errors import InputError

if TYPE_CHECKING:
    from labeling.intents import Labeler, Recipe

_SIZE_TO_FIT_ON = 100_000_000
"""About 200,000 short texts. The rest of a longer pool is only labelled."""

_FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command("label")
@click.argument("pool", type=options.SOURCE)
@click.option("--train", type=options.SOURCE, metavar="SEED", help="Fit on these examples.")
@click.option("--save", type=_FOLDER, metavar="DIR", help="Keep the fitted labeler here.")
@click.option("--model", type=_FOLDER, metavar="DIR", help="Use a labeler kept by --save.")
@click.option("--dask", metavar="ADDRESS", help="With --model: work on this scheduler's cluster.")
@recipe_options.recipe
@recipe_options.settings
@options.encoder
@options.output
@options.seed
def command(
    pool: Path,
    train: Path | None,
    save: Path | None,
    model: Path | None,
    dask: str | None,
    recipe: str | None,
    settings: tuple[str, ...],
    encoder: str | None,
    output: Path | None,
    seed: int,
) -> None:
    """Label each text of POOL with an intent.

    Gives a row for each text, in order: text, intent, confidence, status (sure, unsure or unknown)
    and votes (the labeling functions that fired).
    """
    from bot.bulk.local import local_workers
    from bot.bulk.stream import COLUMNS, label_stream
    from labeling.progress import track
    from storage.formats.output import check_output, write_rows
    from storage.formats.pool import read_pool

    check_output(output, pool, train)
    texts = read_pool(pool)
    if train and not (model or dask):
        chosen = recipe_options.chosen_recipe(recipe, settings)
        labeler, texts = _fit(train, texts, chosen, encoder, seed)
        if save:
            labeler.save(save)
    elif model and not (train or save or settings):
        labeler = _load(model, recipe, encoder)
    else:
        raise click.UsageError(
            "give either --train SEED (which takes --save and --set) or --model DIR (--dask)"
        )
    if model and dask:
        from bot.bulk.cluster import cluster_workers

    with cluster_workers(dask, model) if model and dask else local_workers(labeler) as workers:
        rows = label_stream(texts, workers)
        is_on_screen = output is None and sys.stdout.isatty()  # a bar would run through the table
        write_rows(rows if is_on_screen else track(rows, "Labelling"), output, COLUMNS)


def _fit(
    train: Path, texts: Iterator[str], recipe: "Recipe", encoder: str | None, seed: int
) -> tuple["Labeler", Iterator[str]]:
    """Also gives the pool's texts back, since a pipe can be read only once."""
    from bot.bulk.stream import take
    from labeling.encoder import encoder_for, load_encoder
    from labeling.encoder.memo import MemoEncoder
    from labeling.intents import Labeler
    from storage.formats.examples import read_examples

    data = read_examples(train)
    if not data.examples:
        raise InputError(f"{train}: holds no examples")
    head = take(texts, _SIZE_TO_FIT_ON)
    memo = MemoEncoder(load_encoder(encoder or encoder_for(data.language)))
    return Labeler.fit(data, head, memo, recipe=recipe, seed=seed), chain(head, texts)


def _load(model: Path, recipe: str | None, encoder: str | None) -> "Labeler":
    from labeling.encoder import load_encoder
    from labeling.intents import Labeler

    labeler = Labeler.load(model, load_encoder(encoder) if encoder else None)
    if recipe not in (None, labeler.recipe.name):
        raise InputError(f"{model}: was fitted with the recipe {labeler.recipe.name}, not {recipe}")
    return labeler
