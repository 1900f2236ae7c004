"""Labelling queries with intents."""

from labeling.intents.feedback import Answer, Feedback
from labeling.intents.labeler import Labeler
from labeling.intents.labels import Assessment, Label
from labeling.intents.lfs.recipe import DEFAULT, PAPER, RECIPES, Recipe
from labeling.intents.lfs.regex import RegexRule
from labeling.intents.lfs.reports import Report
from labeling.intents.lfs.rules import Rules
from labeling.intents.lfs.words import WordRule

__all__ = [
    "DEFAULT",
    "PAPER",
    "RECIPES",
    "Answer",
    "Assessment",
    "Feedback",
    "Label",
    "Labeler",
    "Recipe",
    "RegexRule",
    "Report",
    "Rules",
    "WordRule",
]
