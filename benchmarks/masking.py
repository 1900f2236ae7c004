"""What the masker leaves, what it changes needlessly, what it costs a model, and its speed."""

import hashlib
import json
import subprocess
import time
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median

import click
import numpy as np
import yaml

from benchmarks.command_line import data_argument
from labeling.examples import Example
from labeling.masking import Masker, mask
from labeling.masking.known import Known

Row = tuple[str, list[tuple[str, str]]]
"""A text, with the kind and value of each private detail."""
Masking = Callable[[Sequence[str]], list[str]]

WRITTEN = Path(__file__).parent / "data/masking.yml"
ORDINARY = {
    "banking77": "train_10",
    "hint3-curekart": "train",
    "hint3-sofmattress": "train",
    "vira": "train_5",
    "xsid-de": "train_5",
    "xsid-zh": "train_5",
    "askubuntu-ru": "train",
}
"""With the file that serves as the project's own examples."""


def is_set_aside(text: str) -> bool:
    return hashlib.sha256(f"masking-1{text}".encode()).digest()[0] % 2 == 1


def _lines(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def _private_sets(data: Path) -> dict[str, list[Row]]:
    sets = {
        name: [
            (row["text"], [(value["kind"], value["value"]) for value in row["private"]])
            for row in _lines(data / f"masking/{name}.jsonl")
        ]
        for name in ("presidio", "cases")
    }
    sets["written"] = [
        (
            text.replace("«", "").replace("»", ""),
            [(kind, v.split("»")[0]) for v in text.split("«")[1:]],
        )
        for kind, texts in yaml.safe_load(WRITTEN.read_bytes()).items()
        for text in texts.splitlines()
    ]
    return sets


def _is_partly_left(value: str, text: str, masked: str) -> bool:
    """Whether a word of it, of three characters or more, is there as often as before."""
    words = [word for word in value.replace(",", " ").split() if len(word) > 2]
    stand_ins = ("street", "road", "calle", "rua", "rue")
    return value in masked or any(
        masked.count(word) >= text.count(word) and word.lower() not in stand_ins for word in words
    )


def _leaks(name: str, rows: list[Row], masker: Masking, show: bool) -> None:
    total, whole, part, changed = Counter(), Counter(), Counter(), 0
    for (text, private), masked in zip(rows, masker([text for text, _ in rows]), strict=True):
        left = [(kind, value) for kind, value in private if _is_partly_left(value, text, masked)]
        total.update(kind for kind, _ in private)
        whole.update(kind for kind, value in private if value in masked)
        part.update(kind for kind, _ in left)
        changed += (is_needless := not private and masked != text)
        if show and (left or is_needless):
            print(
                f"    {[value for _, value in left]} {masked[:170]!r}"
                + f" < {text[:120]!r}" * is_needless
            )
    print(f"{name}: {changed} of {sum(not private for _, private in rows)} harmless texts changed")
    for counts in (total, whole, part):
        counts["all"] = counts.total()
    for kind, count in total.most_common():
        print(f"  {kind}: of {count}, {whole[kind]} left whole, {part[kind]} whole or in part")


def _ordinary(folder: Path, aside: bool, show: bool) -> None:
    for name, own in ORDINARY.items():
        known = Known(
            Example(r["text"], r["intent"]) for r in _lines(folder / name / f"{own}.jsonl")
        )
        texts = [row["text"] for row in _lines(folder / name / "test.jsonl")]
        texts = [text for text in texts if is_set_aside(text) == aside]
        changed = [(t, masked) for t in texts if (masked := Masker((), known).mask(t).text) != t]
        alone = sum(mask(text).text != text for text in texts)
        print(f"{name}: of {len(texts)}, {len(changed)} changed; {alone} without its examples")
        for text, masked in changed * show:
            print(f"    {text[:110]!r} > {masked[:110]!r}")


def _accuracy(folder: Path) -> None:
    """The first five examples an intent are the project's own, and the others are masked."""
    from sklearn.linear_model import LogisticRegression

    from labeling.encoder import MemoEncoder, load_encoder

    encoder = MemoEncoder(load_encoder())
    for name, file in (("clinc150", "train_10"), ("hint3-curekart", "train"), ("vira", "traffic")):
        rows, test = (
            _lines(folder / name / f"{file}.jsonl")[:3000],
            _lines(folder / name / "test.jsonl"),
        )
        intents = [row["intent"] for row in rows]
        test = [row for row in test if row["intent"] in set(intents) and is_set_aside(row["text"])]
        is_own = [intents[:at].count(intent) < 5 for at, intent in enumerate(intents)]
        known = Known(Example(r["text"], "") for r, own in zip(rows, is_own, strict=True) if own)
        plain = [row["text"] for row in rows]
        masked = [
            t if own else Masker((), known).mask(t).text
            for t, own in zip(plain, is_own, strict=True)
        ]
        vectors, right = encoder.encode([r["text"] for r in test]), [r["intent"] for r in test]
        before, after = (
            LogisticRegression(C=20).fit(encoder.encode(texts), intents).score(vectors, right)
            for texts in (plain, masked)
        )
        count = np.not_equal(plain, masked).sum()
        print(f"{name}: {count} of {len(rows)} masked; {before:.2%} to {after:.2%} on {len(test)}")


def _speed(folder: Path, hard: list[str]) -> None:
    queries = [row["text"] for row in _lines(folder / "banking77/test.jsonl")]
    for name, texts in (("hard cases", hard), ("banking77", queries)):
        times = []
        for start in range(0, len(texts) - 9, 10):
            before = time.process_time()
            _ours(texts[start : start + 10])
            times.append(1000 * (time.process_time() - before))
        print(f"ten of {name}: median {median(times):.1f} ms of CPU, at most {max(times):.0f} ms")


def _ours(texts: Sequence[str]) -> list[str]:
    return [mask(text).text for text in texts]


def _presidio(python: Path, texts: Sequence[str]) -> list[str]:
    worker = Path(__file__).with_name("masking_presidio.py")
    output = subprocess.check_output([python, "-P", worker], input=json.dumps(texts).encode())
    return json.loads(output)


@click.command(help=__doc__)
@data_argument
@click.option("--develop", is_flag=True, help="Use the half that is not set aside; list faults.")
@click.option("--accuracy", is_flag=True, help="Also train on masked examples.")
@click.option("--presidio", type=Path, help="Measure Presidio, in this Python, in our place.")
def main(data: Path, develop: bool, accuracy: bool, presidio: Path | None) -> None:
    sets = {
        name: [row for row in rows if is_set_aside(row[0]) != develop]
        for name, rows in _private_sets(data).items()
    }
    if presidio:
        for name in ("banking77", "hint3-curekart", "hint3-sofmattress", "vira"):
            texts = [row["text"] for row in _lines(data / "intents" / name / "test.jsonl")]
            sets[name] = [(text, []) for text in texts if is_set_aside(text)]
        texts = [text for rows in sets.values() for text, _ in rows]
        masked = dict(zip(texts, _presidio(presidio, texts), strict=True))
        for name, rows in sets.items():
            _leaks(name, rows, lambda texts: [masked[text] for text in texts], develop)
        return
    _speed(data / "intents", [text for name in ("cases", "written") for text, _ in sets[name]])
    for name, rows in sets.items():
        _leaks(name, rows, _ours, develop)
    _ordinary(data / "intents", not develop, develop)
    if accuracy:
        _accuracy(data / "intents")


if __name__ == "__main__":
    main()
