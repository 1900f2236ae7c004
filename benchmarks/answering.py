"""What the bot replies to questions that its labeler has not seen.

python -m benchmarks.answering [DATA]
"""

import argparse
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from benchmarks.labeler_tasks import Task, fixed
from bot.answering.policy import Guess, guess
from bot.config import Config
from bot.sandbox.demo import SAMPLE
from labeling.encoder import Encoder, MemoEncoder, load_encoder
from labeling.examples import Example, Prediction
from labeling.intents import Label, Labeler
from labeling.models.classifier import Classifier
from storage.formats.rows import read_rows
from storage.rasa.datasets import read_examples

_THRESHOLD = Config().threshold
_COLUMNS = ("right", "right after a press", "wrong", "foreign answered", "foreign asked back")

Seen = list[tuple[Example, Prediction, Label]]


def _nlu_alone(nlu: Prediction, label: Label, known: Sequence[str]) -> Guess:
    return Guess(None if nlu.is_unsure(_THRESHOLD) else nlu.intent)


def _labeler_alone(nlu: Prediction, label: Label, known: Sequence[str]) -> Guess:
    return Guess(label.intent if label.status == "sure" else None)


def _autolf(nlu: Prediction, label: Label, known: Sequence[str]) -> Guess:
    return guess(nlu, label, _THRESHOLD, known)


POLICIES = {
    "NLU when confident": _nlu_alone,
    "Labeler when sure": _labeler_alone,
    "autolf": _autolf,
}


def _ask(task: Task, encoder: Encoder) -> Seen:
    """Each half of the traffic meets a labeler whose pool is the other half, unlabelled."""
    nlu = Classifier.fit(task.seed.examples, encoder, calibrate=True)
    halves, seen = (task.pool[::2], task.pool[1::2]), []
    for logged, asked in (halves, halves[::-1]):
        labeler = Labeler.fit(task.seed, [query.text for query in logged], encoder)
        texts = [query.text for query in asked]
        seen += zip(asked, nlu.predict(texts, encoder, ""), labeler.label(texts), strict=True)
    return seen


def _outcome(truth: str, found: Guess, known: Sequence[str]) -> str | None:
    if truth not in known:
        return _COLUMNS[3] if found.intent else _COLUMNS[4] if found.choices else None
    if found.intent:
        return "right" if found.intent == truth else "wrong"
    return "right after a press" if truth in found.choices else None


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the bot's replies.")
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    data, encoder = parser.parse_args().data, MemoEncoder(load_encoder())
    sample = [Example(row["text"], row["intent"]) for row in read_rows(SAMPLE / "queries.jsonl")]
    tasks = {"sample": Task(read_examples(SAMPLE / "nlu.yml"), sample)}
    tasks |= {name: fixed(data, name, "train") for name in ("hint3-curekart", "hint3-sofmattress")}
    print(f"| Traffic | Answers by | {' | '.join(_COLUMNS)} |\n{'| --- ' * 7}|")
    for name, task in tasks.items():
        seen, known, own = _ask(task, encoder), task.seed.intents, int(task.in_scope.sum())
        totals = [own] * 3 + [len(seen) - own] * 2
        for policy, decide in POLICIES.items():
            counts = Counter(_outcome(q.intent, decide(*said, known), known) for q, *said in seen)
            shares = [f"{100 * counts[c] / n:.1f}" for c, n in zip(_COLUMNS, totals, strict=True)]
            print(f"| {name} ({own} + {totals[-1]}) | {policy} | {' | '.join(shares)} |")


if __name__ == "__main__":
    main()
