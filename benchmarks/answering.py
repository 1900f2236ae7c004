"""What the bot replies to questions that it has not seen, through `simulate --keep` and `ask`."""

import json
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import yaml

from benchmarks.command_line import data_argument, print_table
from benchmarks.labeler_tasks import HINT3, OUT_OF_SCOPE, rows, traffic_halves
from benchmarks.timing import write_examples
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
    train = rows(data, f"{name}/train")
    return [Run(train, logged, reads, asked) for logged, asked in traffic_halves(data, name)]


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
            write_examples(examples, folder / f"{name}.jsonl")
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


def table(data: Path, only: str) -> Iterator[Sequence[str]]:
    bots = {
        **{name: _halves(data, name, reads=100) for name in HINT3},
        "vira": _vira(data),
        "faqs": _faqs(held_aside=False),
        "faqs held aside": _faqs(held_aside=True),
    }
    yield "Bot", "Questions", "Answered", "Or offered", "Wrong", "Foreign answered", "Asked back"
    for name in (name for name in bots if only in name):
        n = Counter(outcome for run in bots[name] for outcome in _outcomes(run))
        yield (
            name,
            f"{n['own']:,} + {n['foreign']:,}",
            _percent(n["right"], n["own"]),
            _percent(n["right"] + n["offered"], n["own"]),
            _percent(n["wrong"], n["right"] + n["wrong"]),
            _percent(n["foreign answered"], n["foreign"]),
            _percent(n["foreign asked back"], n["foreign"]),
        )


@click.command(help=__doc__)
@data_argument
@click.option("--only", default="", help="Run the bots with this in their name.")
def main(data: Path, only: str) -> None:
    print_table(table(data, only))


if __name__ == "__main__":
    main()
