"""The labeler: it writes labeling functions from examples, and labels texts by their votes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from labeling.encoder import Encoder, load_encoder
from labeling.examples import TrainingData
from labeling.intents import fitted, fitting, label_model
from labeling.intents.feedback import Feedback
from labeling.intents.fitted import Fitted
from labeling.intents.labels import Assessment, Label, Status
from labeling.intents.lfs.kinds import EMBEDDING_KINDS
from labeling.intents.lfs.recipe import DEFAULT, Recipe
from labeling.intents.lfs.reports import Report
from labeling.intents.lfs.rules import Rules
from labeling.intents.lfs.snorkel import as_snorkel
from labeling.intents.training_set import build_training_set
from labeling.models.saved import Unusable
from labeling.text.queries import Entities, Queries
from labeling.votes import ABSTAIN, Record, winners

_TEXTS_AT_ONCE = 8192
_NO_FEEDBACK, _NO_RULES = Feedback(), Rules()


@dataclass(frozen=True, eq=False)
class Labeler:
    """Fitting learns from the pool too. Once fitted, it labels each text on its own."""

    _fitted: Fitted
    encoder: Encoder

    @classmethod
    def fit(
        cls,
        data: TrainingData,
        pool: Sequence[str],
        encoder: Encoder,
        *,
        recipe: Recipe = DEFAULT,
        feedback: Feedback = _NO_FEEDBACK,
        rules: Rules = _NO_RULES,
        entities: Entities | None = None,
        seed: int = 0,
    ) -> "Labeler":
        training = build_training_set(data, pool, entities, feedback, recipe.pool_size, seed)
        return cls(fitting.fit(training, data, feedback, encoder, recipe, rules, seed), encoder)

    def refit(
        self,
        data: TrainingData,
        pool: Sequence[str],
        feedback: Feedback,
        entities: Entities | None = None,
        *,
        calibrating: bool = True,
    ) -> "Labeler":
        """Learn from new answers in seconds. The generated rules stay as they are.

        Without `calibrating` it takes half as long, which suits a few more answers.
        """
        old = self._fitted
        training = build_training_set(
            data, pool, entities, feedback, old.recipe.pool_size, old.seed
        )
        # Without embedding LFs, generating again is the only way to learn.
        earlier = old if old.embedding_lfs and training.intents == self.intents else None
        new = fitting.fit(
            training,
            data,
            feedback,
            self.encoder,
            old.recipe,
            old.rules,
            old.seed,
            earlier,
            calibrating,
        )
        return Labeler(new, self.encoder)

    def save(self, folder: Path) -> None:
        fitted.save(self._fitted, Path(folder))

    @classmethod
    def load(
        cls, folder: Path, encoder: Encoder | None = None, python_file: Path | None = None
    ) -> "Labeler":
        """Python LFs are not saved: they abstain unless their file is given again."""
        loaded = fitted.load(Path(folder), python_file)
        encoder = encoder or load_encoder(loaded.encoder)
        if encoder.identity != loaded.encoder_identity:
            raise Unusable(
                f"{folder}: was fitted on other vectors than {encoder.name} gives now; fit it again"
            )
        return cls(loaded, encoder)

    @property
    def intents(self) -> list[str]:
        return list(self._fitted.intents)

    @property
    def recipe(self) -> Recipe:
        return self._fitted.recipe

    @property
    def sure_from(self) -> float:
        """The confidence from which a label is `sure`."""
        return self._fitted.sure_from

    @cached_property
    def functions(self) -> list[Report]:
        """The LFs that vote, in the order of the columns of `votes`."""
        voting = [report for report in self._embedding_reports if report.state != "off"]
        contrasts = self._fitted.contrasts
        return [*self._fitted.lf_set.reports, *voting, *(contrasts.reports if contrasts else ())]

    @property
    def idle_functions(self) -> list[Report]:
        """The LFs that a maintainer switched off, and pinned ones whose intent is gone."""
        off = [
            report for report in self._embedding_reports if report.name in self._fitted.rules.off
        ]
        contrasts = self._fitted.contrasts
        return [*off, *self._fitted.lf_set.idle, *(contrasts.idle if contrasts else ())]

    def snorkel_functions(self) -> list[Any]:
        """`functions` as Snorkel `LabelingFunction`s, which vote for positions in `intents`."""
        return as_snorkel([report.name for report in self.functions], self.votes)

    def votes(self, texts: Sequence[str], entities: Entities | None = None) -> sparse.csr_array:
        """(texts, functions), in the form of `labeling.votes`."""
        return sparse.vstack(
            [cast for cast, _ in self._vote_and_combine(texts, entities)], format="csr"
        )

    def assess(self, texts: Sequence[str], entities: Entities | None = None) -> Assessment:
        parts = [assessment for _, assessment in self._vote_and_combine(texts, entities)]
        return Assessment(
            np.concatenate([part.probabilities for part in parts]),
            np.concatenate([part.in_scope for part in parts]),
            np.concatenate([part.vectors for part in parts]),
        )

    def label(self, texts: Sequence[str], entities: Entities | None = None) -> list[Label]:
        return [
            label
            for part in self._vote_and_combine(texts, entities)
            for label in self._labels(*part)
        ]

    def may_doubt(self, texts: Sequence[str], intents: np.ndarray) -> np.ndarray:
        """Flags for the texts whose wording may keep them from being `sure` of these intents."""
        if doubts := self._fitted.doubts:
            return doubts.of(self._fitted.boilerplate.cut(texts), intents)
        return np.zeros(len(texts), dtype=bool)

    @property
    def _embedding_reports(self) -> tuple[Report, ...]:
        if self._fitted.embedding_lfs:
            return self._fitted.embedding_lfs.reports
        return tuple(Report.of(kind, "off", Record(), 0, 0.0) for kind in EMBEDDING_KINDS)

    def _vote_and_combine(
        self, texts: Sequence[str], entities: Entities | None
    ) -> Iterator[tuple[sparse.csr_array, Assessment]]:
        for start in range(0, max(len(texts), 1), _TEXTS_AT_ONCE):
            rows = slice(start, start + _TEXTS_AT_ONCE)
            parsed = None if entities is None else entities[rows]
            queries = Queries(texts[rows], parsed, self._fitted.finder)
            cast, found = label_model.assess(self._fitted, queries, self.encoder)
            yield cast.matrix, found

    def _labels(self, votes: sparse.csr_array, found: Assessment) -> Iterator[Label]:
        intents, names = self._fitted.intents, [report.name for report in self.functions]
        ranked = np.argsort(-found.probabilities, axis=1, kind="stable")[:, :3]
        chances = np.take_along_axis(found.probabilities, ranked, axis=1) * found.in_scope[:, None]
        is_majority = self.recipe.combiner == "majority"
        best = winners(found.probabilities) if is_majority or not intents else ranked[:, 0]
        nearest = self._fitted.confirmed.nearest(found.vectors, best)
        voters = [names[column] for column in votes.indices.tolist()]
        choices, starts = (votes.data - 1).tolist(), votes.indptr.tolist()
        rows = zip(
            best.tolist(), ranked.tolist(), chances.tolist(), found.in_scope.tolist(), strict=True
        )
        for row, (winner, order, chance, in_scope) in enumerate(rows):
            cast = range(starts[row], starts[row + 1])
            fired = tuple(voters[cast.start : cast.stop])
            likeliest = tuple(zip([intents[number] for number in order], chance, strict=True))
            if not fired:
                yield Label(None, 0.0, "unknown")
            elif winner == ABSTAIN:
                yield Label(None, 0.0, "unsure", fired, likeliest)
            else:
                reasons = tuple([voters[vote] for vote in cast if choices[vote] == winner])
                status = self._status(chance[0], in_scope)
                yield Label(*likeliest[0], status, fired, likeliest, nearest[row], reasons)

    def _status(self, confidence: float, in_scope: float) -> Status:
        if in_scope < self.recipe.unknown:
            return "unknown"
        return "sure" if confidence >= self.sure_from else "unsure"
