"""Simulated bots, and weeks of good and bad reviews on them, with the true labels known."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from benchmarks.labeler_tasks import OUT_OF_SCOPE, rows
from labeling.encoder import Encoder
from labeling.examples import Example, Prediction, TrainingData
from labeling.intents import Answer, Feedback, Label, Labeler
from labeling.intents.frozen import FrozenLabeler
from labeling.intents.selection import Candidate, plan_review
from labeling.text import normalize

KINDS = ("good", "new intents", "untouched", "half wrong", "one as another", "cut short", "slips")
GOOD = KINDS[:2]
FILES = {
    "banking77": ("train", "test"),
    "clinc150": ("train", "test"),
    "vira": ("train_5", "traffic", "test"),
    "hint3-curekart": ("train", "test"),
    "hint3-sofmattress": ("train", "test"),
}
_HARD_BELOW = 0.6
_FEWEST_ROWS = 16


def load(data: Path, name: str) -> list[Example]:
    found = (row for part in FILES[name] for row in rows(data, f"{name}/{part}"))
    return list({normalize(row.text): row for row in found}.values())


@dataclass
class Bot:
    """`test` is never shown to a model, not even unlabelled."""

    examples: list[Example]
    traffic: list[Example]
    test: list[Example]
    unnamed: list[str]
    """Topics in the traffic that have no intent yet."""
    encoder: Encoder
    labeler: Labeler = field(init=False)
    labels: list[Label] = field(init=False)
    to_read: list[int] = field(init=False)

    def __post_init__(self) -> None:
        texts = [message.text for message in self.traffic]
        self.labeler = self.fit(self.examples)
        self.labels = self.labeler.label(texts)
        said = zip(texts, self.labels, predictor(self.labeler)(texts), strict=True)
        candidates = [Candidate(text, label, 1, nlu) for text, label, nlu in said]
        plan = plan_review(candidates, self.examples, self.encoder, read_since_sample=0)
        self.to_read = list(plan.to_read)

    def fit(
        self,
        examples: Sequence[Example],
        dismissed: Sequence[str] = (),
        unseen: Collection[str] = (),
    ) -> Labeler:
        known = {*(example.text for example in examples), *dismissed, *unseen}
        pool = [message.text for message in self.traffic if message.text not in known]
        feedback = Feedback(tuple(map(Answer, dismissed)))
        return Labeler.fit(TrainingData(tuple(examples)), pool, self.encoder, feedback=feedback)


def predictor(labeler: Labeler) -> Callable[[Sequence[str]], list[Prediction]]:
    """As the embedded NLU."""
    return lambda texts: FrozenLabeler.of(labeler).predict(texts, labeler.encoder, "")


def make_bot(data: Sequence[Example], size: int, encoder: Encoder, rng: np.random.Generator) -> Bot:
    sizes = Counter(row.intent for row in data if row.intent != OUT_OF_SCOPE)
    names = rng.permutation(sorted(n for n in sizes if sizes[n] >= _FEWEST_ROWS)).tolist()
    size = min(size, len(names))
    unnamed = names[size : size + 2] or names[-2:]
    named = [name for name in names[:size] if name not in unnamed]
    each = int(rng.choice([5, 10, 20] if size <= 30 else [5, 10]))
    shuffled = [data[row] for row in rng.permutation(len(data))]
    examples: list[Example] = []
    for name in named:
        own = [row for row in shuffled if row.intent == name]
        examples += own[: min(each, len(own) // 2)]
    taken, topics = set(examples), {*named, *unnamed}
    rest = [row for row in shuffled if row.intent in topics and row not in taken]
    traffic = rest[: len(rest) // 2][: min(max(25 * size, 400), 2_000)]
    strays = [row for row in shuffled if row.intent == OUT_OF_SCOPE][: len(traffic) // 5]
    test = rest[len(rest) // 2 :][: max(40 * size, 600)]
    return Bot(examples, traffic + strays, test, unnamed, encoder)


@dataclass(frozen=True)
class Week:
    files: list[Example]
    approvals: list[Example]
    dismissed: list[str]
    spot_checks: list[Example]
    untouched: set[str]
    """The approved texts on which nothing was pressed."""


def make_week(bot: Bot, kind: str, rng: np.random.Generator) -> Week:
    intents = bot.labeler.intents
    reads = min(int(rng.choice([50, 100, 200])), len(bot.traffic) // 2)
    checked = rng.permutation(len(bot.traffic))[: reads // 5].tolist()
    read = [row for row in bot.to_read if row not in checked][: reads - len(checked)]
    truth = {row: message.intent for row, message in enumerate(bot.traffic)}

    def more_of(intent: str, most: int) -> list[int]:
        return [r for r in truth if truth[r] == intent and r not in {*read, *checked}][:most]

    def other_than(intent: str) -> str:
        return str(rng.choice([name for name in intents if name != intent]))

    def next_button(row: int) -> str:
        offered = [*(name for name, _ in bot.labels[row].likeliest), *intents]
        return next(name for name in offered if name != truth[row])

    files, given = bot.examples, dict(truth)
    if kind == "new intents":
        intents = [*intents, *bot.unnamed]
        read += [row for name in bot.unnamed for row in more_of(name, 8)]
    elif kind == "untouched":
        checked = []
        read = [row for row in read if not _is_hard(bot.labels[row])]
        given = {row: bot.labels[row].intent or "" for row in read}
    elif kind == "half wrong":
        given |= {row: other_than(truth[row]) for row in read + checked if rng.random() < 0.5}
    elif kind == "one as another":
        victim = str(rng.choice([name for name in truth.values() if name in intents]))
        read += more_of(victim, int(rng.integers(5, 25)))
        given |= dict.fromkeys((r for r in truth if truth[r] == victim), other_than(victim))
    elif kind == "cut short":
        lines = files if rng.random() < 0.5 else [files[r] for r in rng.permutation(len(files))]
        files = lines[: int(len(lines) * rng.uniform(0.4, 0.95))]
    elif kind == "slips":
        share = rng.uniform(0.1, 0.3)
        given |= {row: next_button(row) for row in read + checked if rng.random() < share}

    answered = {row: replace(bot.traffic[row], intent=given[row]) for row in read + checked}
    gone = {example.intent for example in bot.examples} - {example.intent for example in files}
    approved = [row for row in read if given[row] in set(intents) - gone]
    untouched = [
        row
        for row in approved
        if given[row] == bot.labels[row].intent and not _is_hard(bot.labels[row])
    ]
    return Week(
        files,
        [answered[row] for row in approved],
        [answered[row].text for row in read if given[row] not in intents],
        [answered[row] for row in checked if given[row] in intents],
        {answered[row].text for row in untouched},
    )


def _is_hard(label: Label) -> bool:
    return label.intent is None or label.confidence < _HARD_BELOW
