"""Reply links for a channel, each chosen from the messages before it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from labeling.dialogs import WEIGHTS
from labeling.dialogs.messages import Message
from labeling.dialogs.untangle.features import CANDIDATES, WORD_BUCKETS, Stretch, describe
from labeling.models import saved
from labeling.models.linear import softmax
from labeling.progress import track

CONTEXT = 2 * CANDIDATES
"""How many earlier channel messages to pass along with new ones."""

SHIPPED = WEIGHTS / "replies.safetensors"

_ALSO_LIKELY = 0.32
_STEP = 500
_KIND, _VERSION = "reply model", 1

Network = Mapping[str, np.ndarray]
_WORD_SIZE = 32
_HIDDEN = 128
_NEVER = -1e4


@dataclass(frozen=True)
class Untangler:
    rarity: np.ndarray
    networks: Sequence[Network]

    def parents(self, messages: Sequence[Message]) -> list[int]:
        """For each message, the position it replies to; its own for an opener.

        A message with a known link keeps it, and is no candidate for others: a reply inside a
        thread is not seen in the channel.
        """
        return [likely[0] for likely in self._likely_parents(messages)]

    def links(self, messages: Sequence[Message]) -> list[tuple[int, int]]:
        """(earlier, later). A message may answer two of its conversation's messages at once."""
        likely = self._likely_parents(messages)
        return [(parent, at) for at, own in enumerate(likely) for parent in sorted(own)]

    def _likely_parents(self, messages: Sequence[Message]) -> list[list[int]]:
        """The likeliest first."""
        likely = {at: sorted(set(m.reply_to))[::-1] for at, m in enumerate(messages) if m.reply_to}
        channel = [at for at in range(len(messages)) if at not in likely]
        for begin in track(range(0, len(channel), _STEP), "Untangling"):
            context = min(begin, CONTEXT)
            positions = channel[begin - context : begin + _STEP]
            stretch = describe([messages[at] for at in positions], self.rarity)
            chosen = _choose(stretch, self._chances(stretch))
            for position, rows in zip(positions[context:], chosen[context:], strict=True):
                likely[position] = [positions[row] for row in rows]
        return [likely[at] for at in range(len(messages))]

    def _chances(self, stretch: Stretch) -> np.ndarray:
        batch = Batch(stretch.own, stretch.words, stretch.earlier, stretch.exists, stretch.pairs)
        return np.mean([softmax(scores(np, network, batch)) for network in self.networks], axis=0)

    def save(self, path: Path) -> None:
        arrays = {"rarity": self.rarity} | {
            f"{number}.{name}": array
            for number, network in enumerate(self.networks)
            for name, array in network.items()
        }
        halved = {name: array.astype(np.float16) for name, array in arrays.items()}
        saved.save(path, _KIND, _VERSION, {}, halved)

    @classmethod
    def load(cls, path: Path = SHIPPED) -> "Untangler":
        _, arrays = saved.load(path, _KIND, _VERSION)
        rarity = arrays.pop("rarity").astype(np.float32)
        networks: dict[str, dict[str, np.ndarray]] = {}
        for key, array in sorted(arrays.items()):
            number, name = key.split(".")
            networks.setdefault(number, {})[name] = array.astype(np.float32)
        return cls(rarity, list(networks.values()))


def _choose(stretch: Stretch, chances: np.ndarray) -> list[list[int]]:
    """The likeliest conversation first, and then the likeliest parents within it.

    Three candidates of one conversation with 0.2 each outweigh a lone one with 0.4.
    """
    opener = np.arange(len(chances))
    chosen = []
    for at, (candidates, row) in enumerate(zip(stretch.earlier, chances, strict=True)):
        talks = opener[candidates]
        opener[at] = np.bincount(talks, row).argmax()
        within = row * (talks == opener[at])
        best, runner_up = np.argsort(-within)[:2]
        kept = [best, runner_up] if within[runner_up] > _ALSO_LIKELY else [best]
        chosen.append(candidates[kept].tolist())
    return chosen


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
