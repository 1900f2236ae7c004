"""The Generator: it proposes LFs of each kind, between the Grouper and the Pruner."""

import numpy as np

from labeling.examples import TrainingData
from labeling.intents.lfs import pruner
from labeling.intents.lfs.grouper import group
from labeling.intents.lfs.kinds import GENERATORS
from labeling.intents.lfs.pruner import Graded
from labeling.intents.lfs.recipe import Recipe
from labeling.intents.training_set import NO_INTENT, UNLABELLED, GenerationSet, TrainingSet


def generate(
    lessons: TrainingSet, vectors: np.ndarray, data: TrainingData, recipe: Recipe, seed: int
) -> tuple[Graded, ...]:
    """The LFs that the Pruner keeps."""
    examples = np.flatnonzero(lessons.labels >= 0)
    pool = np.flatnonzero((lessons.labels == UNLABELLED) & ~lessons.read)
    matches = group(vectors[pool], vectors[examples], recipe.similarity)
    grouped, models = pool[matches >= 0], examples[matches[matches >= 0]]
    labels = lessons.labels.copy()
    labels[grouped] = labels[models]

    may_grade = (labels >= 0) & (lessons.read | recipe.guesses_grade)
    grading = pruner.evaluation_part(labels, may_grade, recipe.evaluation_share, seed)
    generating = (labels >= 0) & ~grading
    if not recipe.guesses_grade:
        # A text that took its label from a grader would hand the Generator that grader's answer.
        generating[grouped[grading[models]]] = False
    grading |= labels == NO_INTENT

    generation, evaluation = (
        (lessons.queries.take(np.flatnonzero(flags)), labels[flags])
        for flags in (generating, grading)
    )
    material = GenerationSet(*generation, lessons.intents, data, recipe, seed)
    candidates = [
        function
        for kind, generator in GENERATORS.items()
        if kind in recipe.kinds
        for function in generator(material)
    ]
    graded = pruner.grade(candidates, lessons.intents, generation, evaluation)
    return tuple(one for one in graded if pruner.passes(one, recipe))
