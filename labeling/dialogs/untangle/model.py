"""Reply links for a channel, each chosen from the messages before it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from labeling import saved
from labeling.dialogs import WEIGHTS
from labeling.dialogs.messages import Message, conversations
from labeling.dialogs.untangle.features import CANDIDATES, Stretch, describe
from labeling.dialogs.untangle.network import Batch, scores
from labeling.dialogs.untangle.structure import describe_structure
from labeling.linear import softmax
from labeling.progress import track

CONTEXT = 2 * CANDIDATES
"""How many earlier channel messages to pass along with new ones."""

SHIPPED = WEIGHTS / "replies.safetensors"

_ALSO_LIKELY = 0.32
_STEP = 500
_KIND, _VERSION = "reply model", 1

Network = Mapping[str, np.ndarray]


@dataclass(frozen=True)
class Untangler:
    rarity: np.ndarray
    first: Network
    """Guesses each link on its own."""
    second: Network | None
    """Guesses again, knowing the conversations that the first made of the earlier messages."""

    def parents(self, messages: Sequence[Message], start: int = 0) -> list[int]:
        """For each message from `start` on, the position it replies to; its own for an opener.

        A message with a known link keeps it, and is no candidate for others: a reply inside a
        thread is not seen in the channel.
        """
        return [likely[0] for likely in self._likely_parents(messages, start)]

    def links(self, messages: Sequence[Message]) -> list[tuple[int, int]]:
        """(earlier, later). A message may answer two of its conversation's messages at once."""
        likely = self._likely_parents(messages, 0)
        groups = conversations(len(messages), ((own[0], at) for at, own in enumerate(likely)))
        opener = {at: group[0] for group in groups for at in group}
        return [
            (parent, at)
            for at, own in enumerate(likely)
            for parent in sorted(own)
            if parent == own[0]
            or parent in messages[at].reply_to
            or (parent != at and opener[parent] == opener[at])
        ]

    def _likely_parents(self, messages: Sequence[Message], start: int) -> list[list[int]]:
        """The likeliest first."""
        likely = {at: sorted(set(m.reply_to))[::-1] for at, m in enumerate(messages) if m.reply_to}
        channel = [at for at in range(len(messages)) if at not in likely]
        first_new = sum(at < start for at in channel)
        for begin in track(range(first_new, len(channel), _STEP), "Untangling"):
            context = min(begin, CONTEXT)
            positions = channel[begin - context : begin + _STEP]
            chances = self._chances(describe([messages[at] for at in positions], self.rarity))
            for row in range(context, len(positions)):
                best, runner_up = np.argsort(-chances[row])[:2]
                kept = [best, runner_up] if chances[row, runner_up] > _ALSO_LIKELY else [best]
                likely[positions[row]] = [positions[row - distance] for distance in kept]
        return [likely[at] for at in range(start, len(messages))]

    def _chances(self, stretch: Stretch) -> np.ndarray:
        guess = link_chances(self.first, stretch, stretch.pairs)
        if self.second is None:
            return guess
        return (guess + link_chances(self.second, stretch, with_structure(stretch, guess))) / 2

    def save(self, path: Path) -> None:
        arrays = {"rarity": self.rarity} | {
            f"{number}.{name}": array
            for number, network in enumerate([self.first, self.second or {}])
            for name, array in network.items()
        }
        halved = {name: array.astype(np.float16) for name, array in arrays.items()}
        saved.save(path, _KIND, _VERSION, {}, halved)

    @classmethod
    def load(cls, path: Path = SHIPPED) -> "Untangler":
        _, arrays = saved.load(path, _KIND, _VERSION)
        full = {name: array.astype(np.float32) for name, array in arrays.items()}
        first, second = (
            {name[2:]: array for name, array in full.items() if name.startswith(prefix)}
            for prefix in ("0.", "1.")
        )
        return cls(full["rarity"], first, second or None)


def link_chances(network: Network, stretch: Stretch, pairs: np.ndarray) -> np.ndarray:
    batch = Batch(stretch.own, stretch.words, stretch.earlier, stretch.exists, pairs)
    return softmax(scores(np, network, batch))


def with_structure(stretch: Stretch, guess: np.ndarray) -> np.ndarray:
    """The pair features that the second network reads."""
    return np.concatenate([stretch.pairs, describe_structure(stretch, guess)], axis=-1)
