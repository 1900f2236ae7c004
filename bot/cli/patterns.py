"""`autolf patterns`"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, compress, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from bot.cli import _options
from labeling.errors import InputError
from labeling.examples import TrainingData

if TYPE_CHECKING:
    from labeling.patterns.classifier import Group, PatternClassifier

_TEXTS_TO_FIT_ON = 5000
_TEXTS_AT_ONCE = 1000
_TERMS_SHOWN = 12


@click.command("patterns")
@click.argument("pool", metavar="MESSAGES", type=_options.SOURCE)
@click.option(
    "--train",
    type=_options.SOURCE,
    required=True,
    metavar="LABELLED",
    help="Learn from these labelled messages.",
)
@click.option(
    "--field",
    required=True,
    metavar="NAME",
    help="The true-or-false column of LABELLED that marks the kind. In a Rasa project, an intent.",
)
@click.option(
    "--gazetteer",
    type=_options.SOURCE,
    metavar="FILE",
    help="Lists of words that mean alike, as JSON or YAML, or a Rasa project.",
)
@click.option(
    "--generations",
    type=click.IntRange(0, 1000),
    help="How many rounds to search for each pattern.",
)
@click.option("--language", metavar="CODE", help="The messages' language, if it is not English.")
@_options.encoder
@_options.output
@_options.seed
def command(
    pool: Path,
    train: Path,
    field: str,
    gazetteer: Path | None,
    generations: int | None,
    language: str | None,
    encoder: str | None,
    output: Path | None,
    seed: int,
) -> None:
    """Learn readable patterns that find one kind of message.

    The patterns are printed. You also get a row for each message, with text, matches (the patterns
    that match it), and label (whether it is of that kind).

    \b
    Example:
      autolf patterns reviews.txt --train labelled.csv --field defect
    """
    from labeling.patterns.classifier import PatternClassifier
    from labeling.patterns.evolution import Settings
    from labeling.patterns.features import TextModels
    from labeling.patterns.gazetteer import from_training_data
    from storage.formats.output import check_output, write_rows
    from storage.rasa.datasets import read_pool
    from storage.rasa.gazetteer import read_gazetteer

    check_output(output, pool, train, gazetteer)
    examples, labels, data = _read_labelled(train, field)
    types = read_gazetteer(gazetteer) if gazetteer else from_training_data(data)
    texts = read_pool(pool)
    head = list(islice(texts, _TEXTS_TO_FIT_ON))
    reader = TextModels.for_language(language or data.language, encoder)
    settings = Settings() if generations is None else Settings(generations=generations)
    classifier = PatternClassifier.fit(
        examples, labels, head, reader, types, settings=settings, seed=seed
    )
    write_rows(_rows(classifier, chain(head, texts)), output, ("text", "matches", "label"))
    _print_patterns(classifier.group, examples, labels)


def _read_labelled(path: Path, field: str) -> tuple[list[str], list[bool], TrainingData]:
    from storage.formats.rows import read_rows
    from storage.rasa.datasets import is_rasa_source, read_examples

    if is_rasa_source(path):
        data = read_examples(path)
        if field not in data.intents:
            raise InputError(f"{path}: no positive example, as there is no intent {field!r}")
        examples = [(example.text, example.intent == field) for example in data.examples]
    else:
        data = TrainingData()
        rows = [row for row in read_rows(path, ("text", field)) if row.text().strip()]
        examples = [(row.text(), row.flag(field)) for row in rows if row.text(field).strip()]
        if unlabelled := len(rows) - len(examples):
            click.echo(f"{path}: left out {unlabelled:,} rows with an empty {field!r}", err=True)
    labels = [label for _, label in examples]
    for wanted, kind in ((True, "positive"), (False, "negative")):
        if wanted not in labels:
            cause = f"{field!r} is {str(wanted).lower()} for no text"
            raise InputError(f"{path}: no {kind} example to learn from: {cause}")
    return [text for text, _ in examples], labels, data


def _rows(classifier: "PatternClassifier", texts: Iterable[str]) -> Iterator[dict[str, Any]]:
    from labeling.batches import batched
    from labeling.progress import track

    names = [str(pattern) for pattern in classifier.group.patterns]
    for batch in batched(track(texts, "Labelling"), _TEXTS_AT_ONCE):
        results = zip(batch, classifier.group.match(batch), classifier.label(batch), strict=True)
        for text, fired, label in results:
            yield {"text": text, "matches": list(compress(names, fired)), "label": bool(label)}


def _print_patterns(group: "Group", texts: Sequence[str], labels: Sequence[bool]) -> None:
    from storage.formats.output import printable

    def measures(fired: Any) -> str:
        right = sum(compress(labels, fired))
        return f"{right / fired.sum():9.0%} {right / sum(labels):7.0%}"

    fired = group.match(texts)
    lines = ["No pattern was found that also works on examples kept out of the search."]
    if group.found:
        lines = ["precision  recall  held out  pattern"]
        for found, column in zip(group.found, fired.T, strict=True):
            held_out = f"{found.held_out_right}/{found.held_out_matched}"
            lines.append(f"{measures(column)} {held_out:>9}  {found.pattern}")
        lines.append(f"{measures(fired.any(axis=1))} {'':9}  all, on the labelled examples")
    for name, terms in group.gazetteer.items():
        more = f" and {len(terms) - _TERMS_SHOWN:,} more" if len(terms) > _TERMS_SHOWN else ""
        lines.append(f"@{name}: {', '.join(terms[:_TERMS_SHOWN])}{more}")
    click.echo("\n".join(map(printable, lines)), err=True)
