"""Drafting requests for improvements, one draft for all who ask for the same thing."""

from collections.abc import Sequence
from dataclasses import replace

from bot.reports.writing import part_of
from bot.training.masking import masker_of
from bot.workspace import Workspace
from labeling.dialogs.titles import request_title
from labeling.encoder import MemoEncoder
from labeling.encoder.english import english_encoder
from labeling.patterns.grouping import group_requests
from labeling.patterns.requests import Request, RequestDetector
from labeling.text import one_line
from storage.db import chat, drafts
from storage.db.chat import ChatMessage
from storage.db.drafts import DISMISS, FILE, Content, StoredDraft

_REMEMBERED = 1_000


class RequestDrafter:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._encoder = MemoEncoder(english_encoder(workspace.config.encoder))
        known = drafts.latest(workspace.db, "request", _REMEMBERED)
        filed, dismissed = (
            [sentence for draft in known if draft.action == action for sentence in _asked(draft)]
            for action in (FILE, DISMISS)
        )
        self._detector = RequestDetector.shipped(self._encoder).learn(filed, dismissed)

    def draft(self, messages: Sequence[ChatMessage]) -> int:
        """Returns how many drafts are new."""
        db, masker = self._workspace.db, masker_of(self._workspace)
        drafted = drafts.quoted_in_requests(db, [message.id for message in messages])
        fresh = [
            message for message in messages if not message.judged and message.id not in drafted
        ]
        found = self._detector.detect([masker.mask(message.text).text for message in fresh])
        asking = [pair for pair in zip(fresh, found, strict=True) if pair[1].is_request]
        if not asking:
            return 0
        latest = drafts.latest(db, "request", _REMEMBERED)
        known = [draft for draft in latest if not (draft.action or draft.pinned)]
        sentences = [request.sentence for _, request in asking]
        groups = group_requests(sentences, self._encoder, [_asked(draft) for draft in known])
        draft_of = {group: draft.id for group, draft in enumerate(known)}
        similar = self._most_similar(sentences, [d for d in latest if d.action or d.pinned])
        with db.transaction():
            for (message, request), group, like in zip(asking, groups, similar, strict=True):
                if chat.is_unchanged(db, [message]):
                    draft_of[group] = self._add(draft_of.get(group), message, request, like)
        return len(draft_of) - len(known)

    def _most_similar(
        self, sentences: Sequence[str], closed: Sequence[StoredDraft]
    ) -> list[int | None]:
        """Among the drafts that nobody can join any more, so that no wish is filed twice."""
        groups = group_requests(sentences, self._encoder, [_asked(draft) for draft in closed])
        return [closed[group].id if group < len(closed) else None for group in groups]

    def _add(
        self, draft_id: int | None, message: ChatMessage, request: Request, similar: int | None
    ) -> int:
        db, sentence = self._workspace.db, one_line(request.sentence)
        draft = drafts.find(db, draft_id)
        if draft is None or draft.action or draft.pinned:
            title = request_title(sentence) or "Request"
            content = Content(title, {"requests": part_of([sentence])})
            draft_id = drafts.create(db, "request", content, request.confidence, similar=similar)
        else:
            draft_id = draft.id
            parts = {"requests": part_of(list(dict.fromkeys([*_asked(draft), sentence])))}
            confidence = max(draft.confidence, request.confidence)
            drafts.rewrite(db, draft.id, replace(draft.content, parts=parts), confidence)
        drafts.quote(db, draft_id, [message.id])
        return draft_id


def _asked(draft: StoredDraft) -> list[str]:
    return draft.content.parts["requests"].splitlines() or [draft.content.title]
