"""Reading and writing a large Rasa project, and proposing entities."""

import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import click

from benchmarks.command_line import data_argument
from benchmarks.rasa_labels import QUIET, RASA_PYTHON
from labeling.examples import Example, TrainingData
from storage.rasa.assistant import read_assistant
from storage.rasa.datasets import read_examples
from storage.rasa.proposals import EntityProposer
from storage.rasa.reader import read_rasa
from storage.rasa.writer import change, render_nlu, sync

ANNOTATED = (
    "intents/askgit/nlu.yml",
    "rasa-projects/financial-demo",
    "rasa-projects/helpdesk-assistant",
)
FOLDS = 5


@click.command(help=__doc__)
@data_argument
def main(data: Path) -> None:
    _files(read_examples(data / "intents/clinc150/train.jsonl"))
    for name in ANNOTATED:
        _proposals(data / name)


def _timed(name: str, work: Callable[[], object]) -> None:
    start = time.process_time()
    work()
    print(f"{name}: {time.process_time() - start:.2f} CPU s")


def _files(data: TrainingData) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "nlu.yml")
        path.write_text(render_nlu(data), encoding="utf-8")
        examples = read_rasa(path).examples
        _timed(f"read {len(examples):,} examples", lambda: read_rasa(path))
        if RASA_PYTHON.exists():
            _rasas_loader(path)
        _timed("add one", lambda: change(path, [Example("one more", examples[0].intent)]))
        _timed("hold out half", lambda: sync(path, examples[::2]))
        _timed("put it back", lambda: sync(path, examples))


def _rasas_loader(path: Path) -> None:
    script = (
        "import sys, time; from rasa.shared.nlu.training_data.loading import load_data;"
        "start = time.process_time(); load_data(sys.argv[1]);"
        "print(f'the same by Rasa: {time.process_time() - start:.2f} CPU s')"
    )
    subprocess.run([RASA_PYTHON, "-c", script, path], env=os.environ | QUIET, check=True)


def _proposals(path: Path) -> None:
    data, duckling = read_rasa(path), read_assistant(path).duckling_entities
    right = proposed = annotated = 0
    for fold in range(FOLDS):
        known = tuple(e for number, e in enumerate(data.examples) if number % FOLDS != fold)
        proposer = EntityProposer(replace(data, examples=known), duckling)
        for example in data.examples[fold::FOLDS]:
            found, truth = (
                {(e.start, e.end, e.entity) for e in entities if e.entity not in duckling}
                for entities in (proposer.propose(example.text, example.intent), example.entities)
            )
            right += len(found & truth)
            proposed += len(found)
            annotated += len(truth)
    print(f"{path}: {right} right of {proposed} proposed and {annotated} annotated")


if __name__ == "__main__":
    main()
