"""From a pool's file to a file of labels."""

import sys
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from bot.bulk.stream import Workers, label_stream, local_workers, take
from bot.examples import check_examples
from labeling.atomic import check_writable
from labeling.encoder import MemoEncoder, load_encoder
from labeling.encoder.languages import choose_encoder
from labeling.intents import Labeler, Recipe, Rules
from labeling.intents.bulk import BulkLabel, BulkLabeler, Shortcut
from labeling.progress import track
from storage.formats.functions import read_rules
from storage.formats.output import write_rows
from storage.rasa.datasets import read_examples, read_pool

_SIZE_TO_FIT_ON = 100_000_000
"""About 200,000 short texts. The rest of a longer pool is only labelled."""


def fit_and_label(
    pool: Path,
    train: Path,
    output: Path | None,
    *,
    recipe: Recipe,
    encoder: str | None,
    seed: int,
    save: Path | None,
    rules: Path | None,
) -> None:
    if save:
        check_writable(save)
    data = read_examples(train)
    check_examples(data, train)
    own = read_rules(rules, data.intents) if rules else Rules()
    texts = read_pool(pool)  # read once, since it may be a pipe
    head = take(texts, _SIZE_TO_FIT_ON)
    memo = MemoEncoder(load_encoder(encoder or choose_encoder(data, head)))
    labeler = Labeler.fit(data, head, memo, recipe=recipe, rules=own, seed=seed)
    with local_workers(BulkLabeler(labeler)) as workers:
        labelled: Iterable[tuple[str, BulkLabel]] = label_stream(head, workers)
        if save:
            labelled = list(track(labelled, "Labelling", len(head)))
            examples = label_stream((example.text for example in data.examples), workers)
            shortcut = Shortcut.fit(labeler, dict(chain(examples, labelled)), seed)
            labeler.save(save)
            shortcut.save(save)
        _write(chain(labelled, label_stream(texts, workers)), output)


def label_file(pool: Path, workers: Workers, output: Path | None) -> None:
    _write(label_stream(read_pool(pool), workers), output)


def _write(labelled: Iterator[tuple[str, BulkLabel]], output: Path | None) -> None:
    columns = ("text", *BulkLabel._fields)
    rows = (dict(zip(columns, (text, *label), strict=True)) for text, label in labelled)
    is_on_screen = output is None and sys.stdout.isatty()  # a bar would run through the table
    write_rows(rows if is_on_screen else track(rows, "Labelling"), output, columns)
