"""Reply links for a channel, each chosen from the messages before it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from labeling import saved
from labeling.dialogs import WEIGHTS
from labeling.dialogs.messages import Message
from labeling.dialogs.untangle.features import CANDIDATES, Stretch, describe
from labeling.dialogs.untangle.network import Batch, scores
from labeling.dialogs.untangle.structure import describe_structure
from labeling.linear import softmax
from labeling.progress import track

CONTEXT = 2 * CANDIDATES
"""How many earlier channel messages to pass along with new ones."""

_STEP = 500
_KIND, _VERSION = "reply model", 1

Network = Mapping[str, np.ndarray]


@dataclass(frozen=True)
class Untangler:
    rarity: np.ndarray
    first: Network
    """Guesses each link on its own."""
    second: Sequence[Network]
    """Decide, knowing the conversations that the guesses for earlier messages make."""

    def parents(self, messages: Sequence[Message], start: int = 0) -> list[int]:
        """For each message from `start` on, the position it replies to; its own for an opener.

        A message with a known link keeps it, and is no candidate for others: a reply inside a
        thread is not seen in the channel.
        """
        parents = {at: max(m.reply_to) for at, m in enumerate(messages) if m.reply_to}
        channel = [at for at in range(len(messages)) if at not in parents]
        first_new = sum(at < start for at in channel)
        for begin in track(range(first_new, len(channel), _STEP), "Untangling"):
            context = min(begin, CONTEXT)
            positions = channel[begin - context : begin + _STEP]
            links = self._links(describe([messages[at] for at in positions], self.rarity))
            for row in range(context, len(positions)):
                parents[positions[row]] = positions[row - links[row].argmax()]
        return [parents[at] for at in range(start, len(messages))]

    def _links(self, stretch: Stretch) -> np.ndarray:
        if not self.second:
            return link_chances(self.first, stretch, stretch.pairs)
        pairs = with_structure(self.first, stretch)
        return np.mean([link_chances(network, stretch, pairs) for network in self.second], axis=0)

    def save(self, path: Path) -> None:
        arrays = {"rarity": self.rarity} | {
            f"{number}.{name}": array
            for number, network in enumerate([self.first, *self.second])
            for name, array in network.items()
        }
        halved = {name: array.astype(np.float16) for name, array in arrays.items()}
        saved.save(path, _KIND, _VERSION, {}, halved)

    @classmethod
    def load(cls, path: Path = WEIGHTS / "replies.safetensors") -> "Untangler":
        _, arrays = saved.load(path, _KIND, _VERSION)
        rarity = arrays.pop("rarity").astype(np.float32)
        networks: dict[str, dict[str, np.ndarray]] = {}
        for key, array in sorted(arrays.items()):
            number, name = key.split(".")
            networks.setdefault(number, {})[name] = array.astype(np.float32)
        first, *second = networks.values()
        return cls(rarity, first, second)


def link_chances(network: Network, stretch: Stretch, pairs: np.ndarray) -> np.ndarray:
    batch = Batch(stretch.own, stretch.words, stretch.earlier, stretch.exists, pairs)
    return softmax(scores(np, network, batch))


def with_structure(first: Network, stretch: Stretch) -> np.ndarray:
    """The pair features that the second networks read."""
    structure = describe_structure(stretch, link_chances(first, stretch, stretch.pairs))
    return np.concatenate([stretch.pairs, structure], axis=-1)
