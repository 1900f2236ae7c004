"""BugListener's graph network and focal loss (Shi et al., ICSE 2022), for comparison.

A message's vector comes from the frozen encoder's middle layers, in place of BERT and a TextCNN.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from sklearn.metrics import average_precision_score
from torch import nn

from labeling.dialogs.messages import Dialog
from labeling.encoder.layers import middle_layers
from labeling.models.folds import assign_folds
from labeling.models.linear import fit_logistic
from labeling.text.cleanup import clean

SIZE = 100
EPOCHS = 10


class Graph(NamedTuple):
    vectors: torch.Tensor
    """(messages, features)"""
    edges: torch.Tensor
    """(4, messages, messages): replies both ways, by the roles at their two ends."""


def graphs_of(dialogs: Sequence[Dialog]) -> list[Graph]:
    vectors = torch.tensor(middle_layers([clean(m.text) for dialog in dialogs for m in dialog]))
    vectors = (vectors - vectors.mean(0)) / vectors.std(0)
    graphs = []
    for dialog, own in zip(dialogs, vectors.split([len(d) for d in dialogs]), strict=True):
        role = [int(message.author != dialog[0].author) for message in dialog]
        edges = torch.zeros(4, len(dialog), len(dialog))
        for later, message in enumerate(dialog):
            for earlier in message.reply_to:
                edges[2 * role[later] + role[earlier], later, earlier] = 1
                edges[2 * role[earlier] + role[later], earlier, later] = 1
        graphs.append(Graph(own, edges))
    return graphs


class Network(nn.Module):
    def __init__(self, features: int, with_graph: bool) -> None:
        super().__init__()
        self.with_graph = with_graph
        self.read = nn.Sequential(nn.Dropout(0.5), nn.Linear(features, SIZE), nn.ReLU())
        self.likeness = nn.Linear(SIZE, SIZE, bias=False)
        self.structure = nn.Linear(2 * SIZE, SIZE)
        self.roles = nn.Linear(5 * SIZE, SIZE)
        pooled = 2 * SIZE * (1 + with_graph)
        self.decide = nn.Sequential(
            nn.Dropout(0.5), nn.Linear(pooled, SIZE), nn.ReLU(), nn.Linear(SIZE, 2)
        )

    def forward(self, graphs: Sequence[Graph]) -> torch.Tensor:
        x = self.read(torch.cat([graph.vectors for graph in graphs]))
        if self.with_graph:
            typed = [torch.block_diag(*(g.edges[kind] for g in graphs)) for kind in range(4)]
            linked = sum(typed)
            likeness = (self.likeness(x) @ x.T / SIZE**0.5).masked_fill(linked == 0, -1e4)
            h = self.structure(torch.cat([x, likeness.softmax(1) * linked @ x], 1)).relu()
            heard = [edges @ h / edges.sum(1, keepdim=True).clip(min=1) for edges in typed]
            x = torch.cat([x, self.roles(torch.cat([h, *heard], 1)).relu()], 1)
        padded = nn.utils.rnn.pad_sequence(x.split([len(g.vectors) for g in graphs]))
        return self.decide(torch.cat([padded.sum(0), padded.amax(0)], 1))


def fit_and_predict(
    graphs: Sequence[Graph],
    is_bug: np.ndarray,
    seen: np.ndarray,
    unseen: np.ndarray,
    *,
    with_graph: bool,
    focus: float,
) -> np.ndarray:
    """A sixth of the seen dialogs chooses the epoch and sets the probabilities' scale."""
    torch.manual_seed(0)
    is_check = assign_folds(is_bug[seen], 6, seed=0) == 0
    training, check = seen[~is_check], seen[is_check]
    network = Network(graphs[0].vectors.shape[1], with_graph)
    optimizer = torch.optim.AdamW(network.parameters(), 5e-4, weight_decay=0.1)

    @torch.no_grad()
    def scores(rows: np.ndarray) -> np.ndarray:
        parts = np.array_split(rows, len(rows) // 32 + 1)
        return torch.cat([network([graphs[i] for i in part]) for part in parts]).diff().numpy()

    epochs = []
    for _ in range(EPOCHS):
        network.train()
        for batch in torch.randperm(len(training)).split(32):
            rows = training[batch.numpy()]
            right = torch.tensor(is_bug[rows]).long()
            surprise = nn.functional.cross_entropy(
                network([graphs[i] for i in rows]), right, reduction="none"
            )
            optimizer.zero_grad()
            ((1 - (-surprise).exp()) ** focus * surprise).mean().backward()
            optimizer.step()
        network.eval()
        epochs.append((scores(check), scores(unseen)))
    checked, found = max(epochs, key=lambda e: average_precision_score(is_bug[check], e[0]))
    return fit_logistic(checked, is_bug[check].astype(int), 2).probabilities(found)[:, 1]
