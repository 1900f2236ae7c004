"""Fitting a labeler on a training set: its LFs, their weights and where `sure` starts."""

from dataclasses import replace
from itertools import compress

import numpy as np

from labeling.encoder import Encoder
from labeling.encoder.languages import readable_scripts
from labeling.examples import TrainingData
from labeling.intents import label_model
from labeling.intents.feedback import Feedback
from labeling.intents.fitted import Confirmed, EmbeddingLfs, Fitted
from labeling.intents.labels import Assessment
from labeling.intents.lfs import known_texts
from labeling.intents.lfs.embedding.calibration import calibrate
from labeling.intents.lfs.embedding.contrasts import Contrasts
from labeling.intents.lfs.embedding.model import EmbeddingScores
from labeling.intents.lfs.embedding.self_training import SelfTrainer, spoken_names
from labeling.intents.lfs.embedding.space import Space
from labeling.intents.lfs.embedding.spelling import Spelling
from labeling.intents.lfs.generator import generate
from labeling.intents.lfs.kinds import EMBEDDING_KINDS
from labeling.intents.lfs.lf_set import build_lf_set
from labeling.intents.lfs.recipe import Recipe
from labeling.intents.lfs.reports import Report
from labeling.intents.lfs.rules import Rules
from labeling.intents.lfs.snorkel import fit_label_model, python_functions
from labeling.intents.training_set import UNLABELLED, TrainingSet
from labeling.intents.wording.boilerplate import Boilerplate
from labeling.intents.wording.doubts import Doubts
from labeling.intents.wording.usage import Usage
from labeling.text.queries import Queries
from labeling.votes import Voter

_SCOPE_CAUTION, _ANSWERS_FOR_HALF_CAUTION = 6, 30
_CONFIDENT = 0.6


def fit(
    training: TrainingSet,
    data: TrainingData,
    feedback: Feedback,
    encoder: Encoder,
    recipe: Recipe,
    rules: Rules,
    seed: int,
    earlier: Fitted | None = None,
    calibrating: bool = True,
) -> Fitted:
    """With an `earlier` labeler of the same intents, its generated LFs and vocabulary stay.

    Unless it is `calibrating`, so do the embedding LFs' weights and the scope.
    """
    intents, queries = training.intents, training.queries
    vectors = encoder.encode(queries.texts)
    shown = np.flatnonzero(training.exemplary)
    boilerplate = earlier.boilerplate if earlier else Boilerplate()
    if intents and not earlier and recipe.combiner == "weighted":
        boilerplate = Boilerplate.fit(
            queries.texts, vectors[shown], training.labels[shown], encoder
        )
    cut = queries.reworded(boilerplate.cut(queries.texts))
    if changed := [row for row, text in enumerate(cut.texts) if text != queries.texts[row]]:
        vectors[changed] = encoder.encode([cut.texts[row] for row in changed])
    confirmed = Confirmed(tuple(queries.take(shown).texts), training.labels[shown], vectors[shown])
    fitted = Fitted(
        tuple(intents),
        encoder.name,
        encoder.identity,
        recipe,
        rules,
        seed,
        confirmed,
        queries.finder,
        boilerplate=boilerplate,
    )
    if not intents:
        return fitted

    generated = earlier.generated if earlier else generate(training, vectors, data, recipe, seed)
    given: list[Voter] = [*python_functions(rules.python_file)] if rules.python_file else []
    if recipe.combiner == "weighted":
        given += known_texts.known_texts(data, feedback)
    fitted = replace(
        fitted,
        generated=generated,
        lf_set=build_lf_set(generated, given, training, rules, recipe),
        ruled_out=known_texts.ruled_out(data, feedback),
    )
    of_lf_set, scored = fitted.lf_set.vote(queries, intents), None
    voting = np.array([s.name in recipe.kinds and s.name not in rules.off for s in EMBEDDING_KINDS])
    if voting.any():
        known = earlier.embedding_lfs if earlier else None
        spelling = known.space.spelling if known else Spelling.fit(cut, seed)
        space, points = Space.fit(spelling, cut, vectors)
        trusted = fitted.lf_set.evidence(of_lf_set, len(intents))[1] * ~training.read[:, None]
        spoken = spoken_names(intents)
        names = space.place(Queries(spoken), encoder.encode(spoken))
        trainer = SelfTrainer(training, points, names, trusted, recipe)
        # The first release's labelers have no weight for the newer LFs.
        if known and not calibrating and len(known.reports) == len(EMBEDDING_KINDS):
            embedding_lfs, scored = _with_known_weights(trainer, space, known)
        else:
            embedding_lfs, scored = _fit_embedding_lfs(trainer, space, voting, seed)
        spelt = spelling.spelt(compress(cut.tokens, training.read))
        scores = embedding_lfs.calibrated.scores(scored)
        contrasts = Contrasts.fit(training, points.terms, spelt, scores, recipe.kinds, rules.off)
        fitted = replace(fitted, embedding_lfs=embedding_lfs, contrasts=contrasts)
    cast = label_model.stack_votes(fitted, queries, of_lf_set, scored)
    if recipe.combiner == "label-model":
        fitted = replace(fitted, label_model=fit_label_model(cast.matrix, len(intents), seed))
    if recipe.combiner != "weighted":
        return replace(fitted, sure_from=recipe.sure)
    found = label_model.combine(fitted, queries, cast, vectors)
    pooled = training.labels == UNLABELLED
    n_answers = int((training.read & ~training.starting).sum())
    sure_from = _sure_from(found.confidence[pooled], found.in_scope[pooled], recipe, n_answers)
    return replace(fitted, sure_from=sure_from, doubts=_doubts(training, cut, found, encoder))


