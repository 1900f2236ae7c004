"""Drafting the dialogs that report a bug."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import cached_property

from bot.reports.writing import part_of
from bot.training.masking import masker_of
from bot.workspace import Workspace
from labeling.dialogs.detect import BUG, Detector
from labeling.dialogs.draft import draft_reports, worth_reading
from labeling.dialogs.messages import Dialog, Message
from labeling.dialogs.parts import Sorter
from labeling.dialogs.triage import Issue, Reporter, Triage, has_enough
from labeling.encoder import MemoEncoder
from labeling.encoder.english import english_encoder
from labeling.masking import Masker
from labeling.text import normalize
from storage.db import chat, drafts
from storage.db.chat import ChatMessage
from storage.db.drafts import FILE, Content

_REMEMBERED = 1_000
_SIMILAR = 0.7
# Low, since a draft that is never shown can never correct the second stage.
_SECOND_STAGE_FLOOR = 0.2


class BugDrafter:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        encoder = english_encoder(workspace.config.encoder)
        self._detector, self._sorter = Detector.load(encoder=encoder), Sorter.load(encoder=encoder)
        self._encoder = MemoEncoder(encoder)

    def draft_unasked(self, dialogs: Sequence[Sequence[ChatMessage]]) -> int:
        """Returns how many drafts are new."""
        # Without its opener, somebody else would be taken for the reporter.
        whole = [messages for messages in dialogs if messages[0].id == messages[0].dialog]
        chances = self._detector.probabilities([as_dialog(messages) for messages in whole])
        new = 0
        for messages, chance in zip(whole, chances.tolist(), strict=True):
            is_drafted = drafts.id_for_dialog(self._workspace.db, messages[0].id) is not None
            if chance < BUG and not is_drafted:
                continue
            content, confidence, is_worth_reading = self._draft(messages, chance)
            if is_worth_reading or is_drafted:
                new += self._keep(messages, content, confidence) is not None and not is_drafted
        return new

    def draft_picked(self, messages: Sequence[ChatMessage]) -> int | None:
        """A maintainer asked for it, so it is drafted whatever the detector thinks."""
        drafts.forget_erased(self._workspace.db, messages[0].id)
        [chance] = self._detector.probabilities([as_dialog(messages)]).tolist()
        content, confidence, _ = self._draft(messages, chance)
        return self._keep(messages, content, confidence)

    def _draft(self, messages: Sequence[ChatMessage], chance: float) -> tuple[Content, float, bool]:
        config = self._workspace.config
        [draft] = draft_reports([as_dialog(messages, masker_of(self._workspace))], self._sorter)
        is_maintainer = messages[0].user in config.slack.maintainers
        reporter = Reporter(is_maintainer, *chat.history_of(self._workspace.db, messages[0]))
        content = Content(
            draft.title or "Bug report",
            {name: part_of(sentences) for name, sentences in draft.parts.items()},
            evidence={"detected": chance, **asdict(reporter)},
        )
        if self._second_stage is None:
            return content, chance, worth_reading(chance, draft)
        [opinion] = self._second_stage.judge([_issue(content)])
        is_likely = worth_reading(max(chance, opinion.confidence), draft)
        return (
            replace(content, confused=opinion.confused),
            opinion.confidence,
            is_likely and opinion.confidence >= _SECOND_STAGE_FLOOR,
        )

    @cached_property
    def _second_stage(self) -> Triage | None:
        known = drafts.latest(self._workspace.db, "bug", _REMEMBERED)
        decided = {normalize(d.content.body): d for d in known if d.action}.values()
        is_bug = [draft.action == FILE for draft in decided]
        if not has_enough(is_bug):
            return None
        return Triage.fit(
            [_issue(draft.content) for draft in decided], is_bug, encoder=self._encoder
        )

    def _keep(
        self, messages: Sequence[ChatMessage], content: Content, confidence: float
    ) -> int | None:
        db, opener = self._workspace.db, messages[0]
        similar = self._most_similar(content, opener.id)
        with db.transaction():
            if not chat.is_unchanged(db, messages):
                return None
            draft_id = drafts.id_for_dialog(db, opener.id)
            if draft_id is None:
                draft_id = drafts.create(
                    db, "bug", content, confidence, dialog=opener.id, similar=similar
                )
            elif (known := drafts.find(db, draft_id)) and not (known.action or known.pinned):
                drafts.rewrite(db, draft_id, content, confidence)
            else:
                return draft_id
            drafts.quote(db, draft_id, (m.id for m in messages if m.user == opener.user))
            return draft_id

    def _most_similar(self, content: Content, dialog: int) -> int | None:
        earlier = [
            draft
            for draft in drafts.latest(self._workspace.db, "bug", _REMEMBERED)
            if draft.dialog != dialog and draft.action in (None, FILE)
        ]
        if not earlier:
            return None
        vectors = self._encoder.encode([_gist(content), *(_gist(d.content) for d in earlier)])
        likeness = vectors[1:] @ vectors[0]
        return earlier[likeness.argmax()].id if likeness.max() >= _SIMILAR else None


def _gist(content: Content) -> str:
    return f"{content.title}\n{content.parts['observed']}"[:500]


def _issue(content: Content) -> Issue:
    evidence = dict(content.evidence)
    detected, is_maintainer = evidence.pop("detected"), bool(evidence.pop("is_maintainer"))
    return Issue(content.title, content.body, Reporter(is_maintainer, **evidence), detected)


def as_dialog(messages: Sequence[ChatMessage], masker: Masker | None = None) -> Dialog:
    position = {message.id: at for at, message in enumerate(messages)}
    return [
        Message(
            message.user,
            message.text if masker is None else masker.mask(message.text).text,
            message.sent_at,
            # A reply to an erased message is taken to answer the opener.
            (min(position.get(message.parent or 0, 0), at - 1),) if at else (),
        )
        for at, message in enumerate(messages)
    ]
