"""`autolf discover`"""

from pathlib import Path

import click

from bot.cli import _options

_CLUSTERS_SHOWN = 20


@click.command("discover")
@click.argument("pool", metavar="MESSAGES", type=_options.SOURCE)
@click.option(
    "--train",
    type=_options.SOURCE,
    metavar="EXAMPLES",
    help="Examples of the intents that you have. Without any, every topic is new.",
)
@click.option(
    "--out-of-scope",
    metavar="INTENT",
    default="out_of_scope",
    show_default=True,
    help="Your intent for messages that fit no other. They can still form a topic.",
)
@_options.encoder
@_options.output
@_options.seed
def command(
    pool: Path,
    train: Path | None,
    out_of_scope: str,
    encoder: str | None,
    output: Path | None,
    seed: int,
) -> None:
    """Find topics among the messages that fit no intent.

    You get a row for each message, with text, cluster (its topic's number, where 1 is the largest),
    name, and rank (1 is the most typical message of its topic).

    \b
    Example:
      autolf discover messages.txt --train examples.csv
    """
    from labeling.examples import TrainingData
    from labeling.intents.discovery import discover
    from storage.formats.output import check_output, printable, write_rows
    from storage.rasa.datasets import read_examples, read_pool

    check_output(output, pool, train)
    data = read_examples(train) if train else TrainingData()
    texts = list(read_pool(pool))
    model = _options.chosen_encoder(encoder, data, texts)
    clusters = discover(texts, data.examples, model, out_of_scope=out_of_scope, seed=seed)
    places = {
        row: {"cluster": number, "name": cluster.name, "rank": rank}
        for number, cluster in enumerate(clusters, start=1)
        for rank, row in enumerate(cluster.rows, start=1)
    }
    rows = ({"text": text, **places.get(row, {})} for row, text in enumerate(texts))
    write_rows(rows, output, ("text", "cluster", "name", "rank"))
    click.echo(
        f"Topics found: {len(clusters)}. They hold {len(places)} of the {len(texts)} messages.",
        err=True,
    )
    for cluster in clusters[:_CLUSTERS_SHOWN]:
        line = f"{len(cluster.rows):6}  {cluster.name}: {texts[cluster.rows[0]][:100]}"
        click.echo(printable(line), err=True)
