"""Reading all that a screen of the review shows beside its messages."""

from collections.abc import Sequence

from bot.review.aids import aids_for
from bot.review.views import Blind, Reasons, Sample, screen_view
from bot.slack.client import Identity
from bot.slack.kit import Block
from bot.slack.widgets import Titles
from storage.db import Database, examples, groups, review_queue, spot_checks, training_data
from storage.db.review_batches import ReviewBatch
from storage.db.review_queue import Suggestion


def view_of(
    db: Database, review_batch: ReviewBatch, identity: Identity | None, above: Sequence[Block] = ()
) -> Block:
    """A job has no `identity`, so its screen links to no thread."""
    suggestions = review_queue.suggestions(db, [item.text_id for item in review_batch.items])
    group = groups.current(db) if review_batch.group_id else None
    drawn = [item.text_id for item in review_batch.items if item.is_spot_check]
    return screen_view(
        review_batch,
        {text_id: _reasons(db, each, identity) for text_id, each in suggestions.items()},
        Sample(len(group.sample), group.sample_left, group.unread) if group else None,
        examples.out_of_scope_intent(db),
        above,
        Blind(examples.intents(db), spot_checks.contexts(db, drawn)),
        aids_for(db, review_batch),
        Titles.read(db),
    )


def _reasons(db: Database, suggestion: Suggestion, identity: Identity | None) -> Reasons:
    nearest = suggestion.nearest_key and training_data.confirmed(db, suggestion.nearest_key)
    channel, ts = suggestion.channel, suggestion.ts
    url = identity.link(channel, ts) if identity and channel and ts else None
    return Reasons(suggestion, nearest.text if nearest else None, url)
