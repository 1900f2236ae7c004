"""Whether intents that were taken out of the examples come back as clusters."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import click
import numpy as np
from sklearn.cluster import HDBSCAN

from benchmarks.command_line import data_argument
from benchmarks.labeler_tasks import HINT3, OUT_OF_SCOPE, rows
from labeling.encoder import Encoder, MemoEncoder, load_encoder
from labeling.examples import Example
from labeling.intents.discovery import discover

REMOVED, PURITY, SIZEABLE, DRAWS = 10, 0.8, 10, 10

Clusters = list[Sequence[int]]


def autolf(pool: Sequence[str], examples: Sequence[Example], encoder: Encoder) -> Clusters:
    return [cluster.rows for cluster in discover(pool, examples, encoder)]


def hdbscan(pool: Sequence[str], examples: Sequence[Example], encoder: Encoder) -> Clusters:
    """On the quarter of the pool that is least like any example."""
    vectors = encoder.encode(pool)
    familiarity = (vectors @ encoder.encode([each.text for each in examples]).T).max(axis=1)
    odd = np.argsort(familiarity)[: len(pool) // 4]
    model = HDBSCAN(min_cluster_size=SIZEABLE, algorithm="brute", copy=True)
    found = model.fit_predict(vectors[odd])
    return [odd[found == number].tolist() for number in range(found.max() + 1)]


def scores(clusters: Clusters, truth: np.ndarray, removed: Sequence[str]) -> list[float]:
    majorities = [Counter(truth[list(members)]).most_common(1)[0] for members in clusters]
    pure = [
        (intent, count)
        for (intent, count), members in zip(majorities, clusters, strict=True)
        if intent in removed and count >= PURITY * len(members)
    ]
    return [
        len({intent for intent, _ in pure}),
        len({intent for intent, count in pure if count >= SIZEABLE}),
        100 * sum(count for _, count in pure) / np.isin(truth, removed).sum(),
        len(clusters),
        sum(intent not in (*removed, OUT_OF_SCOPE) for intent, _ in majorities),
    ]


@click.command(help=__doc__)
@data_argument
def main(data: Path) -> None:
    encoder = MemoEncoder(load_encoder())
    print("Set | Method | Found | with 10 texts | % of their texts | Clusters | of known intents")
    for name in ("banking77", "clinc150"):
        seed, pool = rows(data, f"{name}/train_10"), rows(data, f"{name}/test")
        texts, truth = [each.text for each in pool], np.array([each.intent for each in pool])
        intents = sorted({each.intent for each in seed})
        for method in (autolf, hdbscan):
            draws = []
            for draw in range(DRAWS):
                removed = np.random.default_rng(draw).permutation(intents)[:REMOVED].tolist()
                kept = [each for each in seed if each.intent not in removed]
                draws.append(scores(method(texts, kept, encoder), truth, removed))
            means = " | ".join(f"{mean:.1f}" for mean in np.mean(draws, axis=0))
            print(f"{name} | {method.__name__} | {means} | found: {[each[0] for each in draws]}")
    for name in HINT3:
        pool = rows(data, f"{name}/test")
        clusters = autolf([each.text for each in pool], rows(data, f"{name}/train"), encoder)
        foreign = [pool[row].intent == OUT_OF_SCOPE for members in clusters for row in members]
        print(f"{name}: {len(clusters)} clusters, {len(foreign)} texts, {sum(foreign)} foreign")


if __name__ == "__main__":
    main()
