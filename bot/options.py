"""Options that several commands share."""

from pathlib import Path

import click

SOURCE = click.Path(exists=True, path_type=Path)

output = click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write to this file (.jsonl, .csv, .xlsx or .parquet) instead of printing.",
)
seed = click.option(
    "--seed",
    type=click.IntRange(0, 2**32 - 1),
    default=0,
    show_default=True,
    help="The same input and seed give the same output.",
)
encoder = click.option(
    "--encoder", metavar="NAME", help="A sentence-transformers name or folder to embed with."
)
