"""Fitting the shipped feedback model and bug detector."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

import numpy as np
from scipy import optimize, sparse, special

from benchmarks.feedback_sources import Source
from labeling.dialogs.detect import Blend, Detector
from labeling.dialogs.evidence import describe, gather
from labeling.dialogs.probe import Block, Probe
from labeling.encoder.layers import LayerEncoder, middle_layers
from labeling.models.linear import Linear, fit_logistic
from labeling.patterns.feedback import SIGNS, FeedbackModel, Sentences
from labeling.progress import track

_C = {"request": 3, "defect": 3, "retraction": 3}
_FOLDS = 3
_MOST_DIALOGS = 1100
_WEIGHTS_IN_BLEND = {"reviews": (0.6, 0.6), "projects": (1.4, 0.7)}
"""Of other dialogs, and of bugs. A live help channel has fewer bugs than BugListener's sample."""


class Fitting:
    """Reads the sources once, so that models can be fitted with some of them left out."""

    def __init__(self, sources: Sequence[Source], encoder: LayerEncoder) -> None:
        self.sources = sources
        self._owners = [source for source in sources for _ in source.examples]
        examples = [example for source in sources for example in source.examples]
        self._targets = np.array([[getattr(e, sign) for sign in SIGNS] for e in examples], float)
        self._said = Sentences([example.text for example in examples])
        layers = middle_layers(self._said.prose, encoder)
        # Halfway to the mean, so that a column that hardly varies is not blown up.
        variance = (layers.var(axis=0) + layers.var(axis=0).mean()) / 2
        scale = 1 / np.sqrt(variance * len(variance))
        self._blank = FeedbackModel(encoder, layers.mean(axis=0), scale, Linear(scale, scale))
        self._dense, self._words = self._blank.features(self._said, layers)

    def feedback(self, left_out: Collection[str] = ()) -> FeedbackModel:
        weights = np.array([s.weight * (s.name not in left_out) for s in self._owners])
        columns = []
        for sign, targets in zip(SIGNS, self._targets.T, strict=True):
            known = (weights > 0) & ~np.isnan(targets)
            rows = known[self._said.owners]
            owners = np.unique(self._said.owners[rows], return_inverse=True)[1]
            features = self._dense[rows], self._words[rows]
            columns.append(_fit_any(*features, owners, targets[known], weights[known] * _C[sign]))
        fitted = np.column_stack(columns)
        return replace(self._blank, linear=Linear(fitted[:-1], fitted[-1]))

    def detector(self, left_out: Collection[str] = ()) -> Detector:
        """The blend is fitted on what the other models say of sources that they have not seen."""
        sources = [s for s in self.sources if s.dialogs and s.name not in left_out]
        # More reviews than this would drown the conversations.
        sources = [replace(s, dialogs=s.dialogs[:_MOST_DIALOGS]) for s in sources]
        blocks: dict[str, dict[str, Block]] = {}
        folds = [sources[start::_FOLDS] for start in range(_FOLDS)]
        for fold in track(folds, "Fitting"):
            feedback = self.feedback([*left_out, *(source.name for source in fold)])
            for source in fold:
                blocks[source.name] = describe(gather([d.dialog for d in source.dialogs], feedback))
        inputs, labels, weights = [], [], []
        for fold in folds:
            probes = _probes([source for source in sources if source not in fold], blocks)
            for source in fold:
                inputs.append(Blend.inputs(blocks[source.name], *probes))
                labels += [each.is_bug for each in source.dialogs]
                own = _WEIGHTS_IN_BLEND.get(source.kind, (1, 1))
                weights += [own[each.is_bug] for each in source.dialogs]
        linear = fit_logistic(
            np.vstack(inputs), np.array(labels), 2, c=1, sample_weight=np.array(weights)
        )
        talk, technical, everyday = _probes(sources, blocks)
        return Detector(self.feedback(left_out), talk, Blend(technical, everyday, linear))


def _probes(sources: Sequence[Source], blocks: dict[str, dict[str, Block]]) -> list[Probe]:
    """The developers' probe, the one that knows their talk, and the everyday one."""

    def fit(some: Sequence[Source], names: Iterable[str], labels: Sequence[bool]) -> Probe:
        own = [[blocks[source.name][name] for source in some] for name in names]
        joined = [(np.vstack([values for values, _ in each]), each[0][1]) for each in own]
        return Probe.fit(joined, np.array(labels, int), 2, seed=0)

    def of_bugs(some: Sequence[Source]) -> Probe:
        return fit(some, blocks[some[0].name], [d.is_bug for s in some for d in s.dialogs])

    return [
        of_bugs([source for source in sources if source.kind == "projects"]),
        fit(sources, Blend.SPEECH, [s.kind == "projects" for s in sources for _ in s.dialogs]),
        of_bugs([source for source in sources if source.kind != "projects"]),
    ]


def _fit_any(
    dense: np.ndarray,
    words: sparse.csr_array,
    owners: np.ndarray,
    targets: np.ndarray,
    weights: np.ndarray,
) -> np.ndarray:
    """Logistic regression on sentences, from labels of whole texts. The bias comes last."""
    starts, width = np.flatnonzero(np.diff(owners, prepend=-1)), dense.shape[1]

    def loss_and_slope(fitted: np.ndarray) -> tuple[float, np.ndarray]:
        own = fitted[:-1].astype(np.float32)
        scores = dense @ own[:width] + words @ own[width:] + fitted[-1]
        pooled = np.logaddexp.reduceat(scores, starts)
        loss = (
            weights @ (np.logaddexp(0, pooled) - targets * pooled) + fitted[:-1] @ fitted[:-1] / 2
        )
        errors = (weights * (special.expit(pooled) - targets))[owners]
        errors = (errors * np.exp(scores - pooled[owners])).astype(np.float32)
        return loss, np.append(np.concatenate([errors @ dense, errors @ words]) + own, errors.sum())

    start = np.zeros(width + words.shape[1] + 1)
    found = optimize.minimize(
        loss_and_slope, start, jac=True, method="L-BFGS-B", options={"maxiter": 60}
    )
    return found.x.astype(np.float32)
