"""Labelling queries with intents."""

from labeling.functions import RegexRule, WordRule
from labeling.intents.feedback import Answer, Feedback
from labeling.intents.labeler import Labeler
from labeling.intents.labels import Assessment, Label
from labeling.intents.recipe import DEFAULT, PAPER, RECIPES, Recipe
from labeling.intents.reports import Report
from labeling.intents.rules import Rules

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
