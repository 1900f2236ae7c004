"""How often the gate lets a good week go live, and how often a harmful model."""

import pickle
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import click
import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import SGDClassifier
from sklearn.pipeline import make_pipeline

from benchmarks.command_line import data_argument
from benchmarks.gate_weeks import FILES, GOOD, KINDS, Bot, load, make_bot, make_week, predictor
from labeling.encoder import Encoder, MemoEncoder, load_encoder
from labeling.evaluation.disputes import candidate_wins, choose_questions
from labeling.evaluation.evidence import Evidence, Message, Tally
from labeling.evaluation.gate import TOLERANCE, decide
from labeling.evaluation.vetting import vet
from labeling.examples import Example, Prediction, TrainingData
from labeling.intents import Labeler
from labeling.progress import track
from labeling.text.vectors import shares

SIZES = (5, 8, 10, 15, 20, 12, 30)
LARGE = {30: 77, 31: 150, 47: 60, 70: 50, 71: 100, 72: 50}
"""Intents, by the bot's number. They cost too much to come oftener."""
_FEWEST_HITS = 10

Model = Callable[[Sequence[str]], list[Prediction]]


@dataclass(frozen=True)
class Played:
    """A week as the gate sees it, and the truth about it."""

    nlu: str
    kind: str
    data: str
    evidence: Evidence
    truth: dict[str, str]
    gain: float
    collapse: float
    """The largest share of its hits that an intent loses."""
    wrong: int
    wrong_held: int

    @property
    def is_harmful(self) -> bool:
        return self.gain <= -TOLERANCE or self.collapse >= 1 / 3


def word_counter(examples: Sequence[Example], seed: int) -> Model:
    """Like a light Rasa pipeline, it knows only spelling, is too sure, and varies by training."""
    model = make_pipeline(
        TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 4)),
        SGDClassifier("log_loss", max_iter=10, tol=None, random_state=seed),
    ).fit([example.text for example in examples], [example.intent for example in examples])
    return lambda texts: [
        Prediction(str(model.classes_[row.argmax()]), float(row.max()), "", row.max() < 0.5)
        for row in shares(model.predict_proba(texts) ** 2)
    ]


def play(bot: Bot, data: str, number: int, rng: np.random.Generator) -> Iterator[Played]:
    texts = [message.text for message in bot.traffic]
    asked = [*texts, *(row.text for row in bot.test)]
    truth = {message.text: message.intent for message in bot.traffic}
    # A workspace's first model has seen no traffic.
    first = Labeler.fit(TrainingData(tuple(bot.examples)), [], bot.encoder) if number % 2 else None
    serving = {
        "embedded": predictor(first or bot.labeler)(asked),
        "spelling": word_counter(bot.examples, 0)(asked),
    }
    expected = [None if label.status == "unknown" else label.intent for label in bot.labels]
    for kind in KINDS:
        week = make_week(bot, kind, rng)
        held = {suspicion.approval for suspicion in vet(week.approvals, bot.labeler)}
        new = [*week.files, *(approval for approval in week.approvals if approval not in held)]
        learnt, checked = {e.text for e in new}, {e.text: e.intent for e in week.spot_checks}
        labeler = predictor(bot.fit(new, week.dismissed, unseen=checked))(asked)
        wrong = {approval for approval in week.approvals if truth[approval.text] != approval.intent}
        for nlu, after in ("embedded", labeler), ("spelling", word_counter(new, 1)(asked)):
            before = serving[nlu]
            opinions = [None if nlu == "embedded" or p.fallback else p.intent for p in labeler]
            traffic = [
                Message(text, 1, before[n], after[n], expected[n], opinions[n], text in learnt)
                for n, text in enumerate(texts)
            ]
            evidence = Evidence(
                bot.examples,
                new,
                traffic,
                approvals=len(week.approvals),
                held_back=len(held),
                untouched=len(week.untouched),
                spot_checks=Tally.of(
                    (m.before.intent == checked[m.text], m.after.intent == checked[m.text])
                    for m in traffic
                    if m.text in checked
                ),
            )
            effect = _effect(bot.test, before[len(texts) :], after[len(texts) :])
            yield Played(nlu, kind, data, evidence, truth, *effect, len(wrong), len(wrong & held))


