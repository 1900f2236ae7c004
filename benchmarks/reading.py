"""How much better the NLU gets for each message that a maintainer reads."""

import argparse
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from benchmarks import competitor
from benchmarks.labeler_tasks import OUT_OF_SCOPE, rows
from benchmarks.reviewer import Review
from labeling.encoder import Encoder, MemoEncoder, load_encoder
from labeling.examples import Example, TrainingData
from labeling.intents import Labeler
from labeling.intents.selection import Candidate, plan_review
from labeling.text import normalize

SETS = ("banking77", "clinc150")
HEADLINE, STEP, LAST, LAST_OF_INBOX, INBOX_BATCH = 500, 100, 1000, 1500, 50
PLOT = Path(__file__).parent.parent / "docs" / "images" / "reading.png"

Curve = dict[int, float]


@dataclass
class Judge:
    """The competitor's classifier, scored on the test rows that have an intent."""

    test: Sequence[Example]
    _vectors: dict[str, np.ndarray] = field(default_factory=dict)

    def embed(self, examples: Sequence[Example]) -> np.ndarray:
        if new := sorted({each.text for each in examples} - self._vectors.keys()):
            self._vectors.update(zip(new, competitor.embed(new), strict=True))
        return np.array([self._vectors[each.text] for each in examples])

    def accuracy(self, examples: Sequence[Example]) -> float:
        test = [each for each in self.test if each.intent != OUT_OF_SCOPE]
        model = competitor.fit(self.embed(examples), [each.intent for each in examples])
        return 100 * model.score(self.embed(test), [each.intent for each in test])


def shuffled(examples: Sequence[Example], seed: int) -> list[Example]:
    return [examples[row] for row in np.random.default_rng(seed).permutation(len(examples))]


def inbox(seed: Sequence[Example], traffic: Sequence[Example], judge: Judge) -> Curve:
    """The competitor's review: lowest confidence first, retrained after each batch."""
    examples, known = list(seed), {normalize(each.text) for each in seed}
    pool = [each for each in traffic if normalize(each.text) not in known]
    vectors, curve = judge.embed(pool), {0: judge.accuracy(seed)}
    waiting = np.arange(len(pool))
    for reads in range(INBOX_BATCH, LAST_OF_INBOX + 1, INBOX_BATCH):
        model = competitor.fit(judge.embed(examples), [each.intent for each in examples])
        waiting = waiting[np.argsort(model.predict_proba(vectors[waiting]).max(axis=1))]
        read, waiting = waiting[:INBOX_BATCH], waiting[INBOX_BATCH:]
        examples += [pool[row] for row in read if pool[row].intent != OUT_OF_SCOPE]
        if reads % STEP == 0:
            curve[reads] = judge.accuracy(examples)
    return curve


def summary(review: Review) -> str:
    right = review.unread_right()
    unread = f"{len(right)} unread" + (f", {100 * np.mean(right):.1f}% right" if right else "")
    dismissed = sum(answer.fits_no_intent for answer in review.answers)
    return f"{len(review.answers)} read ({dismissed} fit no intent), {unread}, {review.verdicts}"


def curves(data: Path, encoder: Encoder, runs: int) -> None:
    """The first run goes on to `LAST` reads and is plotted; the others stop at the headline."""
    plotted = {}
    for name in SETS:
        seed, traffic = rows(data, f"{name}/train_5"), rows(data, f"{name}/train")
        judge = Judge(rows(data, f"{name}/test"))
        theirs = inbox(seed, traffic, judge)
        print(name, "inbox", {reads: round(accuracy, 1) for reads, accuracy in theirs.items()})
        for run in range(runs):
            review, ours = Review(seed, encoder, run), {0: theirs[0]}
            review.log(shuffled(traffic, run))
            for reads in range(STEP, LAST + 1, STEP) if run == 0 else [HEADLINE]:
                review.read(reads - len(review.answers))
                ours[reads] = judge.accuracy(review.examples)
                print(f"{name} run {run}: {ours[reads]:.1f}% after {summary(review)}")
            plotted.setdefault(name, (ours, theirs))
    plot(plotted)


