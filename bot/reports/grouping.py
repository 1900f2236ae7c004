"""One draft for one thing: which draft a new report joins, and keeping its lines there."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.reports.editing import rewritten, with_offers
from bot.reports.learning import REMEMBERED
from bot.reports.quoting import Candidate
from labeling.dialogs import HIGH_CONFIDENCE
from labeling.encoder import Encoder
from labeling.patterns.grouping import group_by_meaning
from storage.db import Database, drafts, reports
from storage.db.draft_content import PARTS_OF
from storage.db.drafts import DISMISS, FILE, StoredDraft
from storage.db.reports import Report

_CLEARLY = 0.6


@dataclass(frozen=True)
class Place:
    candidate: Candidate
    group: tuple[str, int]
    """Equal for those that share a draft."""
    draft_id: int | None
    """The open draft about the same thing."""
    similar: int | None
    """The decided one, so that nothing is filed twice."""


def placed(db: Database, new: Sequence[Candidate], encoder: Encoder) -> list[Place]:
    places = []
    for kind in PARTS_OF:
        if not (own := [one for one in new if one.kind == kind]):
            continue
        latest = [draft for draft in drafts.latest(db, kind, REMEMBERED) if draft.content.reasons]
        sentences = [one.finding.sentence or one.lines[0].text for one in own]
        waiting, filed, dismissed = (
            _groups(sentences, [draft for draft in latest if draft.action == action], encoder)
            for action in (None, FILE, DISMISS)
        )
        waiting = _apart_from_doubtful(own, sentences, waiting, latest, encoder)
        places += [
            Place(one, (kind, waiting[at][0]), waiting[at][1], filed[at][1] or dismissed[at][1])
            for at, one in enumerate(own)
        ]
    return places


def _groups(
    sentences: Sequence[str], known: Sequence[StoredDraft], encoder: Encoder
) -> list[tuple[int, int | None]]:
    """Each sentence's group, and the draft that has it already."""
    members = [[line.text for line in draft.content.reasons.values()] for draft in known]
    groups = group_by_meaning(sentences, encoder, members)
    return [(group, known[group].id if group < len(known) else None) for group in groups]


def _apart_from_doubtful(
    own: Sequence[Candidate],
    sentences: Sequence[str],
    groups: Sequence[tuple[int, int | None]],
    known: Sequence[StoredDraft],
    encoder: Encoder,
) -> list[tuple[int, int | None]]:
    """A doubtful draft takes in only what is clearly the same, or its title would hide the rest."""
    by_id = {draft.id: draft for draft in known}
    founders: dict[int, int] = {}
    checked = list(groups)
    for at, (group, draft_id) in enumerate(groups):
        if draft_id is not None:
            draft = by_id[draft_id]
            is_sure = draft.handled or draft.confidence >= HIGH_CONFIDENCE
            members = [line.text for line in draft.content.reasons.values()]
        else:
            first = founders.setdefault(group, at)
            is_sure = first == at or own[first].finding.probability >= HIGH_CONFIDENCE
            members = [sentences[first]]
        if not is_sure and group_by_meaning([sentences[at]], encoder, [members], _CLEARLY) != [0]:
            checked[at] = (-1 - at, None)
    return checked


def add(db: Database, places: Sequence[Place]) -> Counter[str]:
    """In a transaction. Returns how many drafts of each kind are new."""
    draft_of: dict[tuple[str, int], int] = {}
    new: Counter[str] = Counter()
    for place in places:
        one = place.candidate
        draft = drafts.find(db, draft_of.get(place.group, place.draft_id))
        if draft is None or draft.action:
            like = draft or drafts.find(db, place.similar)
            draft = drafts.create(db, one.kind, similar=like and like.id)
            new[one.kind] += 1
        draft_of[place.group] = draft.id
        if one.evidence.picked:
            drafts.mark(db, draft.id, handled=True)
        confidence = one.finding.probability
        report_id = reports.add(db, draft.id, one.message.id, one.kind, confidence, one.evidence)
        _write(db, draft, report_id, one)
    return new


def update(db: Database, one: Candidate) -> None:
    """In a transaction. A maintainer may have moved the report or changed its kind meanwhile."""
    for report in reports.in_dialogs(db, [one.message.dialog]):
        draft = drafts.find(db, report.draft_id)
        is_it = one.report is not None and report.id == one.report.id
        if is_it and draft and draft.kind == one.kind and not draft.action:
            _write(db, draft, report.id, one)


def withdraw(db: Database, report: Report) -> bool:
    """False if a maintainer has done anything with its draft."""
    with db.transaction():
        draft = drafts.find(db, report.draft_id)
        if draft is None or draft.handled or draft.action:
            return False
        reports.remove(db, report.id)
        drafts.write(db, draft.id, rewritten(draft.content, report.id, []))
        if not reports.of_draft(db, draft.id):
            drafts.remove(db, draft.id)
        return True


def _write(db: Database, draft: StoredDraft, report_id: int, one: Candidate) -> None:
    fresh = [replace(line, report=report_id) for line in one.lines]
    revise = with_offers if draft.edited else rewritten
    drafts.write(db, draft.id, revise(draft.content, report_id, fresh))
    reports.set_affected(db, report_id, one.affected)
