"""The labeler's settings."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Recipe:
    name: str = "default"
    sure: float = 0.9


DEFAULT = Recipe()
PAPER = Recipe(name="paper")
RECIPES = {recipe.name: recipe for recipe in (DEFAULT, PAPER)}
