"""Fitting the shipped sentence sorter."""

from collections.abc import Sequence

import numpy as np

from benchmarks.labelled_talk import Talk
from labeling.dialogs.messages import Dialog
from labeling.dialogs.parts import ROLES, Sorter, context_features, features, vectors_of
from labeling.dialogs.statements import Statement, statements_of
from labeling.models.folds import assign_folds, out_of_fold
from labeling.models.linear import Linear, fit_logistic
from labeling.text.cleanup import clean

# In BugListener "expected" is mostly the reporter's goal and "steps" their setup, so each of its
# labels only narrows the choice, which a model of the conversations then makes.
_MAY_BE = {
    "observed": ("observed",),
    "expected": ("expected", "steps", "description"),
    "steps": ("steps", "environment", "description"),
    "description": ("description", "me too", "aside"),
}
_PENALTY = 0.7
_PUBLIC_PENALTY = 3
_WEIGHT_OF_HELPERS = 0.1


def fit_sorter(
    talks: Sequence[Talk], public: Sequence[tuple[str, str]], helped: Sequence[Dialog]
) -> Sorter:
    """`public` has BugListener's sentences with their parts.

    `helped` has real dialogs that report no bug, so that what others say there is an aside.
    """
    labelled = [talk.statements() for talk in talks]
    said = [[each for each, _ in talk] for talk in labelled]
    roles = np.array([ROLES.index(role) for talk in labelled for _, role in talk])
    texts = [each.cleaned for talk in said for each in talk] + [clean(text) for text, _ in public]
    vectors = vectors_of(texts)
    centre = vectors.mean(axis=0)
    rows = features(texts, vectors - centre)
    dense = rows.toarray()
    products = dense @ dense.T
    own, others = np.arange(len(roles)), np.arange(len(roles), len(texts))
    targets = np.zeros((len(texts), len(ROLES)), dtype="f4")
    targets[own, roles] = 1
    penalties = np.where(np.arange(len(texts)) < len(own), _PENALTY, _PUBLIC_PENALTY).astype("f4")

    def ridge(seen: np.ndarray) -> Linear:
        """Solved over the rows, as there are fewer of them than features."""
        mean = targets[own].mean(axis=0)
        system = products[np.ix_(seen, seen)] + np.diag(penalties[seen])
        return Linear(rows[seen].T @ np.linalg.solve(system, targets[seen] - mean), mean)

    if public:
        allowed = np.array([[role in _MAY_BE[part] for role in ROLES] for _, part in public])
        targets[others, np.where(allowed, ridge(own).scores(rows[others]), -np.inf).argmax(1)] = 1
    talk_of = [number for number, talk in enumerate(said) for _ in talk]
    scores = out_of_fold(
        assign_folds(roles, 5, 0, talk_of),
        lambda seen, unseen: ridge(np.r_[seen, others]).scores(rows[unseen]),
    )
    # A draft is often made before anyone has replied.
    is_first = np.array([_opens(each, talk) for talk in said for each in talk])
    firsts = [[each for each in talk if _opens(each, talk)] for talk in said]
    wording = ridge(np.r_[own, others])
    written = np.vstack(
        [context_features(said, scores), context_features(firsts, scores[is_first])]
    )
    helpers = _helpers_rows([statements_of(dialog, 0) for dialog in helped], centre, wording)
    context = fit_logistic(
        np.vstack([written, helpers]),
        np.r_[roles, roles[is_first], [ROLES.index("aside")] * len(helpers)],
        len(ROLES),
        c=1,
        sample_weight=np.repeat([1, _WEIGHT_OF_HELPERS], [len(written), len(helpers)]),
    )
    return Sorter(centre, wording, context)


def _helpers_rows(
    talks: Sequence[Sequence[Statement]], centre: np.ndarray, wording: Linear
) -> np.ndarray:
    texts = [each.cleaned for talk in talks for each in talk]
    scores = wording.scores(features(texts, vectors_of(texts) - centre))
    by_other = np.array([not each.by_reporter for talk in talks for each in talk])
    return context_features(talks, scores)[by_other & (scores.argmax(1) != ROLES.index("me too"))]


def _opens(said: Statement, talk: Sequence[Statement]) -> bool:
    return said.since_start == 0 and len(talk) > 1
