"""Checking the examples that a command was given."""

from pathlib import Path

import click

from labeling.errors import InputError
from labeling.examples import TrainingData
from labeling.text.contradictions import contradictions
from storage.formats.output import printable
from storage.formats.slack_export import is_slack_export


def check_examples(data: TrainingData, path: Path) -> None:
    """Refuse a source with none, and list each text that stands under two intents."""
    if not data.examples:
        raise InputError(f"{path}: holds no examples. {_what_is_expected(path)}")
    for rivals in contradictions(data.examples):
        intents = " and ".join(example.intent for example in rivals)
        line = f"{rivals[0].text[:80]!r} is an example of {intents}; keep it under one of them."
        click.echo(printable(line), err=True)


def _what_is_expected(path: Path) -> str:
    if is_slack_export(path):
        return "It is a Slack export: log its messages with `autolf import`, and label them there"
    if path.is_dir():
        return (
            "A folder is read as a Rasa project, with `nlu:` in its .yml files. "
            "If the examples are in a table, name that file"
        )
    return "It needs texts with their intents, or questions with their answers"
