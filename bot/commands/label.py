"""`autolf label`"""

from itertools import chain, islice
from pathlib import Path

import click

from bot import options, recipe_options
from labeling.errors import InputError

_TEXTS_TO_FIT_ON = 100_000


@click.command("label")
@click.argument("pool", type=options.SOURCE)
@click.option("--train", type=options.SOURCE, metavar="SEED", help="Examples to fit on.")
@click.option("--save", type=click.Path(file_okay=False, path_type=Path), help="Keep the labeler.")
@click.option("--model", type=options.SOURCE, metavar="DIR", help="A labeler kept by --save.")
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
    recipe: str | None,
    settings: tuple[str, ...],
    encoder: str | None,
    output: Path | None,
    seed: int,
) -> None:
    """Label each text of POOL with an intent."""
    from bot.bulk.local import COLUMNS, label_stream
    from labeling.encoder import encoder_for, load_encoder
    from labeling.intents import Labeler
    from storage.formats.examples import read_examples
    from storage.formats.output import check_output, write_rows
    from storage.formats.pool import read_pool

    check_output(output, pool, train)
    texts = read_pool(pool)
    if train:
        data = read_examples(train)
        if not data.examples:
            raise InputError(f"{train}: holds no examples")
        head = list(islice(texts, _TEXTS_TO_FIT_ON))
        texts = chain(head, texts)
        labeler = Labeler.fit(
            data,
            head,
            load_encoder(encoder or encoder_for(data.language)),
            recipe=recipe_options.chosen_recipe(recipe, settings),
            seed=seed,
        )
    elif model:
        labeler = Labeler.load(model)
    else:
        raise click.UsageError("give either --train SEED or --model DIR")
    write_rows(label_stream(labeler, texts), output, COLUMNS)
    if save:
        labeler.save(save)
