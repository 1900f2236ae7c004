"""A proposed entry as a maintainer reads it, and publishing it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from bot.curation import naming
from bot.curation.naming import Member
from bot.helpdesk.sheet import request_learning
from bot.training.masking import as_example, masker_of, stand_ins
from bot.workspace import Workspace
from storage.db import answers, examples, history, people_replies, training_data
from storage.db.people_replies import PersonsReply, Wording
from storage.db.values import key_of

_WORDINGS_SHOWN = 10
# A maintainer often publishes several in a row, and one retraining learns them all.
_LEARN_WITHIN_SECONDS = 120


@dataclass(frozen=True)
class Proposal:
    reply: PersonsReply
    draft: str
    """The reply, masked."""
    stand_ins: list[str]
    asked: int
    questions: list[Member]

    def made_up_in(self, answer: str) -> list[str]:
        """The stand-ins that are left in it. Members would take them for real."""
        return [
            word
            for word in dict.fromkeys(self.stand_ins)
            if _holds(answer, word) and not _holds(self.reply.text, word)
        ]


def _holds(text: str, word: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(word)}(?!\w)", text))


def proposal(workspace: Workspace, reply_id: int) -> Proposal | None:
    if (reply := people_replies.get(workspace.db, reply_id)) is None:
        return None
    draft = masker_of(workspace).mask(reply.text)
    wordings = people_replies.wordings(workspace.db, reply)
    members = (_member(workspace, wording) for wording in wordings[:_WORDINGS_SHOWN])
    return Proposal(
        reply,
        draft.text,
        stand_ins(draft),
        sum(wording.asked for wording in wordings),
        list({key_of(m.text): m for m in members if len(m.text) <= naming.LONGEST_TEXT}.values()),
    )


def publish(
    workspace: Workspace,
    reply_id: int,
    questions: Sequence[Member],
    intent: str,
    answer: str | None,
    maintainer: str,
) -> None:
    """With an `answer`, the intent is new and its name is its title."""
    db = workspace.db
    with db.transaction():
        changed = [m for m in questions if not (m.line and m.line.intent == intent)]
        naming.approve(workspace, changed, intent, maintainer)
        if answer:
            answers.put(db, intent, answer, maintainer)
            answers.set_title(db, intent, intent)
        people_replies.settle(db, reply_id, [member.text_id for member in questions], maintainer)
        request_learning(workspace, _LEARN_WITHIN_SECONDS)


def is_taken(workspace: Workspace, title: str) -> bool:
    names = [*examples.intents(workspace.db), *answers.titles(workspace.db).values()]
    return title.casefold() in map(str.casefold, names)


def _member(workspace: Workspace, wording: Wording) -> Member:
    """Its `line` is the example that it is already, which publishing moves."""
    db, shown = workspace.db, as_example(workspace, wording.text)
    line = training_data.confirmed(db, key_of(shown.text))
    own = history.page(db, history.Scope(subject=wording.key), 0, 1)
    if own and own[0].stands and own[0].action == "approve":
        line = training_data.confirmed(db, own[0].text_key)
    masked = stand_ins(shown)
    return Member(wording.text_id, wording.key, line.text if line else shown.text, masked, line)
