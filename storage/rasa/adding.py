"""Adding a file of labelled rows to a project, with an account of each row."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from labeling.errors import InputError
from labeling.examples import Example
from labeling.masking import Masker, compile_pattern
from labeling.masking.known import Known, terms_of
from storage.formats.example_rows import example_of
from storage.formats.intent_column import formula_fault, intent_of, spellings
from storage.formats.rows import read_rows
from storage.rasa import layout
from storage.rasa.assistant import read_assistant
from storage.rasa.datasets import is_rasa_source
from storage.rasa.markup import annotated, example_as_written, text_key
from storage.rasa.proposals import EntityProposer
from storage.rasa.reader import read_nlu_files, read_rasa
from storage.rasa.saving import Rewrite
from storage.rasa.writer import change


@dataclass
class RowResult:
    place: str
    text: str
    intent: str | None
    written: str | None = None
    """The example's line, annotations and all."""
    skipped: str | None = None
    """Why there is none."""
    notes: list[str] = field(default_factory=list)


def add_rows(
    rows: Path,
    project: Path,
    *,
    patterns: Sequence[str] | None,
    annotate: bool,
    dry_run: bool,
    domain: Path | None = None,
) -> tuple[list[RowResult], list[Rewrite]]:
    """Every row is read before anything is written. With `patterns=None` nothing is masked."""
    for pattern in patterns or ():
        compile_pattern(pattern)
    if not _is_for_training_data(project):
        raise InputError(f"{project}: not a Rasa project, and holds no Rasa training data")
    read, is_rasa = list(_read(rows)), is_rasa_source(rows)
    assistant = read_assistant(project, domain)
    domain = assistant.domain and assistant.domain.absolute()
    data = read_rasa(layout.project_of(project) or project)
    proposer, known = EntityProposer(data, assistant.duckling_entities), set(data.intents)
    masker = Masker(patterns or (), Known(data.examples, terms_of(data)))
    held = {text_key(example.text) for example in data.examples}

    names = spellings((given.intent for _, given in read if given), known)

    offered = []
    for result, given in read:
        if given is None:
            continue
        result.intent = given.intent if is_rasa else names[given.intent]
        example = example_as_written(replace(given, intent=result.intent))
        # Masked, a text that is there already would come in again as a new one.
        if patterns is not None and text_key(example.text) not in held:
            masked = masker.mask_example(example)
            result.notes += ["masked"] if masked.text != example.text else []
            example = masked
        if annotate and not example.entities:
            example = replace(example, entities=proposer.propose(example.text, example.intent))
        offered.append((result, example))

    outcome = change(project, [example for _, example in offered], domain=domain, dry_run=dry_run)
    for (result, _), (example, reason) in zip(offered, outcome.admissions, strict=True):
        result.skipped = reason
        if reason:
            continue
        result.written = annotated(example)
        if example.intent not in known:
            result.notes.append("a new intent")
        present = {entity.entity for entity in example.entities}
        lacking = [
            name for name in proposer.usually_annotated(example.intent) if name not in present
        ]
        result.notes += [f"no `{name}` found; annotate it if there is one" for name in lacking]
    return [result for result, _ in read], outcome.rewrites


def _is_for_training_data(path: Path) -> bool:
    """A mistyped folder should not get an `nlu.yml`, but an empty one may."""
    return bool(layout.project_of(path) or read_nlu_files(path)) or not any(path.iterdir())


def _read(path: Path) -> Iterator[tuple[RowResult, Example | None]]:
    if is_rasa_source(path):
        if not (examples := read_rasa(path).examples):
            raise InputError(f"{path}: holds no Rasa examples; name a file of rows")
        for number, example in enumerate(examples, 1):
            yield RowResult(f"example {number}", example.text, example.intent), example
        return
    for row in read_rows(path, ("text", "intent")):
        result = RowResult(f"line {row.line}", row.text(), intent_of(row) or None)
        if not result.text.strip():
            result.skipped = "the text is empty"
        elif not result.intent:
            result.skipped = "it has no intent"
        elif row.text("status") == "unknown":
            result.skipped = "its status is `unknown`: it fits no intent"
        else:
            result.skipped = formula_fault(row, "text", "intent")
        yield result, None if result.skipped else example_of(row)
