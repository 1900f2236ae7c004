"""Fitting the reply networks. This is the only part that needs PyTorch."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from labeling.dialogs.messages import conversations
from labeling.dialogs.untangle.features import (
    CANDIDATES,
    RARITY_BUCKETS,
    Stretch,
    describe,
    words_of,
)
from labeling.dialogs.untangle.model import (
    CONTEXT,
    Batch,
    Network,
    Untangler,
    scores,
    shapes,
)
from labeling.dialogs.untangle.quiet import LinkedLog, slow_down
from labeling.progress import track
from labeling.text.hashing import count, rarity_of

MEMBERS = ((4, 0.15), (3, 0.4), (3, 0.6))
"""Each network's epochs, and the share of words hidden from it. Unlike networks vote better."""

_RUN = 32
_RUNS_IN_BATCH = 8


def fit_untangler(
    logs: Sequence[LinkedLog], members: Sequence[tuple[int, float]] = MEMBERS, seed: int = 0
) -> Untangler:
    rng = np.random.default_rng(seed)
    spoken = (words_of(message) for log in logs for message in log.messages if not message.system)
    rarity = rarity_of(count(spoken, RARITY_BUCKETS), smoothing=10)
    logs = [*logs, *(slow_down(log, rng) for log in logs)]
    prepared = [_prepare(log, rarity) for log in track(logs, "Reading logs") if log.links]
    networks = [_fit(prepared, *member, seed + number) for number, member in enumerate(members)]
    return Untangler(rarity, networks)


def _prepare(log: LinkedLog, rarity: np.ndarray) -> tuple[Stretch, np.ndarray, np.ndarray]:
    """The annotated stretch, with bands for the right links and for the right conversation."""
    start = max(0, min(later for _, later in log.links) - CONTEXT)
    stretch = describe(log.messages[start:], rarity)
    linked = np.zeros(stretch.exists.shape, dtype=bool)
    for earlier, later in log.links:
        if later - earlier < CANDIDATES:
            linked[later - start, later - earlier] = True
    talk = np.zeros(len(log.messages), dtype=np.int64)
    for number, positions in enumerate(conversations(len(log.messages), log.links)):
        talk[positions] = number
    same_talk = talk[start:, None] == talk[start:][stretch.earlier]
    same_talk[:, 0] = False
    return stretch, linked, linked | same_talk


def _fit(
    prepared: Sequence[tuple[Stretch, np.ndarray, np.ndarray]],
    epochs: int,
    hidden_words: float,
    seed: int,
) -> Network:
    def joined(arrays: Sequence[np.ndarray]) -> Any:
        return torch.from_numpy(np.concatenate(arrays))

    stretches, linked_bands, talk_bands = zip(*prepared, strict=True)
    offsets = np.cumsum([0, *(len(stretch.own) for stretch in stretches)])
    earlier = joined([s.earlier + offset for s, offset in zip(stretches, offsets, strict=False)])
    own, words = joined([s.own for s in stretches]), joined([s.words for s in stretches])
    exists, pairs = joined([s.exists for s in stretches]), joined([s.pairs for s in stretches])
    linked, same_talk = joined(linked_bands), joined(talk_bands)
    # Neighbours share most candidates, so runs of them are cheaper than rows from all over.
    runs = linked.any(1).nonzero()[:, 0].split(_RUN)

    with torch.random.fork_rng():
        torch.manual_seed(seed)
        weights = _initial(shapes(own.shape[1], pairs.shape[2]))
        batches = [
            batch
            for _ in range(epochs)
            for batch in torch.randperm(len(runs)).split(_RUNS_IN_BATCH)
        ]
        optimizer = torch.optim.AdamW(weights.values(), weight_decay=0.1)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 4e-3, len(batches), pct_start=0.1)
        for chosen in track(batches, "Training"):
            rows = torch.cat([runs[run] for run in chosen])
            used, local = earlier[rows].unique(return_inverse=True)
            kept = words[used] * (torch.rand(words[used].shape) > hidden_words)
            batch = Batch(own[used], kept, local, exists[rows], pairs[rows])
            chances = scores(torch, weights, batch, _dropout).log_softmax(1)
            loss = _surprise(chances, linked[rows]) + _surprise(chances, same_talk[rows]) / 2
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            schedule.step()
    return {name: tensor.detach().numpy() for name, tensor in weights.items()}


def _initial(sizes: dict[str, tuple[int, ...]]) -> dict[str, Any]:
    return {
        name: (torch.randn(shape) * (len(shape) > 1) / shape[0] ** 0.5).requires_grad_()
        for name, shape in sizes.items()
    }


def _dropout(values: Any) -> Any:
    return torch.nn.functional.dropout(values, 0.3)


def _surprise(log_chances: Any, right: Any) -> Any:
    return -log_chances.masked_fill(~right, -1e4).logsumexp(1).mean()
