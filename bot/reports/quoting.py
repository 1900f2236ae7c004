"""Turning a report and the talk around it into a draft's lines."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from bot.reports.writing import part_of
from labeling.dialogs.draft import Draft, draft_reports
from labeling.dialogs.findings import Finding
from labeling.dialogs.messages import Dialog, Message
from labeling.dialogs.parts import Sorter
from labeling.dialogs.pleasantries import without_pleasantries
from labeling.dialogs.titles import request_title
from labeling.masking import Masker
from labeling.text.sentences import split_sentences
from storage.db.chat import ChatMessage
from storage.db.draft_content import BUG, PARTS_OF, REASON, REQUEST, TITLE, Line
from storage.db.reports import Evidence, Report

_MAX_REASON = 500


@dataclass(frozen=True, eq=False)
class Talk:
    """One dialog, as it is stored and masked for the models."""

    messages: Sequence[ChatMessage]
    dialog: Dialog

    @classmethod
    def of(cls, messages: Sequence[ChatMessage], masker: Masker) -> "Talk":
        position = {message.id: at for at, message in enumerate(messages)}
        dialog = [
            Message(
                message.user,
                masker.mask(message.text).text,
                message.sent_at,
                # A reply to an erased message is taken to answer the opener.
                (min(position.get(message.parent or 0, 0), at - 1),) if at else (),
            )
            for at, message in enumerate(messages)
        ]
        return cls(messages, dialog)

    def position_of(self, chat_id: int) -> int | None:
        return next((at for at, m in enumerate(self.messages) if m.id == chat_id), None)

    def only(self, positions: Sequence[int]) -> Dialog:
        return [replace(self.dialog[at], reply_to=()) for at in positions]


@dataclass(frozen=True)
class Candidate:
    """A report, new or stored, on its way into a draft."""

    talk: Talk
    kind: str
    finding: Finding
    report: Report | None = None
    evidence: Evidence = Evidence()  # noqa: RUF009
    lines: Sequence[Line] = ()
    affected: Sequence[int] = ()

    @property
    def message(self) -> ChatMessage:
        return self.talk.messages[self.finding.position]


def quoted(candidates: Sequence[Candidate], sorter: Sorter) -> list[Candidate]:
    """With their lines and the people affected. Give all of a dialog's reports together."""
    dialogs = [
        _own_talk(one, [other for other in candidates if other.talk is one.talk])
        for one in candidates
    ]
    drafts = draft_reports(dialogs, sorter, [one.finding.position for one in candidates])
    return [
        replace(
            one,
            lines=list(_lines(one, draft)),
            affected=[one.message.id, *(one.talk.messages[at].id for at in draft.affected)],
        )
        for one, draft in zip(candidates, drafts, strict=True)
    ]


def _own_talk(one: Candidate, in_dialog: Sequence[Candidate]) -> Dialog:
    """A message belongs to its author's latest report, or else to anybody's latest.

    A request takes nothing away from a bug, since a wish is often part of telling of one.
    """
    starts = sorted(x.finding.position for x in in_dialog if x.kind == BUG or one.kind == REQUEST)
    dialog = one.talk.dialog

    def is_own(at: int) -> bool:
        earlier = [start for start in starts if start <= at]
        same = [start for start in earlier if dialog[start].author == dialog[at].author]
        return not earlier or (same or earlier)[-1] == one.finding.position

    return [m if is_own(at) else replace(m, text="", system=True) for at, m in enumerate(dialog)]


def _lines(one: Candidate, draft: Draft) -> Iterator[Line]:
    messages, start, reason = one.talk.messages, one.finding.position, one.finding.sentence
    said = [Line(s.part, s.text, message=messages[s.message].id) for s in draft.sentences]
    title, source = draft.title, messages[draft.title_message].id
    if one.kind == REQUEST:
        title, source = request_title(reason) if reason else "", one.message.id
        # What else its author says in a busy dialog is seldom about the wish.
        if one.report is None or one.report.kind == REQUEST:
            asked = map(without_pleasantries, split_sentences(one.talk.dialog[start].text))
            said = [Line("requests", text, message=source) for text in asked if text]
        said = [replace(line, part="requests") for line in said]
    # A maintainer may pick words that pass for small talk.
    said = said or [Line(PARTS_OF[one.kind][0], one.talk.dialog[start].text, None, one.message.id)]
    if title:
        yield Line(TITLE, title, message=source)
    if reason:
        yield Line(REASON, reason[:_MAX_REASON], message=one.message.id)
    for part in PARTS_OF[one.kind]:
        yield from _within_limit([line for line in said if line.part == part])


def _within_limit(lines: Sequence[Line]) -> Iterator[Line]:
    rest = part_of([line.text for line in lines])
    for line in lines:
        if not f"{rest}\n".startswith(f"{line.text}\n"):
            yield replace(line, text=rest)
            return
        yield line
        rest = rest[len(line.text) + 1 :]
