"""`autolf audit`"""

from pathlib import Path

import click

from bot.cli import _options
from labeling.errors import InputError

_OVERLAPS_SHOWN = 10


@click.command("audit")
@click.argument("data", metavar="EXAMPLES", type=_options.SOURCE)
@click.option(
    "--overlaps",
    type=_options.FILE,
    help="Write the pairs of intents that overlap to this file.",
)
@_options.encoder
@_options.output
@_options.seed
def command(
    data: Path, overlaps: Path | None, encoder: str | None, output: Path | None, seed: int
) -> None:
    """Find wrong examples, and intents that overlap.

    You get a row for each example, with text, intent, suggested (the likeliest other intent), and
    score (the chance that its intent is wrong).

    \b
    Example:
      autolf audit examples.csv -o suspects.csv
    """
    from bot.examples import check_examples
    from labeling.intents.audit import audit
    from storage.formats.output import check_output, printable, write_rows
    from storage.rasa.datasets import read_examples

    check_output(output, data)
    check_output(overlaps, data)
    if overlaps and output and overlaps.resolve() == output.resolve():
        raise InputError(f"{output}: named for both outputs")
    training = read_examples(data)
    check_examples(training, data)
    model = _options.chosen_encoder(encoder, training)
    found = audit(training.examples, model, seed=seed)
    columns = ("text", "intent", "suggested", "score")
    rows = ((f.example.text, f.example.intent, f.suggested, f.score) for f in found.findings)
    write_rows((dict(zip(columns, row, strict=True)) for row in rows), output, columns)
    if overlaps:
        names = ("intent", "other_intent", "share", "text", "other_text")
        pairs = ((*pair.intents, pair.share, *pair.texts) for pair in found.overlaps)
        write_rows((dict(zip(names, pair, strict=True)) for pair in pairs), overlaps, names)
    click.echo(
        f"Probably mislabelled: {len(found.suspects)} of {len(found.findings)} examples. "
        f"Pairs of intents that overlap: {len(found.overlaps)}.",
        err=True,
    )
    for pair in found.overlaps[:_OVERLAPS_SHOWN]:
        both = printable(" and ".join(pair.intents))
        click.echo(f"  {both}: {pair.share:.0%} taken for each other", err=True)
