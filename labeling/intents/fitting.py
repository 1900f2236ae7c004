"""From lessons to a fitted labeler."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from labeling.encoder import Encoder
from labeling.examples import TrainingData
from labeling.functions import Voter
from labeling.intents import panel, trust
from labeling.intents.feedback import Feedback
from labeling.intents.fitted import Confirmed, Embedded, Fitted
from labeling.intents.generation import generate
from labeling.intents.lessons import Lessons
from labeling.intents.recipe import Recipe
from labeling.intents.reports import Report
from labeling.intents.rules import Rules
from labeling.intents.sources.calibration import calibrate
from labeling.intents.sources.model import SOURCES
from labeling.intents.sources.space import Space
from labeling.intents.sources.spelling import Spelling
from labeling.intents.sources.teaching import Teacher, spoken_names
from labeling.with_snorkel import fit_label_model, python_functions


def fit(
    lessons: Lessons,
    data: TrainingData,
    feedback: Feedback,
    encoder: Encoder,
    recipe: Recipe,
    rules: Rules,
    seed: int,
    earlier: Fitted | None = None,
) -> Fitted:
    """With an `earlier` labeler of the same intents, its generated LFs and vocabulary stay."""
    intents, queries = lessons.intents, lessons.queries
    vectors = encoder.encode(queries.texts)
    shown = np.flatnonzero(lessons.exemplary)
    confirmed = Confirmed(tuple(queries.take(shown).texts), lessons.labels[shown], vectors[shown])
    fitted = Fitted(
        tuple(intents),
        encoder.name,
        encoder.identity,
        recipe,
        rules,
        seed,
        confirmed,
        queries.finder,
    )
    if not intents:
        return fitted

    generated = earlier.generated if earlier else generate(lessons, vectors, data, recipe, seed)
    given: list[Voter] = [*python_functions(rules.python_file)] if rules.python_file else []
    if recipe.combiner == "weighted":
        given += trust.known_texts(data, feedback)
    fitted = replace(
        fitted,
        generated=generated,
        panel=panel.assemble(generated, given, lessons, rules, recipe),
        ruled_out=trust.ruled_out(data, feedback),
    )
    cast = fitted.panel.vote(queries, intents)
    if any(source.name in recipe.kinds and source.name not in rules.off for source in SOURCES):
        known = earlier.embedded if earlier else None
        spelling = known.space.spelling if known else Spelling.fit(queries, seed)
        space, points = Space.fit(spelling, queries, vectors)
        trusted = fitted.panel.evidence(cast, len(intents))[1] * ~lessons.read[:, None]
        teacher = Teacher(lessons, points, encoder.encode(spoken_names(intents)), trusted, recipe)
        embedded, source_votes = _fit_sources(teacher, space, rules, seed)
        fitted = replace(fitted, embedded=embedded)
        cast = sparse.hstack([cast, source_votes], format="csr")
    if recipe.combiner == "label-model":
        fitted = replace(fitted, label_model=fit_label_model(cast, len(intents), seed))
    return fitted


def _fit_sources(
    teacher: Teacher, space: Space, rules: Rules, seed: int
) -> tuple[Embedded, sparse.csr_array]:
    """Also gives their votes on the lessons."""
    kinds = teacher.recipe.kinds
    voting = [source.name in kinds and source.name not in rules.off for source in SOURCES]
    usual = np.array([source.usual_weight for source in SOURCES], dtype=np.float32) * voting
    calibrated, records, reading = calibrate(teacher, usual, seed)
    reports = tuple(
        Report(
            name=source.name,
            lf_type=source.lf_type,
            description=source.description,
            state="generated" if voting[number] else "off",
            record=records[number],
            support=int(teacher.lessons.exemplary.sum()),
            weight=float(calibrated.weights[number]),
        )
        for number, source in enumerate(SOURCES)
    )
    embedded = Embedded(space, calibrated, reports)
    return embedded, embedded.votes(reading)
