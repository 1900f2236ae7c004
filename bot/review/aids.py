"""What helps with a message that is hard to label: its context, and second opinions."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.slack import kit
from bot.slack.kit import Block
from bot.slack.widgets import quoted, short
from storage.db import Database, conversations, second_opinions
from storage.db.decisions import NO_INTENT
from storage.db.review_batches import ReviewBatch
from storage.db.second_opinions import Opinion

_OPINIONS_SHOWN = 3


@dataclass(frozen=True)
class Aids:
    with_context: Sequence[int] = ()
    opinions: Sequence[Opinion] = ()

    def buttons(self, text_id: int) -> list[Block]:
        return [kit.button("Context", "review_context", text_id)] * (text_id in self.with_context)

    def notes(self, text_id: int) -> list[Block]:
        """Elements for `kit.note`."""
        about = [opinion for opinion in self.opinions if opinion.text_id == text_id]
        return [kit.mrkdwn(said(opinion, 300)) for opinion in about[-_OPINIONS_SHOWN:]]


def aids_for(db: Database, review_batch: ReviewBatch) -> Aids:
    text_ids = [item.text_id for item in review_batch.items]
    with_context = [text_id for text_id in text_ids if conversations.latest_in_one(db, text_id)]
    return Aids(with_context, second_opinions.about(db, text_ids))


def said(opinion: Opinion, longest_comment: int) -> str:
    """In mrkdwn, which alone can name a person."""
    if opinion.answered_at is None:
        return f"<@{opinion.adviser}> was asked, and has not answered yet."
    label = "fits no intent" if opinion.action == NO_INTENT else short(opinion.intent or "")
    comment = opinion.comment and quoted(opinion.comment, longest_comment)
    return f"<@{opinion.adviser}> says: " + kit.escape(" · ".join(filter(None, [label, comment])))
