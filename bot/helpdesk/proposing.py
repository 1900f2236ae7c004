"""Gathering the replies to the same question, and choosing the best as the draft of an answer."""

from collections.abc import Collection, Sequence

import numpy as np
from sklearn.cluster import AgglomerativeClustering

from bot import jobs
from bot.helpdesk import proposal_views, publishing
from bot.slack import later
from bot.slack.kit import Block, count
from bot.workspace import Workspace
from labeling.errors import InputError
from labeling.text.vectors import most_similar, unit_length
from storage.db import answers, people_replies, suggestions
from storage.db.people_replies import PersonsReply

_MOST_REPLIES = 3_000
# Cosine similarities. A maintainer reads every question and answer that they bring together.
_SAME_QUESTION = 0.75
_SAME_ANSWER = 0.7


def propose(workspace: Workspace, _: jobs.Propose) -> str:
    db, encode = workspace.db, workspace.encoder.encode
    if not (replies := people_replies.unsettled(db, _MOST_REPLIES)):
        return "No reply from a person waits."
    questions, said = encode([r.question for r in replies]), encode([r.text for r in replies])
    groups = _same_questions(questions)
    best = [
        rows[_best([replies[row] for row in rows], said[rows], workspace.config.team)]
        for rows in groups
    ]
    centres = unit_length(np.stack([questions[rows].mean(axis=0) for rows in groups]))
    alike = _alike_questions(workspace, centres)
    like_intents = _like_intents(workspace, said[best])
    with db.transaction():
        for rows, row, text_ids, intent in zip(groups, best, alike, like_intents, strict=True):
            others = [replies[other].id for other in rows if other != row]
            people_replies.group(db, replies[row].id, others, text_ids, intent)
    return f"Proposed {count(len(groups), 'entry', 'entries')} for the FAQ."


def propose_one(workspace: Workspace, job: jobs.Adopt) -> str:
    def form() -> Block:
        db = workspace.db
        propose(workspace, jobs.Propose())
        if (found := publishing.proposal(workspace, job.reply_id)) is None:
            raise InputError(proposal_views.GONE)
        return proposal_views.proposal_form(found, answers.titles(db), answers.by_intent(db))

    later.fill(workspace.db, job.view_id, form)
    return "Proposed an entry for the FAQ."


def _same_questions(vectors: np.ndarray) -> list[np.ndarray]:
    if len(vectors) == 1:
        return [np.arange(1)]
    clustering = AgglomerativeClustering(
        None, metric="precomputed", linkage="average", distance_threshold=1 - _SAME_QUESTION
    )
    labels = clustering.fit_predict(np.clip(1 - vectors @ vectors.T, 0, None))
    return [np.flatnonzero(labels == label) for label in np.unique(labels)]


def _best(replies: Sequence[PersonsReply], vectors: np.ndarray, team: Collection[str]) -> int:
    """The team's, then one that was thanked for, then the full one that the others agree with."""
    agreement = vectors @ vectors.mean(axis=0)
    merits = [
        (reply.user in team, reply.is_thanked, agreement[row] + min(len(reply.text), 200) / 400)
        for row, reply in enumerate(replies)
    ]
    return merits.index(max(merits))


def _alike_questions(workspace: Workspace, centres: np.ndarray) -> list[list[int]]:
    """The open texts near each centre, most of which nobody replied to."""
    found: list[list[int]] = [[] for _ in centres]
    if pool := suggestions.pool(workspace.db, workspace.config.labeler.pool):
        vectors = workspace.encoder.encode([text.text for text in pool])
        for text, nearest, similarity in zip(pool, *most_similar(vectors, centres), strict=True):
            if similarity >= _SAME_QUESTION:
                found[nearest].append(text.text_id)
    return found


def _like_intents(workspace: Workspace, said: np.ndarray) -> list[str | None]:
    if not (known := answers.by_intent(workspace.db)):
        return [None] * len(said)
    nearest, similarities = most_similar(said, workspace.encoder.encode(list(known.values())))
    names = list(known)
    return [
        names[n] if s >= _SAME_ANSWER else None for n, s in zip(nearest, similarities, strict=True)
    ]
