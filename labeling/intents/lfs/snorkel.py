"""Snorkel LFs from a Python file, our LFs as Snorkel's, and Snorkel's label model.

Importing Snorkel loads torch, so each function does that only when called.
"""

import runpy
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from traceback import extract_tb
from types import SimpleNamespace
from typing import Any

import numpy as np
from scipy import sparse

from labeling.errors import InputError
from labeling.extras import require
from labeling.models.linear import Linear
from labeling.text.queries import Queries
from labeling.votes import ABSTAIN, to_labels

_LABEL_MODEL_GB = 1.5


def as_snorkel(
    names: Sequence[str], votes_on: Callable[[Sequence[str]], sparse.csr_array]
) -> list[Any]:
    """A `LabelingFunction` for each column of the votes. It takes a text, or a row with `text`."""
    require("torch", "snorkel_functions()")
    from snorkel.labeling import LabelingFunction

    # Snorkel's appliers put each text to all LFs in turn.
    @lru_cache(maxsize=1)
    def labels_of(text: str) -> np.ndarray:
        return to_labels(votes_on([text]))[0]

    def vote(row: Any, column: int) -> int:
        return int(labels_of(row if isinstance(row, str) else row.text)[column])

    return [LabelingFunction(name, vote, {"column": column}) for column, name in enumerate(names)]


@dataclass(frozen=True)
class PythonFunction:
    """A user's Snorkel LF. It returns an intent's name, or its place in the file's `INTENTS`."""

    function: Any
    path: Path
    numbered: Sequence[str]

    lf_type = "PythonLabeller"

    @property
    def name(self) -> str:
        return f"python:{self.function.name}"

    @property
    def description(self) -> str:
        return f"Votes as {self.function.name} in {self.path.name} decides"

    def vote(self, queries: Queries, intents: Sequence[str]) -> np.ndarray:
        position = {intent: number for number, intent in enumerate(intents)}
        labels = [position.get(self._intent(text) or "", ABSTAIN) for text in queries.texts]
        return np.array(labels, dtype=np.int64)

    def _intent(self, text: str) -> str | None:
        try:
            vote = self.function(SimpleNamespace(text=text)) if text.strip() else None
        except Exception as error:
            raise _failure(self.path, error) from None
        if vote is None or isinstance(vote, str):
            return vote
        if isinstance(vote, int | np.integer) and ABSTAIN <= vote < len(self.numbered):
            return None if vote == ABSTAIN else self.numbered[int(vote)]
        raise InputError(
            f"{self.path}: {self.function.name} returned {vote!r}; return an intent's name, "
            "its place in a list INTENTS in that file, or -1 to abstain"
        )


def python_functions(path: Path) -> list[PythonFunction]:
    """Run the file, and take the `LabelingFunction`s at its top level, alone or in lists."""
    require("torch", f"{path}: a file of Snorkel labeling functions")
    from snorkel.labeling import LabelingFunction

    try:
        names = runpy.run_path(str(path))
    except Exception as error:
        raise _failure(path, error) from None
    found = {
        item.name: PythonFunction(item, path, names.get("INTENTS", ()))
        for value in names.values()
        for item in (value if isinstance(value, list | tuple) else [value])
        if isinstance(item, LabelingFunction)
    }
    if not found:
        raise InputError(f"{path}: defines no Snorkel labeling function")
    return list(found.values())


def _failure(path: Path, error: Exception) -> InputError:
    lines = [at.lineno for at in extract_tb(error.__traceback__) if at.filename == str(path)]
    place = f"{path}, line {lines[-1]}" if lines else path
    return InputError(f"{place}: {type(error).__name__}: {error}")


def one_hot(votes: sparse.csr_array, n_intents: int) -> sparse.csr_array:
    """(texts, LFs * intents): the features that the `LabelModel` is linear in."""
    columns = votes.indices.astype(np.int64) * n_intents + votes.data - 1
    shape = (votes.shape[0], votes.shape[1] * n_intents)
    return sparse.csr_array((np.ones(votes.nnz, np.float32), columns, votes.indptr), shape)


def fit_label_model(votes: sparse.csr_array, n_intents: int, seed: int) -> Linear:
    """Snorkel's `LabelModel`, as a linear model on `one_hot` votes."""
    require("torch", 'the combiner "label-model"')
    n_texts, n_functions = votes.shape
    if n_functions < 3 or n_intents < 2:
        raise InputError(
            "Snorkel's LabelModel needs three labeling functions and two intents, and there are "
            f'{n_functions} and {n_intents}; set combiner to "weighted" or "majority"'
        )
    # It holds several dense squares of this side, and dense votes of this width.
    side = n_functions * n_intents
    gigabytes = (40 * side**2 + 16 * side * n_texts) / 1e9
    if gigabytes > _LABEL_MODEL_GB:
        raise InputError(
            f"Snorkel's LabelModel would need about {gigabytes:.1f} GB for {n_functions} labeling "
            f"functions, {n_intents} intents and {n_texts} texts, and the limit is "
            f'{_LABEL_MODEL_GB} GB; set combiner to "weighted" or "majority"'
        )
    from snorkel.labeling.model import LabelModel

    model = LabelModel(cardinality=n_intents, verbose=False)
    model.fit(to_labels(votes), seed=seed, progress_bar=False)
    return Linear(np.log(model.mu.detach().numpy()), np.log(model.p).astype(np.float32))
