"""Writing out what a workspace holds."""

from dataclasses import asdict, replace
from datetime import UTC, datetime
from pathlib import Path

from bot.training.data import read_training
from bot.workspace import Workspace
from labeling.atomic import check_writable, replacing
from labeling.errors import InputError
from labeling.examples import Example, TrainingData
from storage.db import answers, decisions, messages
from storage.formats.output import check_output, write_rows

_EXAMPLE_COLUMNS = ["text", "intent", "entities", "read"]
_QUERY_COLUMNS = ["text", "intent", "confidence", "model", "kind", "channel", "user", "sent_at"]


def export(workspace: Workspace, what: str, output: Path | None) -> None:
    is_for_rasa = output is not None and output.suffix.lower() in (".yml", ".yaml")
    if output and workspace.train and output.resolve().is_relative_to(workspace.train.resolve()):
        _refuse_training_file(workspace.train, output, is_for_rasa)
    if not is_for_rasa:
        check_output(output)
    if what == "queries":
        if is_for_rasa:
            raise InputError("the log is not training data; export it as .jsonl or .csv")
        rows = (
            {**row, "sent_at": _moment(row["sent_at"])}
            for row in messages.all_queries(workspace.db)
        )
        write_rows(rows, output, _QUERY_COLUMNS)
        return

    data = read_training(workspace).data
    if what == "faq":
        if is_for_rasa:
            raise InputError("the FAQ is a sheet; export it as .csv, .xlsx or .jsonl")
        write_rows(_faq_rows(workspace, data), output, ["question", "answer", "intent", "title"])
        return
    approvals = [a for a in decisions.approvals(workspace.db) if a.stands]
    if output and is_for_rasa:
        only_approved = replace(data, examples=tuple(approval.example for approval in approvals))
        _write_rasa(data if what == "training" else only_approved, output)
    elif what == "training":
        write_rows(map(_example_row, data.examples), output, _EXAMPLE_COLUMNS)
    else:
        rows = (
            {**_example_row(a.example), "approved_by": a.maintainer, "approved_at": _moment(a.at)}
            for a in approvals
        )
        write_rows(rows, output, [*_EXAMPLE_COLUMNS, "approved_by", "approved_at"])


def _faq_rows(workspace: Workspace, data: TrainingData) -> list[dict[str, str]]:
    """Without the questions that nobody read, since loading a sheet vouches for every row."""
    known, titles = answers.by_intent(workspace.db), answers.titles(workspace.db)
    order = {name: n for n, name in enumerate(dict.fromkeys(e.intent for e in data.examples))}
    return [
        {
            "question": e.text,
            "answer": known[e.intent],
            "intent": e.intent,
            "title": titles[e.intent],
        }
        for e in sorted(data.examples, key=lambda example: order[example.intent])
        if e.read and e.intent in known
    ]


def _refuse_training_file(train: Path, output: Path, is_for_rasa: bool) -> None:
    is_loaded_by_rasa = output.resolve().is_relative_to((train / "data").resolve())
    if (
        output.resolve() == train.resolve()
        or is_loaded_by_rasa
        or (is_for_rasa and output.exists())
    ):
        raise InputError(f"{output}: this is part of the training files; export to another place")


def _write_rasa(data: TrainingData, output: Path) -> None:
    from storage.rasa.writer import render_nlu

    check_writable(output)
    with replacing(output) as file:
        file.write(render_nlu(data).encode())


def _example_row(example: Example) -> dict[str, object]:
    row = asdict(example)
    entities = [{k: v for k, v in entity.items() if v is not None} for entity in row["entities"]]
    return {**row, "entities": entities}


def _moment(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds")
