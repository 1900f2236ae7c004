"""`--recipe` and `--set`, for the commands that fit a labeler."""

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from labeling.intents import Recipe

recipe = click.option(
    "--recipe",
    type=click.Choice(["default", "paper"]),
    help="paper: the paper's LF kinds, thresholds and majority vote.  [default: default]",
)
settings = click.option(
    "--set",
    "settings",
    multiple=True,
    metavar="NAME=VALUE",
    help="Change a threshold of the recipe, such as sure=0.95. Repeatable.",
)


def chosen_recipe(name: str | None, settings: Sequence[str]) -> "Recipe":
    from labeling.intents import RECIPES

    chosen = RECIPES[name or "default"]
    return chosen.with_settings(dict(map(_setting, settings))) if settings else chosen


def _setting(written: str) -> tuple[str, Any]:
    name, equals, value = written.partition("=")
    if not equals:
        raise click.BadParameter(f"{written!r} is not NAME=VALUE", param_hint="--set")
    try:
        return name.strip().replace("-", "_"), json.loads(value)
    except ValueError:
        return name.strip().replace("-", "_"), value
