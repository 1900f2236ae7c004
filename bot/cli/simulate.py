import json
from pathlib import Path

import click

from bot.cli import _options
from labeling.errors import InputError


@click.command()
@click.argument("traffic", type=_options.SOURCE)
@click.option(
    "--train", type=_options.SOURCE, required=True, help="The examples that the bot starts with."
)
@click.option(
    "--reads", type=click.IntRange(0, 999_999), required=True, help="How many messages to review."
)
@click.option(
    "--test", type=_options.SOURCE, help="Measure the model on these examples, before and after."
)
@click.option(
    "--reviewer",
    type=click.Choice(["careful", "careless"]),
    default="careful",
    show_default=True,
    help="A careless maintainer saves every screen untouched.",
)
@click.option(
    "--slips",
    type=_options.SHARE,
    default=0,
    metavar="P",
    help="The share of the maintainer's answers that are wrong, such as 0.1.",
)
@click.option(
    "--keep",
    type=_options.FOLDER,
    metavar="DIR",
    help="Keep the bot in this new or empty folder, to run other commands there.",
)
@_options.encoder
@_options.output
@_options.seed
def command(
    traffic: Path,
    train: Path,
    reads: int,
    test: Path | None,
    reviewer: str,
    slips: float,
    keep: Path | None,
    encoder: str | None,
    output: Path | None,
    seed: int,
) -> None:
    """See what a week of reviewing would do, without Slack.

    TRAFFIC is a file of messages with their right intents. They are sent to the real bot, a
    simulated maintainer reviews some, and the bot retrains. You get the approved rows, and a last
    line of JSON with the counts.

    \b
    Example:
      autolf simulate traffic.csv --train examples.csv --reads 300
    """
    from dataclasses import asdict

    from bot.sandbox.simulation import Reviewer, simulate
    from labeling.encoder.languages import choose_encoder
    from storage.formats.faq import named_as_in
    from storage.formats.output import check_output, write_rows
    from storage.rasa.datasets import read_examples

    if slips and reviewer == "careless":
        raise click.UsageError("A careless maintainer gives no answers, so --slips does not apply.")
    if keep and keep.exists() and any(keep.iterdir()):
        raise InputError(f"{keep}: is not empty; --keep needs a new or empty folder")
    check_output(output, traffic, train, test)
    data = read_examples(train)
    messages = named_as_in(data, read_examples(traffic))
    encoder = encoder or choose_encoder(data, [message.text for message in messages])
    intents = set(data.intents)
    test_rows = (
        [row for row in named_as_in(data, read_examples(test)) if row.intent in intents]
        if test
        else []
    )
    if test and not test_rows:
        raise InputError(f"{test}: no row has an intent of the examples in {train}")
    played = Reviewer(reviewer == "careless", slips)
    outcome = simulate(messages, train, reads, test_rows, encoder, seed, played, keep)
    write_rows(map(asdict, outcome.approved), output, ["text", "intent", "read"])
    click.echo(json.dumps(outcome.counts))
