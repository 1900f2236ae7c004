"""The Generator: it proposes LFs of each kind, between the Grouper and the Pruner."""

import numpy as np

from labeling.examples import TrainingData
from labeling.intents.lfs import pruner
from labeling.intents.lfs.grouper import group
from labeling.intents.lfs.kinds import GENERATED_KINDS
from labeling.intents.lfs.pruner import Graded
from labeling.intents.lfs.recipe import Recipe
from labeling.intents.training_set import NO_INTENT, UNLABELLED, GenerationSet, TrainingSet
from labeling.votes import Rule, Voter


def propose(generation_set: GenerationSet, recipe: Recipe) -> list[Rule | Voter]:
    """Candidate LFs of each kind that the recipe asks for."""
    kinds = (kind for kind in GENERATED_KINDS if kind.name in recipe.kinds)
    return [function for kind in kinds for function in kind.generate(generation_set)]


def generate(
    training: TrainingSet, vectors: np.ndarray, data: TrainingData, recipe: Recipe, seed: int
) -> tuple[Graded, ...]:
    """Grouper, Generator and Pruner in turn. Gives the LFs that the Pruner keeps."""
    examples = np.flatnonzero(training.labels >= 0)
    pool = np.flatnonzero((training.labels == UNLABELLED) & ~training.read)
    matches = group(vectors[pool], vectors[examples], recipe.similarity)
    grouped, models = pool[matches >= 0], examples[matches[matches >= 0]]
    labels = training.labels.copy()
    labels[grouped] = labels[models]

    may_grade = (labels >= 0) & (training.read | recipe.guesses_grade)
    grading = pruner.evaluation_part(labels, may_grade, recipe.evaluation_share, seed)
    generating = (labels >= 0) & ~grading
    if not recipe.guesses_grade:
        # A text that took its label from a grader would hand the Generator that grader's answer.
        generating[grouped[grading[models]]] = False
    grading |= labels == NO_INTENT

    generation, evaluation = (
        (training.queries.take(np.flatnonzero(flags)), labels[flags])
        for flags in (generating, grading)
    )
    generation_set = GenerationSet(
        *generation, training.intents, data, recipe.exclusivity, recipe.min_support, seed
    )
    candidates = propose(generation_set, recipe)
    graded = pruner.grade(candidates, training.intents, generation, evaluation)
    return tuple(one for one in graded if pruner.passes(one, recipe))
