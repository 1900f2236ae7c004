"""The LFs that vote for one intent a text, with their weights and a maintainer's choices."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from labeling import votes
from labeling.intents.lfs.known_texts import KnownTexts, trust_in
from labeling.intents.lfs.pruner import Graded
from labeling.intents.lfs.recipe import Recipe
from labeling.intents.lfs.reports import Report, State
from labeling.intents.lfs.rules import Rules
from labeling.intents.training_set import UNLABELLED, TrainingSet
from labeling.text.queries import Queries
from labeling.votes import Record, Rule, Voter

_EXAMPLES_SHOWN = 3


@dataclass(frozen=True)
class LfSet:
    functions: tuple[Rule | Voter, ...] = ()
    reports: tuple[Report, ...] = ()
    """One for each of the functions."""
    idle: tuple[Report, ...] = ()
    """LFs that are switched off or suspended."""

    def vote(self, queries: Queries, intents: Sequence[str]) -> sparse.csr_array:
        return votes.apply(self.functions, queries, intents)

    def evidence(self, cast: sparse.csr_array, n_intents: int) -> tuple[np.ndarray, np.ndarray]:
        """(texts, intents) log odds: from the generated LFs, and from those that people gave."""
        weights = np.array([report.weight for report in self.reports], dtype=np.float32)
        generated = np.array([report.state == "generated" for report in self.reports], dtype=bool)
        # Generated LFs that agree are mostly one piece of evidence, so they count as their mean.
        agreeing = votes.tally(cast, n_intents, generated.astype(np.float32))
        return (
            votes.tally(cast, n_intents, weights * generated) / np.maximum(agreeing, 1),
            votes.tally(cast, n_intents, weights * ~generated),
        )


def build_lf_set(
    generated: Sequence[Graded],
    given: Sequence[Voter],
    training: TrainingSet,
    rules: Rules,
    recipe: Recipe,
) -> LfSet:
    intents = training.intents
    pinned = {rule.name: rule for rule in rules.pinned if rule.intent in intents}
    kept = [one for one in generated if one.function.name not in pinned]
    own: list[Rule | Voter] = [*pinned.values(), *given]
    functions = [one.function for one in kept] + own

    rows = np.flatnonzero(training.read & (training.labels != UNLABELLED))
    read, labels = training.queries.take(rows), training.labels[rows]
    cast = votes.apply(functions, read, intents)
    cast_by = cast.tocsc()

    def examples(column: int) -> tuple[str, ...]:
        fired = cast_by.indices[cast_by.indptr[column] : cast_by.indptr[column + 1]]
        return tuple(read.texts[row] for row in fired[labels[fired] >= 0][:_EXAMPLES_SHOWN])

    own_records = votes.records(cast, labels)[len(kept) :]
    graded = kept + [Graded(f, r, r.correct) for f, r in zip(own, own_records, strict=True)]
    reports = []
    for column, one in enumerate(graded):
        state: State = "generated" if column < len(kept) else "given"
        state = "pinned" if one.function.name in pinned else state
        weight = _weight(one, state, recipe)
        state = "off" if one.function.name in rules.off else state
        reports.append(_report(one, state, weight, examples(column)))
    suspended = [
        _report(Graded(rule, Record(), 0), "suspended", 0.0, ())
        for rule in rules.pinned
        if rule.intent not in intents
    ]
    voting = [column for column, report in enumerate(reports) if report.state != "off"]
    return LfSet(
        tuple(functions[column] for column in voting),
        tuple(reports[column] for column in voting),
        (*(report for report in reports if report.state == "off"), *suspended),
    )


def _weight(graded: Graded, state: State, recipe: Recipe) -> float:
    if recipe.combiner != "weighted":
        return 1.0
    if isinstance(graded.function, KnownTexts):
        return graded.function.log_odds
    if state != "generated":
        return trust_in(graded.record)
    odds = (graded.record.correct + 1) / (graded.record.incorrect + 1)
    return recipe.rule_weight * max(float(np.log(odds)), 0.0)


def _report(graded: Graded, state: State, weight: float, examples: tuple[str, ...]) -> Report:
    function = graded.function
    rule = function if hasattr(function, "intent") else None
    return Report(
        name=function.name,
        lf_type=function.lf_type,
        description=function.description,
        state=state,
        record=graded.record,
        support=graded.support,
        weight=weight,
        examples=examples if rule else (),
        rule=rule,  # type: ignore[arg-type]
    )
