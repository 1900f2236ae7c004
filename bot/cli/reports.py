from dataclasses import replace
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
    "is_request",
    "group",
)
_BATCH = 200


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
    """Find bug reports and requests in dialogs, and draft them.

    Each row of DIALOGS has id and messages. Whoever tells of the fault counts as the reporter.
    You get a row for each, with is_bug, confidence, a title, its sentences sorted into the parts
    of a report, is_request, and a group that is equal for requests for the same thing.

    \b
    Example:
      autolf reports dialogs.jsonl
    """
    from labeling.batches import batched
    from labeling.dialogs.detect import BUG, Detector
    from labeling.dialogs.draft import Draft, draft_reports
    from labeling.dialogs.findings import Findings
    from labeling.dialogs.parts import Sorter
    from labeling.dialogs.titles import request_title
    from labeling.encoder.english import english_encoder
    from labeling.encoder.layers import MemoLayers
    from labeling.patterns.grouping import group_by_meaning
    from labeling.progress import track
    from storage.formats.chat import read_dialogs, read_labelled_dialogs, read_sentences
    from storage.formats.output import check_output, write_rows

    check_output(output, dialogs, train, sentences)
    named = list(read_dialogs(dialogs))
    labelled_dialogs = read_labelled_dialogs(train) if train else None
    labelled_sentences = read_sentences(sentences) if sentences else None
    detector = Detector.fit(*labelled_dialogs, seed) if labelled_dialogs else Detector.load()
    sorter = Sorter.fit(*labelled_sentences, seed) if labelled_sentences else Sorter.load()

    encoder = english_encoder()
    read: list[tuple[Findings, Draft]] = []
    for batch in batched(track([dialog for _, dialog in named], "Reading"), _BATCH):
        # Both models read the same sentences, and encoding them is most of the work.
        layers = MemoLayers(encoder)
        found = detector.reading_through(layers).find(batch)
        starts = [each.bug.position for each in found]
        drafts = draft_reports(batch, replace(sorter, encoder=layers), starts)
        read += zip(found, drafts, strict=True)
    asked = [each.request.sentence for each, _ in read if each.requests]
    groups = iter(group_by_meaning(asked, encoder))
    rows = (
        {
            "id": name,
            "is_bug": each.bug.probability >= BUG,
            "confidence": round(each.bug.probability, 4),
            "title": request_title(each.request.sentence)
            if each.requests and each.bug.probability < BUG
            else draft.title,
            **draft.parts,
            "is_request": bool(each.requests),
            "group": next(groups) if each.requests else None,
        }
        for (name, _), (each, draft) in zip(named, read, strict=True)
    )
    write_rows(rows, output, _COLUMNS)
