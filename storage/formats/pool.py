"""Unlabelled texts."""

from collections.abc import Iterator
from pathlib import Path

from labeling.errors import InputError
from storage.formats.examples import is_rasa_source, read_examples
from storage.formats.rows import stream_rows
from storage.formats.slack_export import is_slack_export, read_slack_export


def read_pool(path: Path) -> Iterator[str]:
    """Stream the texts in order, an empty one too. Labels are never looked at."""
    if is_slack_export(path):
        messages = read_slack_export(path)
        return (message.text for message in messages if not (message.is_bot or message.is_outsider))
    if is_rasa_source(path):
        examples = read_examples(path).examples
        if path.is_dir() and not examples:
            raise InputError(
                f"{path}: this folder holds no Slack export and no Rasa examples; name a file"
            )
        return (example.text for example in examples)
    return (row.text() for row in stream_rows(path, ("text",)))
