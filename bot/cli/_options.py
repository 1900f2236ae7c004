"""Options that several commands share."""

import json
import math
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from labeling.encoder import Encoder
    from labeling.examples import TrainingData
    from labeling.intents import Recipe


class _Share(click.FloatRange):
    """click lets "nan" through, with which every comparison is false."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if math.isnan(share := super().convert(value, param, ctx)):
            self.fail(f"{value} is not a number from 0 to 1.", param, ctx)
        return share


SHARE = _Share(0, 1)
SOURCE = click.Path(exists=True, path_type=Path)
FILE = click.Path(dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)

output = click.option(
    "-o",
    "--output",
    type=FILE,
    help="Write to this file (.jsonl, .csv, .xlsx or .parquet) instead of printing.",
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
seed = click.option(
    "--seed",
    type=click.IntRange(0, 2**32 - 1),
    default=0,
    show_default=True,
    help="Fixes the random choices: the same input and seed give the same output.",
)
encoder = click.option(
    "--encoder",
    metavar="NAME",
    help="The language model: default, multilingual, or a sentence-transformers name or folder. "
    "If left out, it is chosen by language.",
)
recipe = click.option(
    "--recipe",
    type=click.Choice(["default", "paper"]),
    help="The labelling method. paper is the published one of Alor et al., which is less accurate.",
)
settings = click.option(
    "--set",
    "settings",
    multiple=True,
    metavar="NAME=VALUE",
    help="Change a setting of the labelling method, such as sure=0.95. You can repeat this.",
)


def refuse_repeats(context: click.Context, arguments: Sequence[str]) -> None:
    """click would keep the last value, and drop the others without a word."""
    given = context.command.make_parser(context).parse_args(list(arguments))[2]
    for option in given:
        takes_one = isinstance(option, click.Option) and not (option.multiple or option.is_flag)
        if takes_one and given.count(option) > 1:
            cause = f"{option.opts[-1]} takes one value, but was given {given.count(option)} times"
            raise click.UsageError(cause, context)


def chosen_encoder(name: str | None, data: "TrainingData", texts: Sequence[str] = ()) -> "Encoder":
    from labeling.encoder import load_encoder
    from labeling.encoder.languages import choose_encoder

    return load_encoder(name or choose_encoder(data, texts))


def chosen_recipe(name: str | None, settings: Sequence[str]) -> "Recipe":
    from labeling.intents import RECIPES

    chosen = RECIPES[name or "default"]
    return chosen.with_settings(dict(map(_setting, settings))) if settings else chosen


def _setting(written: str) -> tuple[str, Any]:
    name, equals, value = written.partition("=")
    if not equals:
        raise click.BadParameter(f"{written!r} is not NAME=VALUE", param_hint="--set")
    name = name.strip().replace("-", "_")
    try:
        return name, json.loads(value)
    except ValueError:
        return name, value
