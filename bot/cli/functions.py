"""`autolf functions`"""

import sys
from pathlib import Path

import click

from bot.cli import _options

_FIELDS = (
    "lf_name",
    "class_intent",
    "unique_words",
    "unique_entities",
    "lf_type",
    "coverage",
    "empirical_accuracy",
    "polarity",
    "intent_queries",
)
_FIELDS_ON_A_TERMINAL = ("lf_name", "coverage", "empirical_accuracy", "intent_queries", "weight")


@click.command("functions")
@click.option(
    "--train",
    type=_options.SOURCE,
    required=True,
    metavar="EXAMPLES",
    help="Write rules for these examples.",
)
@click.option(
    "--pool",
    type=_options.SOURCE,
    metavar="MESSAGES",
    help="Also learn from these messages, which need no intents.",
)
@click.option(
    "--rules",
    type=_options.SOURCE,
    metavar="FILE",
    help="Also measure your own rules, from this JSON file.",
)
@_options.recipe
@_options.settings
@_options.encoder
@_options.output
@_options.seed
def command(
    train: Path,
    pool: Path | None,
    rules: Path | None,
    recipe: str | None,
    settings: tuple[str, ...],
    encoder: str | None,
    output: Path | None,
    seed: int,
) -> None:
    """List the rules that autolf writes for your examples.

    You get a row for each rule (labeling function), with the share of messages that it votes on,
    how often it is right, and how many examples back it. A file written with -o FILE.json has the
    format of Alor et al., which --rules reads.

    \b
    Example:
      autolf functions --train examples.csv --pool messages.txt
    """
    from bot.examples import check_examples
    from labeling.intents import Labeler, Rules
    from storage.formats.functions import read_rules
    from storage.formats.output import check_output, write_rows
    from storage.rasa.datasets import read_examples, read_pool

    check_output(output, train, pool, rules)
    data = read_examples(train)
    check_examples(data, train)
    texts = list(read_pool(pool)) if pool else []
    labeler = Labeler.fit(
        data,
        texts,
        _options.chosen_encoder(encoder, data, texts),
        recipe=_options.chosen_recipe(recipe, settings),
        rules=read_rules(rules, data.intents) if rules else Rules(),
        seed=seed,
    )
    no_terms: dict[str, list[str]] = {"unique_words": [], "unique_entities": []}
    rows = [no_terms | report.to_json() for report in labeler.functions]
    columns = tuple(dict.fromkeys([*_FIELDS, *(key for row in rows for key in row)]))
    is_table = output is None and sys.stdout.isatty()
    write_rows(rows, output, _FIELDS_ON_A_TERMINAL if is_table else columns)
