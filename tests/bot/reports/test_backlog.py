"""More messages than are untangled at once."""

from collections import Counter

from bot.reports import drafting, untangling
from storage.db import chat
from tests.bot.reports.steps import BUG, OTHER_BUG, REQUESTS, open_drafts


def test_a_backlog_is_drafted_whole_and_each_sentence_is_encoded_once(bot, encoder, monkeypatch):
    for module in drafting, untangling:
        monkeypatch.setattr(module, "BATCH", 3)
    monkeypatch.setattr(drafting, "CONTEXT", 1)
    monkeypatch.setattr(drafting, "_TEXTS_KEPT", 18)
    tokenised, tokenise = Counter(), encoder._tokenise
    monkeypatch.setattr(encoder, "_tokenise", lambda t: tokenised.update(t) or tokenise(t))
    talk = [
        (1, "UA", BUG),
        (2, "UB", "me too"),
        (90_000, "UC", OTHER_BUG),
        (90_010, "UD", "same here"),
        (200_000, "UE", REQUESTS[0]),
    ]
    for second, user, text in talk:
        chat.keep(bot.db, "C1", f"{1_700_000_000 + second}.0", None, user, text, 0)
    outcome = drafting.draft_quiet_dialogs(bot.workspace, None)
    assert "Sorted 5 new messages" in outcome and "Read 3 finished" in outcome
    found = sorted((draft.id, draft.kind, draft.people) for draft in open_drafts(bot))
    assert found == [(1, "bug", 2), (2, "bug", 2), (3, "request", 1)]
    assert set(tokenised.values()) == {1}
