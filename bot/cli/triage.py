from dataclasses import asdict
from pathlib import Path

import click

from bot.cli import _options
from labeling.errors import InputError


@click.command()
@click.argument("issues", type=_options.SOURCE)
@click.option(
    "--train",
    required=True,
    type=_options.SOURCE,
    metavar="LABELLED",
    help="Learn from these issues, which have is_bug, or a label such as bug, feature or question.",
)
@click.option(
    "--classifier",
    type=click.Choice(["full", "svm", "nb", "lr", "rf"]),
    default="full",
    show_default=True,
    help="full judges a text by its words, template and meaning. The others are simpler methods "
    "that go by words alone: a support-vector machine, naive Bayes, logistic regression and a "
    "random forest.",
)
@_options.output
@_options.seed
def command(issues: Path, train: Path, classifier: str, output: Path | None, seed: int) -> None:
    """Tell bugs from other issues, by their text and reporter.

    Each row of ISSUES has id, title and body. It may have project, author_association,
    prior_issues, prior_pulls and days_present. You get a row for each, with id, is_bug, confidence,
    and confused (it mixes a fault with a wish).

    \b
    Example:
      autolf triage new.jsonl --train labelled.jsonl
    """
    from labeling.dialogs.triage import Triage
    from storage.formats.chat import read_issues, read_labelled_issues
    from storage.formats.output import check_output, write_rows

    check_output(output, issues, train)
    named = read_issues(issues)
    labelled, labels, bugs = read_labelled_issues(train)
    try:
        triage = Triage.fit(labelled, labels, bug_labels=bugs, classifier=classifier, seed=seed)
    except InputError as error:
        raise InputError(f"{train}: {error}") from None
    columns = ["id", "is_bug", "confidence", "confused", *["label"] * isinstance(labels[0], str)]
    rows = (
        {"id": name, **asdict(opinion), "confidence": round(opinion.confidence, 4)}
        for (name, _), opinion in zip(named, triage.judge([i for _, i in named]), strict=True)
    )
    write_rows(rows, output, columns)
