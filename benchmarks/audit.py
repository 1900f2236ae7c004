"""Whether examples that were moved to another intent are found."""

from collections.abc import Sequence
from pathlib import Path

import click
import numpy as np
from sklearn.metrics import average_precision_score

from benchmarks import competitor
from benchmarks.command_line import data_argument
from benchmarks.labeler_tasks import rows
from labeling.encoder import Encoder, MemoEncoder, load_encoder
from labeling.examples import Example
from labeling.intents.audit import SUSPECT, audit
from labeling.models.folds import assign_folds, out_of_fold
from labeling.text.vectors import unit_length

DRAWS = 5


def measure(examples: Sequence[Example], encoder: Encoder, similar: bool, draw: int) -> list[float]:
    """Move a tenth of the examples to the most similar intent, or to any other."""
    rng, vectors = np.random.default_rng(draw), encoder.encode([each.text for each in examples])
    intents, truth = np.unique([each.intent for each in examples], return_inverse=True)
    centres = unit_length(np.eye(len(intents))[truth].T @ vectors)
    closest = np.argsort(centres @ centres.T, axis=1)[:, -2]
    other = (truth + rng.integers(1, len(intents), len(truth))) % len(intents)
    moved = rng.permutation(len(truth)) < len(truth) // 10
    given = np.where(moved, closest[truth] if similar else other, truth)

    def self_confidence(seen: np.ndarray, held: np.ndarray) -> np.ndarray:
        chances = competitor.fit(vectors[seen], given[seen]).predict_proba(vectors[held])
        return chances[np.arange(len(held)), given[held]]

    noisy = [Example(e.text, intent) for e, intent in zip(examples, intents[given], strict=True)]
    findings = audit(noisy, encoder).findings
    scores = np.array([finding.score for finding in findings])
    restored = np.array([finding.suggested for finding in findings]) == intents[truth]
    baseline = -out_of_fold(assign_folds(given, 5, draw), self_confidence)
    return [
        average_precision_score(moved, scores),
        average_precision_score(moved, baseline),
        moved[scores >= SUSPECT].mean(),
        (scores >= SUSPECT)[moved].mean(),
        restored[moved].mean(),
    ]


@click.command(help=__doc__)
@data_argument
def main(data: Path) -> None:
    encoder = MemoEncoder(load_encoder())
    print("Set | Moved to | AP | AP of self-confidence | Precision | Recall | Right suggestion")
    for name in ("banking77", "clinc150"):
        examples = rows(data, f"{name}/train_10")
        for similar, where in ((True, "the most similar intent"), (False, "any intent")):
            draws = np.array([measure(examples, encoder, similar, draw) for draw in range(DRAWS)])
            means = " | ".join(f"{mean:.2f}" for mean in draws.mean(axis=0))
            print(f"{name} | {where} | {means} | AP: {draws[:, 0].round(2)}")
        found = audit(examples, encoder)
        print(f"{name} as it is: {len(found.suspects)} suspects, {len(found.overlaps)} overlaps")


if __name__ == "__main__":
    main()
