"""Running a candidate and the serving model on the same messages, for the gate."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from bot.nlu.interface import Trial
from bot.training.proposal import Proposal
from bot.workspace import Workspace
from labeling.evaluation.evidence import Evidence, Message, Tally, is_right
from labeling.examples import Example, Prediction
from labeling.intents import Labeler
from storage.db import decisions, intent_changes, spot_checks
from storage.db.values import key_of
from storage.rasa.datasets import read_examples


def read_tests(workspace: Workspace) -> list[Example]:
    """The project's own test examples."""
    named = workspace.named_files.get("test")
    tests = [*(read_examples(named).examples if named else ()), *workspace.nlu.test_examples()]
    return intent_changes.still_telling(workspace.db, tests)


@dataclass(frozen=True)
class Comparison:
    proposal: Proposal
    serving: str | None
    """Without a serving model to ask, one is trained on the old examples in its place."""
    tests: Sequence[Example]

    @cached_property
    def texts(self) -> list[str]:
        """What the candidate must parse."""
        known = (example.text for example in (*self._spot_checks, *self.tests))
        return list(dict.fromkeys([*self.proposal.traffic, *known]))

    def evidence(self, candidate: Trial) -> Evidence:
        proposal = self.proposal
        workspace = proposal.workspace
        baseline = self._baseline(candidate)
        before = dict(zip(self.texts, map(self._renamed, baseline.predictions), strict=True))
        after = dict(zip(self.texts, candidate.predictions, strict=True))

        def graded(truths: Iterable[Example]) -> Tally:
            return Tally.of(
                (is_right(before[truth.text], truth), is_right(after[truth.text], truth))
                for truth in truths
            )

        untouched, entries = decisions.untouched(workspace.db), proposal.training.entries
        decided = {key for key, entry in entries.items() if entry.decided and not entry.missing}
        decided |= {key for key, e in entries.items() if any(not c.stands for c in e.changes)}
        return Evidence(
            proposal.old,
            proposal.new,
            self._traffic(before, after),
            workspace.config.threshold,
            approvals=sum(approval.read for approval in proposal.approvals),
            held_back=sum(a.read and a.text_key in proposal.held for a in proposal.approvals),
            untouched=sum(approval.id in untouched for approval in proposal.approvals),
            withdrawn=[example.text for example in proposal.old if key_of(example.text) in decided],
            deleted=intent_changes.deleted(workspace.db),
            spot_checks=graded(self._spot_checks),
            tests=graded(self.tests),
            broken_stories=sorted(candidate.failed_stories - baseline.failed_stories),
        )

    def _baseline(self, candidate: Trial) -> Trial:
        """Test stories are never run on the live server, so a failing one costs a training."""
        nlu, old = self.proposal.workspace.nlu, self.proposal.served
        old = [example for example in old if example.text]
        if not (self.serving or old):
            return candidate
        if not self.serving:
            return nlu.trial(old, self.texts) if self.proposal.changes_examples else candidate
        failed = candidate.failed_stories
        if failed and old and self.proposal.changes_examples:
            failed = nlu.trial(old, []).failed_stories
        return Trial(nlu.parse(self.texts), failed)

    def _renamed(self, prediction: Prediction) -> Prediction:
        heir = self.proposal.renamed.get(prediction.intent or "")
        return replace(prediction, intent=heir) if heir else prediction

    def _traffic(
        self, before: Mapping[str, Prediction], after: Mapping[str, Prediction]
    ) -> list[Message]:
        proposal = self.proposal
        texts = list(proposal.traffic)
        if not texts:
            return []
        expected = _guesses(proposal.earlier_labeler, texts) if proposal.old else {}
        is_labeler = proposal.workspace.nlu.is_a_labeler
        opinions = {} if is_labeler else _guesses(proposal.labeler_of(proposal.new), texts)
        learnt = {key_of(example.text) for example in proposal.new}
        # A masked or edited example has another key than the message that it came from.
        learnt |= {a.subject for a in proposal.approvals if a.text_key in learnt}
        return [
            Message(
                text,
                asked,
                before[text],
                after[text],
                expected.get(text),
                opinions.get(text),
                is_learnt=key_of(text) in learnt,
            )
            for text, asked in proposal.traffic.items()
        ]

    @cached_property
    def _spot_checks(self) -> list[Example]:
        answered = spot_checks.answered(self.proposal.workspace.db)
        return [Example(text, intent) for text, intent in answered if intent]


def _guesses(labeler: Labeler, texts: Sequence[str]) -> dict[str, str | None]:
    return {
        text: None if label.status == "unknown" else label.intent
        for text, label in zip(texts, labeler.label(texts), strict=True)
    }
