"""What speed costs in accuracy: int8 beside float, and the shortcut beside `--exact`."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import click
import numpy as np

from benchmarks import competitor
from benchmarks.command_line import data_argument, print_table
from labeling.encoder import Encoder, MemoEncoder, load_encoder
from labeling.examples import Example, TrainingData
from labeling.intents import Labeler
from labeling.intents.bulk import BulkLabel, BulkLabeler, Shortcut
from labeling.text import normalize
from storage.rasa.datasets import read_examples

_POOL, _HELD_OUT = 6000, 3000


def splits(data: Path) -> Iterator[tuple[str, TrainingData, list[str], Sequence[Example]]]:
    """Examples, a pool and validation rows. BANKING77 has none, so they come from its train."""
    for name in ("clinc150", "banking77"):
        folder = data / "intents" / name
        seed = read_examples(folder / "train_5.jsonl")
        known = {normalize(example.text) for example in seed.examples}
        train = read_examples(folder / "train.jsonl").examples
        shuffled = (train[row] for row in np.random.default_rng(1).permutation(len(train)))
        rest = [example for example in shuffled if normalize(example.text) not in known]
        valid = folder / "valid.jsonl"
        held_out = read_examples(valid).examples if valid.exists() else rest[-_HELD_OUT:]
        yield name, seed, [example.text for example in rest[:_POOL]], held_out


def int8_beside_float(seed: TrainingData, held_out: Sequence[Example], encoder: Encoder) -> list:
    texts, intents = [e.text for e in held_out], [e.intent for e in held_out]
    accuracies, vectors = [], []
    for embed in (encoder.encode, competitor.embed):
        examples = seed.examples
        model = competitor.fit(embed([e.text for e in examples]), [e.intent for e in examples])
        vectors.append(embed(texts))
        accuracies.append(f"{model.score(vectors[-1], intents):.2%}")
    cosines = (vectors[0] * vectors[1]).sum(axis=1)
    return [*accuracies, f"{cosines.mean():.4f}", f"{cosines.min():.4f}"]


def shortcut_beside_exact(
    seed: TrainingData, pool: list[str], held_out: Sequence[Example], encoder: Encoder
) -> list:
    labeler = Labeler.fit(seed, pool, encoder)
    taught = [*(example.text for example in seed.examples), *pool]
    answers = dict(zip(taught, BulkLabeler(labeler).label(taught), strict=True))
    texts, truth = [e.text for e in held_out], np.array([e.intent for e in held_out])
    exact = BulkLabeler(labeler).label(texts)
    quick = BulkLabeler(labeler, Shortcut.fit(labeler, answers, seed=0)).label(texts)
    settled = np.array([verdict.votes == ("wording",) for verdict in quick])
    confidences = np.array([verdict.confidence for verdict in quick])
    in_scope = np.isin(truth, seed.intents)
    is_sure = np.array([verdict.status == "sure" for verdict in quick])
    shares = (
        settled,
        (_intents(quick) != _intents(exact))[in_scope],
        (_intents(quick) == truth)[in_scope],
        (_intents(exact) == truth)[in_scope],
        confidences[settled & is_sure],
        (_intents(quick) == truth)[settled & is_sure],
    )
    return [f"{np.mean(share):.2%}" for share in shares]


def half_of(seed: TrainingData) -> TrainingData:
    """Every other intent, so that half of the traffic fits none."""
    kept = sorted(seed.intents)[::2]
    return TrainingData(tuple(example for example in seed.examples if example.intent in kept))


def _intents(verdicts: Sequence[BulkLabel]) -> np.ndarray:
    return np.array([verdict.intent for verdict in verdicts])


@click.command(help=__doc__)
@data_argument
def main(data: Path) -> None:
    encoder = MemoEncoder(load_encoder())
    encoders = [["Set", "int8", "Float", "Mean cosine", "Least cosine"]]
    shortcuts = [
        ["Set", "Settled", "Changed", "Right", "With `--exact`", "Confidence", "Settled right"]
    ]
    for name, seed, pool, held_out in splits(data):
        encoders.append([name, *int8_beside_float(seed, held_out, encoder)])
        for title, known in ((name, seed), (f"{name}, half of its intents", half_of(seed))):
            shortcuts.append([title, *shortcut_beside_exact(known, pool, held_out, encoder)])
    for table in (encoders, shortcuts):
        print_table(table)
        print()


if __name__ == "__main__":
    main()
