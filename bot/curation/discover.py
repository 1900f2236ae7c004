"""Look for topics that no intent explains."""

from collections.abc import Collection, Sequence

import numpy as np

from bot import jobs
from bot.curation.due import note_discovery
from bot.slack.kit import count
from bot.training.data import read_training
from bot.training.masking import as_example
from bot.workspace import Workspace
from labeling.intents.discovery import Cluster, discover, key_phrases
from storage.db import examples, predictions, topics

_FEWEST_DISMISSED = 3


def discover_topics(workspace: Workspace, _: jobs.Discover) -> str:
    db = workspace.db
    note_discovery(db)
    known = read_training(workspace).data.examples
    most = workspace.config.labeler.pool
    if predictions.has_backlog(db):  # only its first texts have their vectors yet
        most = min(most, jobs.Backlog.FIRST)
    pool = topics.unexplained(db, most)
    clusters = discover(
        [logged.text for logged in pool],
        known,
        workspace.encoder,
        out_of_scope=examples.out_of_scope_intent(db),
    )
    clusters.sort(key=lambda cluster: -sum(pool[row].asked for row in cluster.rows))
    phrases = _masked_phrases(workspace, [logged.text for logged in pool], clusters)
    with db.transaction():
        dismissed, found = topics.dismissed(db), []
        for cluster, named in zip(clusters, phrases, strict=True):
            text_ids = [pool[row].text_id for row in cluster.rows]
            if _was_dismissed(text_ids, dismissed):
                # So it stays dismissed after its first texts have expired.
                topics.dismiss(db, text_ids)
                found.append((", ".join(named), text_ids))
            elif fresh := [text_id for text_id in text_ids if text_id not in dismissed]:
                found.append((", ".join(named), fresh))
        topics.replace(db, found)
    possible = count(len(topics.still_open(db)), "possible new intent")
    return f"Found {possible} among {count(len(pool), 'different message')}."


def _masked_phrases(
    workspace: Workspace, texts: list[str], clusters: Sequence[Cluster]
) -> list[tuple[str, ...]]:
    """A cluster's own phrases could be part of an address or a secret."""
    for row in (row for cluster in clusters for row in cluster.rows):
        texts[row] = as_example(workspace, texts[row]).text
    return key_phrases(texts, [np.array(cluster.rows) for cluster in clusters]) if clusters else []


def _was_dismissed(text_ids: Sequence[int], dismissed: Collection[int]) -> bool:
    """Judged by the texts that it had at the time, so that growing does not bring it back."""
    marked = [text_id for text_id in text_ids if text_id in dismissed]
    # A small cluster may be a splinter of the topic, with only two of its first texts.
    if len(marked) < min(_FEWEST_DISMISSED, len(text_ids) / 3):
        return False
    newest = max(marked)
    return 2 * len(marked) >= sum(text_id <= newest for text_id in text_ids)
