"""Table III of the paper: what autolf's labels do for a real Rasa's intent classification."""

import json
import os
import subprocess
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import click
import numpy as np

from benchmarks.command_line import data_argument
from benchmarks.labeler_tasks import PAPER_SETS
from labeling.encoder import Encoder, load_encoder
from labeling.examples import Example, Prediction, TrainingData
from labeling.intents import Labeler
from labeling.intents.study import Scores, score, split
from labeling.progress import track
from storage.rasa.datasets import read_examples

ARMS = ("none", "autolf", "random", "true")
"""Which labels the unlabelled half gets. The true ones are the most that any labeler could give."""

_HERE = Path(__file__).parent
RASA_PYTHON = _HERE.parent / ".venv-rasa/bin/python"
QUIET = {"RASA_TELEMETRY_ENABLED": "false", "RASA_MAX_CACHE_SIZE": "0", "PYTHONWARNINGS": "ignore"}
_WORKER = [RASA_PYTHON, _HERE / "rasa_labels_worker.py"]
LIGHT = _HERE / "data/rasa-light.yml"

Trainer = Callable[[Sequence[Example], Sequence[str]], list[Prediction]]
"""Trains Rasa on the examples, and parses the texts."""


@contextmanager
def rasa_worker(config: str | Path) -> Iterator[Trainer]:
    def train_and_parse(examples: Sequence[Example], texts: Sequence[str]) -> list[Prediction]:
        given = [{"text": example.text, "intent": example.intent} for example in examples]
        job = {"config": str(config), "examples": given, "texts": list(texts)}
        print(json.dumps(job), file=rasa.stdin, flush=True)
        said = [json.loads(rasa.stdout.readline()) for _ in texts]
        return [Prediction(each["name"], each["confidence"], "rasa") for each in said]

    pipe = subprocess.PIPE
    with subprocess.Popen(
        _WORKER, stdin=pipe, stdout=pipe, text=True, env=os.environ | QUIET
    ) as rasa:
        yield train_and_parse


@click.command(help=__doc__)
@data_argument
@click.option("--config", type=click.Path(exists=True), default=LIGHT)
@click.option("--set", "sets", multiple=True, default=PAPER_SETS)
@click.option("--arm", "arms", multiple=True, default=ARMS, type=click.Choice(ARMS))
@click.option("--runs", default=10)
def main(data: Path, config: str, sets: Sequence[str], arms: Sequence[str], runs: int) -> None:
    encoder = load_encoder()
    # The same splits as `autolf evaluate` makes.
    seeds = np.random.default_rng(0).integers(2**31, size=runs).tolist()
    with rasa_worker(config) as rasa:
        print("set", "labels", "AUC", "F1", "deviation of F1", sep="\t")
        for name in sets:
            examples = read_examples(data / "intents" / name / "all.jsonl")
            for arm in arms:
                scores = 100 * np.array(
                    [
                        _run(rasa, examples, arm, encoder, seed)
                        for seed in track(seeds, f"{name}, {arm}")
                    ]
                )
                figures = *scores.mean(axis=0), scores[:, 1].std()
                print(name, arm, *(f"{figure:.1f}" for figure in figures), sep="\t", flush=True)


def _run(rasa: Trainer, data: TrainingData, arm: str, encoder: Encoder, seed: int) -> Scores:
    labelled, evaluation, unlabelled = split(data.examples, seed)
    added = _labelled_by(arm, replace(data, examples=tuple(labelled)), unlabelled, encoder, seed)
    guesses = [said.intent for said in rasa(labelled + added, [e.text for e in evaluation])]
    number = {intent: n for n, intent in enumerate(data.intents)}
    truth = [example.intent for example in evaluation]
    return score(
        *(np.array([number.get(intent, -1) for intent in each]) for each in (truth, guesses))
    )


def _labelled_by(
    arm: str, known: TrainingData, unlabelled: list[Example], encoder: Encoder, seed: int
) -> list[Example]:
    if arm in ("none", "true"):
        return unlabelled if arm == "true" else []
    pool = [example.text for example in unlabelled]
    if arm == "random":
        intents = np.random.default_rng(seed).choice(known.intents, len(pool)).tolist()
    else:
        labeler = Labeler.fit(known, pool, encoder, seed=seed)
        intents = [label.intent for label in labeler.label(pool)]
    return [Example(text, intent) for text, intent in zip(pool, intents, strict=True) if intent]


if __name__ == "__main__":
    main()
