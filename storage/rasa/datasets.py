"""Reading labelled examples or unlabelled texts from a Rasa source, or else any other file."""

from collections.abc import Iterator
from pathlib import Path

from labeling.errors import InputError
from labeling.examples import TrainingData
from storage.formats.faq import read_sheet
from storage.formats.rows import stream_rows
from storage.formats.slack_export import is_slack_export, read_slack_export
from storage.formats.text_file import first_bytes, format_of


def is_rasa_source(path: Path) -> bool:
    """A folder, YAML, or JSON in Rasa's layout."""
    if format_of(path) == ".json" and path.is_file():
        return b'"rasa_nlu_data"' in first_bytes(path, 4096)
    return path.is_dir() or format_of(path) in (".yml", ".yaml")


def read_examples(path: Path) -> TrainingData:
    if is_rasa_source(path):
        from storage.rasa.reader import read_rasa

        return read_rasa(path)
    return read_sheet(path).data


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