def plot(plotted: dict[str, tuple[Curve, Curve]]) -> None:
    figure = Figure(figsize=(10, 3.8), layout="constrained")
    panels = figure.subplots(1, len(plotted))
    styles = (("autolf", "tab:blue"), ("Inbox sorted by lowest confidence", "0.5"))
    for panel, (name, both) in zip(panels, plotted.items(), strict=True):
        for curve, (label, colour), shift in zip(both, styles, ((-26, 6), (4, -13)), strict=True):
            panel.plot(list(curve), list(curve.values()), ".-", color=colour, label=label)
            point = HEADLINE, curve[HEADLINE]
            panel.annotate(f"{point[1]:.1f}", point, shift, textcoords="offset points", c=colour)
        panel.axvline(HEADLINE, color="0.7", linewidth=0.8, linestyle=":")
        panel.set(title=name, xlabel="Messages read", ylabel="NLU accuracy (%)")
        panel.spines[["top", "right"]].set_visible(False)
        panel.grid(axis="y", alpha=0.3)
    panels[0].legend(frameon=False, loc="lower right")
    PLOT.parent.mkdir(exist_ok=True)
    figure.savefig(PLOT, dpi=130)


def foreign(data: Path, encoder: Encoder) -> None:
    """Traffic of which much fits no intent."""
    clinc = rows(data, "clinc150/valid") + rows(data, "clinc150/test")
    strays = [each for each in clinc if each.intent == OUT_OF_SCOPE]
    fitting = shuffled([each for each in clinc if each.intent != OUT_OF_SCOPE], 0)
    banking = rows(data, "banking77/train_5")
    gone = np.random.default_rng(2).permutation(TrainingData(tuple(banking)).intents)[:20]
    cases = {
        name: (rows(data, f"{name}/train"), rows(data, f"{name}/test"))
        for name in ("hint3-curekart", "hint3-sofmattress")
    } | {
        "clinc150, a third foreign": (
            rows(data, "clinc150/train_5"),
            strays + fitting[: 2 * len(strays)],
        ),
        "banking77, 20 intents unknown": (
            [each for each in banking if each.intent not in gone],
            rows(data, "banking77/test"),
        ),
    }
    for name, (seed, traffic) in cases.items():
        review = Review(seed, encoder, 0)
        review.log(traffic)
        review.read(HEADLINE)
        print(f"{name}: {summary(review)}")


def outage() -> list[Example]:
    """800 model-written near-duplicates."""
    openings = ("", "hi, ", "hello ", "help! ", "hey ", "urgent: ", "um ", "excuse me, ")
    subjects = ("my card payment", "my payment", "the card payment", "a card payment", "payment")
    verbs = ("was declined", "got declined", "is declined", "keeps being declined")
    endings = ("", " again", " today", ", why?", " just now")
    return [
        Example(f"{opening}{subject} {verb}{ending}", "declined_card_payment")
        for opening, subject, verb, ending in product(openings, subjects, verbs, endings)
    ]


def weeks(data: Path, encoder: Encoder) -> None:
    """Half a year of 50 reads a week, one answer in twenty wrong, and no gate to catch a loss."""
    traffic, judge = shuffled(rows(data, "banking77/train"), 0), Judge(rows(data, "banking77/test"))
    review = Review(rows(data, "banking77/train_5"), encoder, 0, slips=0.05)
    flood = {each.text for each in outage()}
    print(f"week 0: {judge.accuracy(review.examples):.1f}%")
    for week in range(1, 27):
        review.log(traffic[week - 1 :: 26] + (outage() if week == 16 else []))
        review.read(0 if week in (10, 11, 12) else 50)
        taken = [each.read for each in review.examples if each.text in flood]
        print(
            f"week {week}: {judge.accuracy(review.examples):.1f}% after {summary(review)}; "
            f"of the outage, {sum(taken)} read and {len(taken) - sum(taken)} unread"
        )


def speed(data: Path, encoder: Encoder) -> None:
    """One plan with a group, the vectors being at hand."""
    seed = rows(data, "clinc150/train_10")
    texts = [each.text for part in ("train", "test") for each in rows(data, f"clinc150/{part}")]
    labels = Labeler.fit(TrainingData(tuple(seed)), texts, encoder).label(texts)
    candidates = [Candidate(*pair) for pair in zip(texts, labels, strict=True)]
    for size in (2_000, 20_000, 100_000):
        start = time.process_time()
        plan_review((candidates * 5)[:size], seed, encoder, read_since_sample=LAST)
        print(f"{size} texts: {time.process_time() - start:.2f} CPU-seconds")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["curves", "foreign", "weeks", "speed"])
    parser.add_argument("data", type=Path, nargs="?", default=Path("../shared/data"))
    parser.add_argument("--runs", type=int, default=1)
    given = parser.parse_args()
    encoder = MemoEncoder(load_encoder())
    if given.part == "curves":
        curves(given.data, encoder, given.runs)
    else:
        {"foreign": foreign, "weeks": weeks, "speed": speed}[given.part](given.data, encoder)


if __name__ == "__main__":
    main()