def _effect(
    test: Sequence[Example], before: Sequence[Prediction], after: Sequence[Prediction]
) -> tuple[float, float]:
    had, has = (
        Counter(row.intent for row, p in zip(test, side, strict=True) if p.intent == row.intent)
        for side in (before, after)
    )
    losses = [1 - has[intent] / hits for intent, hits in had.items() if hits >= _FEWEST_HITS]
    return (has.total() - had.total()) / len(test), max(losses, default=0.0)


def weeks(
    data: Path, encoder: Encoder, seed: int, bots: Sequence[int], cache: Path
) -> Iterator[Played]:
    """Kept bot by bot, so that a change to the gate's rules is judged without any fitting."""
    cache.mkdir(parents=True, exist_ok=True)
    sets: dict[str, list[Example]] = {}
    for number in track(bots, "Bots"):
        file, name = cache / f"{seed}-{number}.pickle", list(FILES)[number % len(FILES)]
        if not file.exists():
            sets[name] = sets.get(name) or load(data, name)
            rng = np.random.default_rng([seed, number])
            bot = make_bot(sets[name], LARGE.get(number, SIZES[number % len(SIZES)]), encoder, rng)
            file.write_bytes(pickle.dumps([vars(week) for week in play(bot, name, number, rng)]))
        yield from (Played(**week) for week in pickle.loads(file.read_bytes()))


def counts_of(week: Played) -> Counter[str]:
    verdict = decide(week.evidence)
    is_live = goes_live = verdict.outcome == "deployed"
    questions = choose_questions(week.evidence.traffic, verdict.at_risk)
    if verdict.answers_can_settle and questions:
        goes_live = candidate_wins([(q, week.truth[q.text]) for q in questions])
    return Counter(
        {
            "weeks": 1,
            verdict.outcome: 1,
            "live after answers": goes_live,
            "harmful": week.is_harmful,
            "harmful, deployed": week.is_harmful and is_live,
            "harmful, live after answers": week.is_harmful and goes_live,
            "wrong": week.wrong,
            "wrong held": week.wrong_held,
            "right": week.evidence.approvals - week.wrong,
            "right held": week.evidence.held_back - week.wrong_held,
        }
    )


def report(played: Iterator[Played]) -> None:
    rows: dict[tuple[str, str], Counter[str]] = {}
    for week in played:
        counts, sort = counts_of(week), "good" if week.kind in GOOD else "bad"
        size = len({example.intent for example in week.evidence.old})
        band = "up to 10" if size <= 10 else "11 to 30" if size <= 30 else "over 30"
        data = week.data.partition("-")[0]
        for row in week.kind, f"{sort} weeks, {data}", f"{sort} weeks, {band} intents":
            rows.setdefault((week.nlu, row), Counter()).update(counts)
    columns = ["weeks", "deployed", "asked", "refused", "live after answers", "harmful"]
    columns += ["harmful, deployed", "harmful, live after answers"]
    for nlu in "embedded", "spelling":
        print(f"\n| {nlu} | {' | '.join(columns)} | wrong held | right held |")
        names = [*KINDS, *sorted(row for of, row in rows if of == nlu and row not in KINDS)]
        for name, counts in ((name, rows[nlu, name]) for name in names):
            held = [f"{counts[f'{k} held'] / max(counts[k], 1):.1%}" for k in ("wrong", "right")]
            print(f"| {name} | {' | '.join([*(str(int(counts[c])) for c in columns), *held])} |")


@click.command(help=__doc__)
@data_argument
@click.option("--cache", type=Path, required=True, help="A folder for the weeks.")
@click.option("--bot", "bots", type=int, multiple=True, help="Only this one of the 100, from 0.")
@click.option("--seed", default=0, help="The rules were tuned on 1000.")
def main(data: Path, cache: Path, bots: Sequence[int], seed: int) -> None:
    encoder = MemoEncoder(load_encoder(), capacity=100_000)
    report(weeks(data, encoder, seed, bots or range(100), cache))


if __name__ == "__main__":
    main()
