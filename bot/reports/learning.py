"""What the team's decisions say of new reports. Nothing is saved, so erasing unlearns."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import cached_property

from bot.reports.quoting import Candidate
from bot.workspace import Workspace
from labeling.dialogs.decisions import Decisions
from labeling.dialogs.findings import UNASKED
from labeling.dialogs.triage import Issue, Reporter, Triage, has_enough
from labeling.encoder import Encoder
from labeling.text import normalize
from storage.db import chat, drafts, reports
from storage.db.draft_content import BUG, PARTS_OF, Content
from storage.db.drafts import DISMISS, FILE
from storage.db.reports import Evidence

REMEMBERED = 1_000
"""So many of the latest drafts of each kind are learnt from and compared with."""
# Low, since a draft that is never shown can never correct the second stage.
_SECOND_STAGE_FLOOR = 0.2


class Judge:
    def __init__(self, workspace: Workspace, encoder: Encoder) -> None:
        self._workspace, self._encoder = workspace, encoder

    def worth_reading(self, candidates: Sequence[Candidate]) -> list[Candidate]:
        """Those that get a draft unasked, with their probabilities as the team would have them."""
        worthy = []
        for kind in PARTS_OF:
            if own := [one for one in candidates if one.kind == kind]:
                weighed = self._decisions(kind).reweigh([c.finding for c in own], self._encoder)
                worthy += [
                    replace(self.with_evidence(one), finding=finding)
                    for one, finding in zip(own, weighed, strict=True)
                    if finding.probability >= UNASKED
                ]
        return worthy

    def with_evidence(self, one: Candidate, picked: bool = False) -> Candidate:
        is_maintainer = one.message.user in self._workspace.config.slack.maintainers
        reporter = Reporter(is_maintainer, *chat.history_of(self._workspace.db, one.message))
        numbers = {"detected": one.finding.probability, **asdict(reporter)}
        return replace(one, evidence=Evidence(numbers, picked=picked))

    def triaged(self, one: Candidate) -> Candidate | None:
        """Once a bug has its lines, the second stage sets its confidence, or turns it away."""
        if one.kind != BUG or self._second_stage is None:
            return one
        [opinion] = self._second_stage.judge([_issue(Content(BUG, tuple(one.lines)), one.evidence)])
        if opinion.confidence < _SECOND_STAGE_FLOOR and not one.evidence.picked:
            return None
        return replace(
            one,
            finding=replace(one.finding, probability=opinion.confidence),
            evidence=replace(one.evidence, confused=opinion.confused),
        )

    def _decisions(self, kind: str) -> Decisions:
        known = drafts.latest(self._workspace.db, kind, REMEMBERED)
        filed, dismissed = (
            [line.text for d in known if d.action == action for line in d.content.reasons.values()]
            for action in (FILE, DISMISS)
        )
        return Decisions(filed, dismissed)

    @cached_property
    def _second_stage(self) -> Triage | None:
        db = self._workspace.db
        known = [draft for draft in drafts.latest(db, BUG, REMEMBERED) if draft.action]
        told = reports.of_drafts(db, (draft.id for draft in known))
        evidence = {r.draft_id: r.evidence for r in reversed(told) if r.evidence.numbers}
        decided = {normalize(d.content.body): d for d in known if d.id in evidence}.values()
        is_bug = [draft.action == FILE for draft in decided]
        if not has_enough(is_bug):
            return None
        issues = [_issue(draft.content, evidence[draft.id]) for draft in decided]
        return Triage.fit(issues, is_bug, encoder=self._encoder)


def _issue(content: Content, evidence: Evidence) -> Issue:
    numbers = dict(evidence.numbers)
    detected, is_maintainer = numbers.pop("detected"), bool(numbers.pop("is_maintainer"))
    return Issue(content.title, content.body, Reporter(is_maintainer, **numbers), detected)
