"""Finding the reports in dialogs, and keeping their drafts up to date with the talk."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.reports import grouping
from bot.reports.further_bugs import further_bugs
from bot.reports.learning import Judge
from bot.reports.quoting import Candidate, Talk, quoted
from bot.training.masking import masker_of
from bot.workspace import Workspace
from labeling.dialogs.detect import Detector
from labeling.dialogs.findings import UNASKED, Finding, Findings
from labeling.dialogs.parts import Sorter
from labeling.encoder import MemoEncoder
from labeling.encoder.layers import MemoLayers
from storage.db import chat, drafts, reports
from storage.db.chat import ChatMessage
from storage.db.draft_content import BUG, REASON, REQUEST
from storage.db.reports import Report

# Well below the bar for a new draft, so that mending a typo withdraws none.
_NO_LONGER_TOLD = UNASKED / 2


class Drafter:
    def __init__(self, workspace: Workspace, encoder: MemoLayers) -> None:
        self._db, self._masker = workspace.db, masker_of(workspace)
        self._detector, self._sorter = Detector.load(encoder=encoder), Sorter.load(encoder)
        # Every batch is compared with the same earlier drafts, so their vectors are kept longer.
        self._encoder = MemoEncoder(encoder)
        self._judge = Judge(workspace, self._encoder)

    def read(self, dialogs: Sequence[Sequence[ChatMessage]]) -> Counter[str]:
        """Returns how many drafts of each kind are new."""
        talks = [Talk.of(messages, self._masker) for messages in dialogs]
        stored: list[Candidate] = []
        new: list[Candidate] = []
        for talk, found in zip(talks, self._detector.find([t.dialog for t in talks]), strict=True):
            stored += (own := list(self._stored(talk)))
            new += self._unreported(talk, found, own)
        return self._keep(talks, stored, self._judge.worth_reading(new), is_read=True)

    def rewrite(self, dialogs: Sequence[Sequence[ChatMessage]]) -> None:
        """Bring the drafts up to date, and look for no new ones."""
        talks = [Talk.of(messages, self._masker) for messages in dialogs]
        self._keep(talks, [one for talk in talks for one in self._stored(talk)], [])

    def draft_picked(self, messages: Sequence[ChatMessage], picked: ChatMessage) -> int | None:
        """A maintainer asked for it, so it is drafted whatever the detector thinks."""
        talk = Talk.of(messages, self._masker)
        if (at := talk.position_of(picked.id)) is None:
            return None
        stored = list(self._stored(talk))
        # The picked message may only go on with a fault that its author began to tell of.
        first = 1 + max((c.finding.position for c in stored if c.finding.position < at), default=-1)
        own = [n for n in range(first, at + 1) if messages[n].user == picked.user]
        alone, with_earlier = self._detector.find([talk.only([at]), talk.only(own)])
        bug = replace(alone.bug, position=at)
        if bug.probability < min(UNASKED, with_earlier.bug.probability):
            bug = replace(with_earlier.bug, position=own[with_earlier.bug.position])
        one = Candidate(talk, BUG, bug)
        if alone.request.probability > bug.probability:
            one = Candidate(talk, REQUEST, replace(alone.request, position=at))
        self._keep([talk], stored, [self._judge.with_evidence(one, picked=True)])
        told = self._reports_in(talk)
        return next((r.draft_id for r in reversed(told) if r.chat_id == one.message.id), None)

    def _unreported(
        self, talk: Talk, found: Findings, stored: Sequence[Candidate]
    ) -> list[Candidate]:
        known = self._reports_in(talk)
        bugs = [one.finding for one in stored if one.kind == BUG]
        has_bug = bool(bugs) or any(report.kind == BUG for report in known)
        new = [found.bug] if not has_bug and found.bug.probability >= UNASKED else []
        if has_bug or new:
            new += further_bugs(talk, bugs + new, self._detector, self._encoder)
        new = [bug for bug in new if not any(_explains(bug, w, talk) for w in found.requests)]
        candidates = [Candidate(talk, BUG, finding) for finding in new]
        candidates += [Candidate(talk, REQUEST, finding) for finding in found.requests]
        taken = {report.chat_id for report in known}
        return [one for one in candidates if one.finding.sentence and one.message.id not in taken]

    def _reports_in(self, talk: Talk) -> list[Report]:
        return reports.in_dialogs(self._db, [talk.messages[0].dialog])

    def _stored(self, talk: Talk) -> Iterator[Candidate]:
        for report in self._reports_in(talk):
            draft, at = drafts.find(self._db, report.draft_id), talk.position_of(report.chat_id)
            if draft is None or at is None:
                continue
            reason, message = draft.content.reasons.get(report.id), talk.messages[at]
            is_edited = bool(message.edited_at) and not message.judged
            if reason and reason.part == REASON and not (reason.outdated or is_edited):
                finding = Finding(report.confidence, at, reason.text)
            else:
                [found] = self._detector.find([talk.only([at])])
                finding = replace(found.bug if report.kind == BUG else found.request, position=at)
                if is_edited and self._is_withdrawn(talk, report, finding):
                    continue
            yield Candidate(talk, draft.kind, finding, report)

    def _is_withdrawn(self, talk: Talk, report: Report, finding: Finding) -> bool:
        """Its author has edited it into something else. A bug may show only in the whole dialog."""
        if finding.probability >= _NO_LONGER_TOLD or (
            report.kind == BUG
            and self._detector.find([talk.dialog])[0].bug.probability >= _NO_LONGER_TOLD
        ):
            return False
        return grouping.withdraw(self._db, report)

    def _keep(
        self,
        talks: Sequence[Talk],
        stored: Sequence[Candidate],
        new: Sequence[Candidate],
        is_read: bool = False,
    ) -> Counter[str]:
        db, everything = self._db, quoted([*stored, *_likelier_kind(new)], self._sorter)
        new = [
            triaged
            for one in everything
            if not (one.report or _is_expectation(one, everything))
            and (triaged := self._judge.triaged(one))
        ]
        placed = grouping.placed(db, new, self._encoder)
        with db.transaction():
            # A dialog that changed meanwhile is still unread, and so comes again.
            steady = [talk for talk in talks if chat.is_unchanged(db, talk.messages)]
            for one in everything:
                if one.report and one.talk in steady:
                    grouping.update(db, one)
            if is_read:
                chat.mark_judged(db, (message for talk in steady for message in talk.messages))
            return grouping.add(db, [place for place in placed if place.candidate.talk in steady])


def _likelier_kind(new: Sequence[Candidate]) -> list[Candidate]:
    """A message may give a bug and a request, but one sentence does not."""
    best: dict[tuple[int, str], Candidate] = {}
    for one in sorted(new, key=lambda one: -one.finding.probability):
        best.setdefault((one.message.id, one.finding.sentence), one)
    return sorted(best.values(), key=lambda one: one.message.sent_at)


def _explains(bug: Finding, wish: Finding, talk: Talk) -> bool:
    """The trouble that follows a wish, and names no fault outright, is the reason for it."""
    text = talk.dialog[bug.position].text
    return (
        wish.position == bug.position
        and wish.probability > bug.probability
        and not bug.patterns
        and text.find(wish.sentence) < text.find(bug.sentence)
    )


def _is_expectation(one: Candidate, everything: Sequence[Candidate]) -> bool:
    """What should have happened reads like a wish, but is part of its bug."""
    return (one.kind == REQUEST and not one.evidence.picked) and any(
        line.part == "expected" and line.message == one.message.id
        for other in everything
        if other.talk is one.talk and other.kind == BUG
        for line in other.lines
        if line.text in one.finding.sentence
    )
