"""The reply network, written once for NumPy (to apply it) and PyTorch (to train it)."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from labeling.dialogs.untangle.features import WORD_BUCKETS

_WORD_SIZE = 32
_HIDDEN = 128
_NEVER = -1e4


class Batch(NamedTuple):
    own: Any
    """(messages, features)"""
    words: Any
    """(messages, words)"""
    earlier: Any
    """(rows, candidates): positions among the messages"""
    exists: Any
    """(rows, candidates)"""
    pairs: Any
    """(rows, candidates, features)"""


def shapes(own_features: int, pair_features: int) -> dict[str, tuple[int, ...]]:
    return {
        "words": (WORD_BUCKETS, _WORD_SIZE),
        "own": (own_features, _HIDDEN),
        "text": (3 * _WORD_SIZE, _HIDDEN),
        "pair": (pair_features, _HIDDEN),
        **dict.fromkeys(("as_reply", "as_parent", "mix", "rivals", "last"), (_HIDDEN, _HIDDEN)),
        **dict.fromkeys(("own_bias", "pair_bias", "mix_bias", "last_bias"), (_HIDDEN,)),
        "score": (_HIDDEN, 1),
    }


def scores(
    xp: Any, weights: Mapping[str, Any], batch: Batch, drop: Callable[[Any], Any] = lambda x: x
) -> Any:
    """(rows, candidates). `xp` is the numpy or the torch module, and `drop` is dropout."""
    w = weights

    def relu(values: Any) -> Any:
        return values.clip(min=0)

    present = (batch.words > 0)[:, :, None]
    vectors = w["words"][batch.words] * present
    bag = vectors.sum(1) / (present.sum(1, dtype=vectors.dtype) + 1) ** 0.5
    text = drop(xp.concatenate([vectors[:, 0], vectors[:, 1], bag], 1))
    message = relu(batch.own @ w["own"] + text @ w["text"] + w["own_bias"])

    reply = (message @ w["as_reply"] + w["pair_bias"])[batch.earlier[:, :1]]
    hidden = relu(batch.pairs @ w["pair"] + reply + (message @ w["as_parent"])[batch.earlier])
    hidden = relu(hidden @ w["mix"] + w["mix_bias"]) * batch.exists[:, :, None]
    # Each candidate is judged beside the strongest of its rivals.
    rivals = xp.amax(hidden, 1) @ w["rivals"] + w["last_bias"]
    hidden = hidden + relu(hidden @ w["last"] + rivals[:, None])
    return xp.where(batch.exists, (hidden @ w["score"])[:, :, 0], _NEVER)
