from pathlib import Path

import click

from bot.cli import _options

_COLUMNS = (
    "id",
    "is_bug",
    "confidence",
    "title",
    "observed",
    "expected",
    "steps",
    "description",
    "environment",
)


@click.command()
@click.argument("dialogs", type=_options.SOURCE)
@click.option(
    "--train",
    type=_options.SOURCE,
    metavar="DIALOGS",
    help="Learn what a bug is from these dialogs (messages, is_bug) instead.",
)
@click.option(
    "--sentences",
    type=_options.SOURCE,
    metavar="FILE",
    help="Learn to sort sentences from these (text, label) instead. "
    "A label is OB (what happened), EB (what was expected), SR (steps) or other.",
)
@_options.output
@_options.seed
def command(
    dialogs: Path, train: Path | None, sentences: Path | None, output: Path | None, seed: int
) -> None:
    """Find the bug reports in a file of dialogs, and draft them.

    Each row of DIALOGS has id and messages. Whoever wrote a dialog's first message counts as the
    reporter. You get a row for each, with is_bug, confidence, a title, and its sentences sorted
    into the parts of a report.

    \b
    Example:
      autolf reports dialogs.jsonl
    """
    from labeling.dialogs.detect import BUG, Detector
    from labeling.dialogs.draft import draft_reports
    from labeling.dialogs.parts import Sorter
    from storage.formats.chat import read_dialogs, read_labelled_dialogs, read_sentences
    from storage.formats.output import check_output, write_rows

    check_output(output, dialogs, train, sentences)
    named = list(read_dialogs(dialogs))
    labelled_dialogs = read_labelled_dialogs(train) if train else None
    labelled_sentences = read_sentences(sentences) if sentences else None
    detector = Detector.fit(*labelled_dialogs, seed) if labelled_dialogs else Detector.load()
    sorter = Sorter.fit(*labelled_sentences, seed) if labelled_sentences else Sorter.load()

    talks = [dialog for _, dialog in named]
    chances = detector.probabilities(talks).round(4).tolist()
    rows = (
        {
            "id": name,
            "is_bug": chance >= BUG,
            "confidence": chance,
            "title": draft.title,
            **draft.parts,
        }
        for (name, _), chance, draft in zip(
            named, chances, draft_reports(talks, sorter), strict=True
        )
    )
    write_rows(rows, output, _COLUMNS)
