"""What the bot replies to questions that it has not seen, through `simulate --keep` and `ask`.

python -m benchmarks.answering [DATA] [--only NAME]
"""

import argparse
import json
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import yaml

from benchmarks.labeler_tasks import OUT_OF_SCOPE, rows
from labeling.examples import Example
from labeling.text import normalize
from storage.formats.output import write_rows

_FAQS = Path(__file__).with_name("data") / "faqs.yml"
_HELD_ASIDE = ("clinic", "building", "conference")


@dataclass(frozen=True)
class Run:
    train: Sequence[Example]
    traffic: Sequence[Example]
    reads: int
    asked: Sequence[Example]
    answers: Mapping[str, str] = field(default_factory=dict)


def _halves(data: Path, name: str, reads: int) -> list[Run]:
    """Each half of the real traffic is put to a bot that logged the other half."""
    train, test = rows(data, f"{name}/train"), rows(data, f"{name}/test")
    Random(0).shuffle(test)
    return [Run(train, test[half::2], reads, test[1 - half :: 2]) for half in (0, 1)]


def _vira(data: Path) -> list[Run]:
    """Each intent's name is its FAQ question."""
    questions = sorted({example.intent for example in rows(data, "vira/train_5")})
    faq = [Example(question, question) for question in questions]
    return [Run(faq, rows(data, "vira/traffic"), 0, rows(data, "vira/test"))]


def _faqs(held_aside: bool) -> list[Run]:
    """A first model, which knows only the sheet. A question beside a topic counts as foreign."""
    runs = []
    for name, entries in yaml.safe_load(_FAQS.read_bytes()).items():
        train, asked, answers = [], [], {}
        for entry in entries:
            questions, same, near = (
                entry[key].split(" | ") for key in ("questions", "same", "near")
            )
            answers[intent := questions[0]] = entry["answer"]
            train += [Example(text, intent) for text in questions]
            asked += [Example(text, intent) for text in same]
            asked += [Example(text, OUT_OF_SCOPE) for text in near]
        if (name in _HELD_ASIDE) == held_aside:
            runs.append(Run(train, [], 0, asked, answers))
    return runs


def _autolf(folder: Path, *arguments: str) -> str:
    command = [sys.executable, "-m", "bot", *arguments]
    return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout


def _outcomes(run: Run) -> Iterator[str]:
    seen = {normalize(example.text) for example in (*run.train, *run.traffic)}
    asked = [example for example in run.asked if normalize(example.text) not in seen]
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name, examples in {"train": run.train, "traffic": run.traffic, "asked": asked}.items():
            lines = ({"text": example.text, "intent": example.intent} for example in examples)
            write_rows(lines, folder / f"{name}.jsonl", ["text", "intent"])
        if run.traffic:
            options = f"--train train.jsonl --reads {run.reads} --keep bot -o approved.jsonl"
            print(_autolf(folder, "simulate", "traffic.jsonl", *options.split()), file=sys.stderr)
        else:
            sheet = ({"question": e.text, "answer": run.answers[e.intent]} for e in run.train)
            write_rows(sheet, folder / "faq.csv", ["question", "answer"])
            (folder / "bot").mkdir()
            _autolf(folder / "bot", "init", "--maintainer", "U012AB3CD")
            _autolf(folder / "bot", "faq", "../faq.csv")
        replies = _autolf(folder / "bot", "ask", "../asked.jsonl").splitlines()
    intents = {example.intent for example in run.train}
    for example, reply in zip(asked, map(json.loads, replies), strict=True):
        yield "own" if example.intent in intents else "foreign"
        if reply["reply"] == "answer":
            yield "right" if reply["answered"] == example.intent else "wrong"
            if example.intent not in intents:
                yield "foreign answered"
        elif example.intent in reply["choices"]:
            yield "offered"
        elif reply["choices"] and example.intent not in intents:
            yield "foreign asked back"


def _percent(part: int, whole: int) -> str:
    return f"{100 * part / whole:.1f}" if whole else ""


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the bot's replies.")
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--only", default="", help="run the bots with this in their name")
    arguments = parser.parse_args()
    bots = {
        "hint3-curekart": _halves(arguments.data, "hint3-curekart", reads=100),
        "hint3-sofmattress": _halves(arguments.data, "hint3-sofmattress", reads=100),
        "vira": _vira(arguments.data),
        "faqs": _faqs(held_aside=False),
        "faqs held aside": _faqs(held_aside=True),
    }
    print("| Bot | Questions | Answered | Or offered | Wrong | Foreign answered | Asked back |")
    print("| --- " * 7 + "|")
    for name in (name for name in bots if arguments.only in name):
        n = Counter(outcome for run in bots[name] for outcome in _outcomes(run))
        cells = [
            f"{n['own']:,} + {n['foreign']:,}",
            _percent(n["right"], n["own"]),
            _percent(n["right"] + n["offered"], n["own"]),
            _percent(n["wrong"], n["right"] + n["wrong"]),
            _percent(n["foreign answered"], n["foreign"]),
            _percent(n["foreign asked back"], n["foreign"]),
        ]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
