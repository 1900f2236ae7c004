"""What the next model is to learn: the training data, less the approvals that must wait."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from bot.training.data import Training
from bot.workspace import Workspace
from labeling.evaluation.evidence import renamed_intents
from labeling.evaluation.vetting import Suspicion, vet
from labeling.examples import Example, TrainingData
from labeling.intents import Labeler
from storage.db import differences, spot_checks, suspects
from storage.db.decisions import APPROVE, RecordedDecision
from storage.db.values import key_of

_TEXTS_COMPARED = 2_000


@dataclass(frozen=True)
class Proposal:
    """It only reads, so `autolf check` can use it too."""

    workspace: Workspace
    training: Training
    served: Sequence[Example]
    """What the serving model learnt from. An erased example has no text."""

    @cached_property
    def ready(self) -> list[Example]:
        """All that the NLU could learn now."""
        trainable = self.workspace.nlu.trainable(self.training.data.examples)
        return self.training.with_lines_that_wait(trainable)

    @cached_property
    def new(self) -> list[Example]:
        return [example for example in self._unchecked if key_of(example.text) not in self.held]

    @cached_property
    def renamed(self) -> dict[str, str]:
        return renamed_intents([example for example in self.served if example.text], self.ready)

    @cached_property
    def old(self) -> list[Example]:
        """The serving model's examples, under the names that their intents have now."""
        return [
            replace(example, intent=self.renamed.get(example.intent, example.intent))
            for example in self.served
            if example.text
        ]

    @property
    def changes_examples(self) -> bool:
        return contents(self.served) != contents(self.new)

    @cached_property
    def traffic(self) -> dict[str, int]:
        return differences.recent_traffic(self.workspace.db, _TEXTS_COMPARED)

    def labeler_of(self, examples: Sequence[Example]) -> Labeler:
        data = TrainingData(tuple(examples))
        return Labeler.fit(data, list(self.traffic), self.workspace.encoder)

    @cached_property
    def earlier_labeler(self) -> Labeler:
        """It has learnt none of the new approvals, so they cannot vouch for each other."""
        return self.labeler_of(self.old)

    @cached_property
    def approvals(self) -> list[RecordedDecision]:
        """Those made since the last one that the serving model learnt."""
        known = {key_of(example.text) for example in self.served}
        learnt = [approval.id for key, approval in self._approvals.items() if key in known]
        return [a for a in self._unvetted.values() if a.id > max(learnt, default=0)]

    @cached_property
    def suspicions(self) -> list[Suspicion]:
        unvetted = [approval.example for approval in self._unvetted.values()]
        if not (unvetted and self.old):
            return []
        return vet(unvetted, self.earlier_labeler)

    @cached_property
    def held(self) -> set[str]:
        """The keys of the approvals that wait for a second look, since now or since earlier."""
        earlier = suspects.held_back(self.workspace.db) & self._unvetted.keys()
        return earlier | {key_of(suspicion.approval.text) for suspicion in self.suspicions}

    @cached_property
    def _unchecked(self) -> list[Example]:
        """Spot checks grade this model, so it does not learn from them."""
        return spot_checks.without(spot_checks.kept_out(self.workspace.db), self.ready)

    @cached_property
    def _approvals(self) -> dict[str, RecordedDecision]:
        return {
            key: decision
            for key, entry in self.training.entries.items()
            for decision in entry.decided
            if decision.action == APPROVE and decision.stands
        }

    @cached_property
    def _unvetted(self) -> dict[str, RecordedDecision]:
        """By key: in no model or file yet, and not confirmed by a second look."""
        known = {key_of(e.text) for e in (*self.served, *self.training.files.examples)}
        wanted = {key_of(example.text) for example in self._unchecked} - known
        return {
            key: approval
            for key, approval in self._approvals.items()
            if key in wanted
            and self.training.entries[key].examples[0].intent == approval.intent
            and not suspects.is_confirmed(self.workspace.db, key, approval.intent or "")
        }


def contents(examples: Sequence[Example]) -> set[tuple[str, str, tuple]]:
    return {(key_of(example.text), example.intent, example.entities) for example in examples}
