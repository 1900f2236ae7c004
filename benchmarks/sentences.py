"""Sorting a report's sentences under its headings. `--rebuild` fits the shipped weights."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import click
import numpy as np

from benchmarks.command_line import data_argument
from benchmarks.labelled_talk import Talk, read_talks, talk_of
from benchmarks.sorter_fitting import fit_sorter
from labeling.dialogs.detect import Detector
from labeling.dialogs.draft import NEEDED, Draft, draft_reports
from labeling.dialogs.messages import Dialog
from labeling.dialogs.parts import PARTS, Sorter
from labeling.dialogs.statements import statements_of
from labeling.models.folds import assign_folds
from labeling.text.sentences import sentence_spans
from storage.formats.chat import read_labelled_dialogs, read_sentences
from storage.formats.rows import read_rows

CONVERSATIONS = ("train_office", "train_products", "train_technical", "train_rambling")
TRAINING = (*CONVERSATIONS, "train_sentences")


def f1_by_part(talks: Sequence[Talk], drafts: Sequence[Draft]) -> dict[str, float]:
    """A sentence that the draft lacks is missed, and one that it should lack is wrong."""
    labelled: Counter[str] = Counter()
    found: Counter[str] = Counter()
    right: Counter[str] = Counter()
    for talk, draft in zip(talks, drafts, strict=True):
        for own in talk.labelled:
            labelled.update(role for text, role in own for _ in sentence_spans(text, False))
        for sentence in draft.sentences:
            role = talk.role_of(sentence.text, sentence.message)
            found[sentence.part] += 1
            right[role] += role == sentence.part
    return {part: 200 * right[part] / max(1, labelled[part] + found[part]) for part in NEEDED}


def show(name: str, talks: Sequence[Talk], drafts: Sequence[Draft]) -> None:
    each = list(f1_by_part(talks, drafts).values())
    print(f"  {name:48} mean F1 {np.mean(each):.1f}  {np.round(each, 1)}")


def show_the_rest(talks: Sequence[Talk], drafts: Sequence[Draft]) -> None:
    counts: Counter[str] = Counter()
    for talk, draft in zip(talks, drafts, strict=True):
        said = [
            (message.author, role)
            for message, own in zip(talk.dialog, talk.labelled, strict=True)
            for _, role in own
        ]
        people = {author for author, role in said if role in ("observed", "me too")}
        counts["conversations"] += 1
        counts["with the right count of people"] += len(people) == len(draft.affected)
        counts["with a labelled environment"] += (given := any(r == "environment" for _, r in said))
        counts["of those, drafted with one"] += given and bool(draft.parts["environment"])
        counts["asides"] += sum(role == "aside" for _, role in said)
        counts["of those, in a draft"] += sum(
            talk.role_of(s.text, s.message) == "aside" for s in draft.sentences
        )
    print("   ", "; ".join(f"{name}: {count}" for name, count in counts.items()))


def drafted(talks: Sequence[Talk], sorter: Sorter) -> list[Draft]:
    return draft_reports([talk.dialog for talk in talks], sorter, [talk.start for talk in talks])


def training_talks(without: str = "") -> list[Talk]:
    return [talk for name in TRAINING if name != without for talk in read_talks(name)]


def without_bugs(folder: Path) -> list[Dialog]:
    dialogs, flags = read_labelled_dialogs(folder / "dialogs.jsonl")
    return [dialog[:8] for dialog, is_bug in zip(dialogs, flags, strict=True) if not is_bug]


def real_helpers(dialogs: Sequence[Dialog]) -> None:
    said = sum(not each.by_reporter for dialog in dialogs for each in statements_of(dialog, 0))
    quoted = sum(
        dialog[sentence.message].author != dialog[0].author
        for dialog, draft in zip(dialogs, draft_reports(dialogs, Sorter.load()), strict=True)
        for sentence in draft.sentences
    )
    print(f"  in unseen dialogs with no bug, {quoted} of others' {said} sentences would be quoted")


def everyday(public: Sequence[tuple[str, str]], helped: Sequence[Dialog], shown: int) -> None:
    print("everyday conversations:", *NEEDED)
    talks, drafts = [], []
    for name in CONVERSATIONS:
        talks += (left_out := read_talks(name))
        drafts += drafted(left_out, fit_sorter(training_talks(name), public, helped))
    show("each training file left out in turn", talks, drafts)
    show_the_rest(talks, drafts)

    talks, sorter = read_talks("test"), Sorter.load()
    dialogs = [talk.dialog for talk in talks]
    show("test, from the labelled message", talks, drafted(talks, sorter))
    starts = [found.bug.position for found in Detector.load().find(dialogs)]
    drafts = draft_reports(dialogs, sorter, starts)
    show("test, from the message that the detector finds", talks, drafts)
    show_the_rest(talks, drafts)
    for draft in drafts[:shown]:
        print(f"\n{draft.title} ({len(draft.affected)})")
        print(*(f"  {s.part:12} {s.text}" for s in draft.sentences), sep="\n")


def buglistener(path: Path, helped: Sequence[Dialog]) -> None:
    public, rows = list(zip(*read_sentences(path), strict=True)), list(read_rows(path))
    labels = np.array([PARTS.index(part) for _, part in public])
    alone = [statements_of(talk_of([("a", [one])]).dialog, 0) for one in public]

    def sorted_by(sorter: Sorter, among: np.ndarray) -> list[int]:
        """A text that is split goes by its longest sentence."""
        return [
            int(chances[np.argmax([len(s.text) for s in alone[at]])].argmax()) if alone[at] else -1
            for at, chances in zip(
                among, sorter.probabilities([alone[at] for at in among]), strict=True
            )
        ]

    def score(name: str, found: np.ndarray) -> None:
        both = [((found == part) & (labels == part)).sum() for part in range(3)]
        each = [200 * n / ((found == p).sum() + (labels == p).sum()) for p, n in enumerate(both)]
        print(f"  {name:48} mean F1 {np.mean(each):.1f}  {np.round(each, 1)}")

    print("BugListener's sentences:", *NEEDED)
    dialogs = [row["dialog_id"] or row["id"] for row in rows]
    for name, folds, is_own in (
        ("--sentences, the source's folds", np.array([row["fold"] for row in rows]), True),
        ("--sentences, folds of whole dialogs", assign_folds(labels, 10, 0, dialogs), True),
        ("as shipped, three folds of whole dialogs", assign_folds(labels, 3, 0, dialogs), False),
    ):
        found = np.empty_like(labels)
        for fold in np.unique(folds):
            seen = [public[at] for at in np.flatnonzero(folds != fold)]
            texts, parts = zip(*seen, strict=True)
            sorter = (
                Sorter.fit(texts, parts) if is_own else fit_sorter(training_talks(), seen, helped)
            )
            found[folds == fold] = sorted_by(sorter, np.flatnonzero(folds == fold))
        # This data counts the environment among the steps.
        score(name, np.where(found == PARTS.index("environment"), PARTS.index("steps"), found))


@click.command(help=__doc__)
@data_argument
@click.option("--rebuild", is_flag=True, help="Fit on the training data, save the weights, stop.")
@click.option("--only", type=click.Choice(["everyday", "buglistener"]))
@click.option("--show", "shown", default=0, help="Print this many of the test's drafts.")
def main(data: Path, rebuild: bool, only: str | None, shown: int) -> None:
    path = data / "chat/buglistener/sentences.jsonl"
    public = list(zip(*read_sentences(path), strict=True))
    no_bug = without_bugs(path.parent)
    helped = no_bug[::3]
    if rebuild:
        fit_sorter(training_talks(), public, helped).save(Sorter.SHIPPED)
        return
    if only in (None, "everyday"):
        everyday(public, helped, shown)
    if only in (None, "buglistener"):
        buglistener(path, helped)
        real_helpers(no_bug[2::3])


if __name__ == "__main__":
    main()