def _doubts(training: TrainingSet, cut: Queries, found: Assessment, encoder: Encoder) -> Doubts:
    names = spoken_names(training.intents)
    is_example = training.labels >= 0
    rows = np.flatnonzero(is_example | (found.confidence > _CONFIDENT))
    labels = np.where(is_example, training.labels, found.probabilities.argmax(axis=1))
    usage = Usage.fit(
        [*names, *cut.take(rows).texts],
        np.append(np.arange(len(names)), labels[rows]),
        np.append(np.ones(len(names), dtype=bool), training.exemplary[rows]),
        len(names),
    )
    examples = cut.take(np.flatnonzero(training.exemplary)).texts
    return Doubts(usage, readable_scripts(encoder, examples))


def _sure_from(
    confidences: np.ndarray, in_scope: np.ndarray, recipe: Recipe, n_answers: int = 0
) -> float:
    """The lowest confidence from which the pool's labels are, on average, accurate enough."""
    # These stand in for a pool that is small or missing.
    usual = 1 - np.linspace(0, 0.7, 50) ** 2
    # Where much traffic fits no intent, some of it looks familiar: doubt about scope counts more,
    # until answers have measured the scope.
    caution = _SCOPE_CAUTION / (1 + n_answers / _ANSWERS_FOR_HALF_CAUTION)
    outside = (1 - in_scope).sum() / max(len(in_scope), 1)
    cautious = np.append(confidences * in_scope ** (caution * outside), usual)
    confidences = np.append(confidences, usual)
    falling = np.argsort(-confidences)
    means = np.cumsum(cautious[falling]) / np.arange(1, len(falling) + 1)
    return max(float(confidences[falling][means >= recipe.sure_accuracy][-1]), recipe.sure)


def _fit_embedding_lfs(
    trainer: SelfTrainer, space: Space, voting: np.ndarray, seed: int
) -> tuple[EmbeddingLfs, EmbeddingScores]:
    """Also gives their scores for the training set."""
    calibrated, records, scored = calibrate(trainer, voting, seed)
    support = int(trainer.training.exemplary.sum())
    reports = tuple(
        Report.of(
            kind,
            "generated" if voting[n] else "off",
            records[n],
            support,
            float(calibrated.weights[n]),
        )
        for n, kind in enumerate(EMBEDDING_KINDS)
    )
    return EmbeddingLfs(space, calibrated, reports), scored


def _with_known_weights(
    trainer: SelfTrainer, space: Space, known: EmbeddingLfs
) -> tuple[EmbeddingLfs, EmbeddingScores]:
    none_hidden = np.zeros(len(trainer.training.labels), dtype=bool)
    model, scored = trainer.fit(none_hidden, known.calibrated.weights[:-1])
    return replace(known, space=space, calibrated=replace(known.calibrated, model=model)), scored
