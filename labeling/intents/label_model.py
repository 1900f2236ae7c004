"""The label model: it collects the LFs' votes and combines them into probabilities."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from labeling import votes
from labeling.encoder import Encoder
from labeling.intents.fitted import Fitted
from labeling.intents.labels import Assessment
from labeling.intents.lfs.embedding.calibration import probabilities
from labeling.intents.lfs.embedding.contrasts import AGAINST_WEIGHT, PAIR_WEIGHT
from labeling.intents.lfs.embedding.model import EmbeddingScores
from labeling.intents.lfs.embedding.scope import sigmoid
from labeling.intents.lfs.known_texts import apply_trusted_votes, fingerprint
from labeling.intents.lfs.snorkel import one_hot
from labeling.intents.wording.doubts import MOST_CONFIDENCE
from labeling.models.linear import softmax
from labeling.text.queries import Queries
from labeling.text.vectors import shares


@dataclass(frozen=True)
class Votes:
    matrix: sparse.csr_array
    """The columns of the LF set, then those of the embedding LFs and of the contrasts."""
    of_lf_set: sparse.csr_array
    scored: EmbeddingScores | None
    scores: np.ndarray | None = None
    """(texts, intents) the log odds from the embedding LFs and the pairs' words."""
    against: np.ndarray | None = None
    """(texts, intents) flags for the votes against."""


def assess(fitted: Fitted, queries: Queries, encoder: Encoder) -> tuple[Votes, Assessment]:
    texts = fitted.boilerplate.cut(queries.texts)
    cast, found = _vote_and_combine(fitted, queries, texts, encoder)
    if fitted.doubts:
        # What a person said of the very text, or a rule of theirs, is not doubted.
        vouched = fitted.lf_set.evidence(cast.of_lf_set, len(fitted.intents))[1].any(axis=1)
        rows = np.flatnonzero((found.confidence > MOST_CONFIDENCE) & ~vouched)
        doubted = fitted.doubts.of(
            [texts[row] for row in rows.tolist()],
            found.probabilities[rows].argmax(axis=1),
            lambda parts: _vote_and_combine(fitted, Queries(parts), parts, encoder)[1],
        )
        found.in_scope[rows[doubted]] *= MOST_CONFIDENCE / found.confidence[rows[doubted]]
    return cast, found


def _vote_and_combine(
    fitted: Fitted, queries: Queries, cut: Sequence[str], encoder: Encoder
) -> tuple[Votes, Assessment]:
    """Rules read the whole texts, and embedding LFs those `cut` free of boilerplate."""
    vectors, scored = encoder.encode(cut), None
    if embedding_lfs := fitted.embedding_lfs:
        points = embedding_lfs.space.place(queries.reworded(cut), vectors)
        scored = embedding_lfs.calibrated.model.score(points)
    cast = stack_votes(fitted, queries, fitted.lf_set.vote(queries, fitted.intents), scored)
    return cast, combine(fitted, queries, cast, vectors)


def stack_votes(
    fitted: Fitted, queries: Queries, of_lf_set: sparse.csr_array, scored: EmbeddingScores | None
) -> Votes:
    blocks, scores, against = [of_lf_set], None, None
    if fitted.embedding_lfs and scored:
        blocks.append(fitted.embedding_lfs.votes(scored))
        scores = fitted.embedding_lfs.calibrated.scores(scored)
        if fitted.contrasts and fitted.contrasts.reports:
            of_pairs, against = fitted.contrasts.vote(scored.terms, scores)
            scores += PAIR_WEIGHT * votes.tally(of_pairs, len(fitted.intents))
            blocks.append(of_pairs)
    every = sparse.hstack(blocks, format="csr")
    every.data *= np.repeat(_has_text(queries), np.diff(every.indptr))
    every.eliminate_zeros()
    return Votes(every, of_lf_set, scored, scores, against)


def combine(fitted: Fitted, queries: Queries, cast: Votes, vectors: np.ndarray) -> Assessment:
    n_intents = len(fitted.intents)
    in_scope = (np.diff(cast.matrix.indptr) > 0).astype(np.float64)
    if not n_intents:
        return Assessment(np.zeros((len(queries), 0)), in_scope, vectors)
    if fitted.label_model:
        chances = fitted.label_model.probabilities(one_hot(cast.matrix, n_intents))
    elif fitted.recipe.combiner == "majority":
        # One more vote, shared by all intents, keeps a lone vote from looking certain.
        counts = votes.tally(cast.matrix, n_intents) + 1 / n_intents
        chances = shares(counts)
    else:
        chances, in_scope = _weigh(fitted, cast, in_scope)
    if fitted.ruled_out:
        _rule_out(fitted, queries, chances, in_scope)
    return Assessment(chances, in_scope * _has_text(queries), vectors)


def _has_text(queries: Queries) -> np.ndarray:
    return np.array([bool(text.strip()) for text in queries.texts], dtype=bool)


def _weigh(fitted: Fitted, cast: Votes, in_scope: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    scores, trusted = fitted.lf_set.evidence(cast.of_lf_set, len(fitted.intents))
    if fitted.embedding_lfs and (scored := cast.scored):
        scores += cast.scores
        scope = fitted.embedding_lfs.calibrated.scope
        log_odds = scope.log_odds(scored.familiarity, scored.strangeness, scored.lack)
        if cast.against is not None and cast.against.any():
            # What an intent loses goes to the others and to "fits no intent" alike.
            penalties = AGAINST_WEIGHT * cast.against
            log_odds += np.log(
                (softmax(scores.astype(np.float64)) * np.exp(-penalties)).sum(axis=1)
            )
            scores -= penalties
        # A trusted vote says that the text fits, however unfamiliar it looks.
        vouched = trusted.max(axis=1)
        in_scope = sigmoid(np.where(vouched > 0, np.maximum(log_odds, -1) + vouched, log_odds))
    return apply_trusted_votes(probabilities(scores.astype(np.float64)), trusted), in_scope


def _rule_out(fitted: Fitted, queries: Queries, chances: np.ndarray, in_scope: np.ndarray) -> None:
    """Condition, in place, on what a person said that a text is not."""
    for row, text in enumerate(queries.texts):
        wrong = list(fitted.ruled_out.get(fingerprint(text), ()))
        if len(wrong) == len(fitted.intents):
            in_scope[row] = 0
        elif wrong:
            chances[row] += 1e-12
            chances[row, wrong] = 0
            left = chances[row].sum()
            chances[row] /= left
            in_scope[row] *= left / max(1 - in_scope[row] * (1 - left), 1e-12)
