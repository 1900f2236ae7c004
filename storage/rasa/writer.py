"""Writing examples: into a project, so that the diff is their lines alone, or as a new file."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from labeling.errors import InputError
from labeling.examples import Example, TrainingData
from storage.rasa import layout
from storage.rasa.admission import Admission, AdmissionResult
from storage.rasa.assistant import Assistant, read_assistant
from storage.rasa.markup import annotated, as_written, printable, text_key
from storage.rasa.nlu_file import NluFile
from storage.rasa.nlu_json import edited_json, takes_items
from storage.rasa.nlu_yaml import block_lines, edited_yaml, takes_blocks, takes_lines
from storage.rasa.reader import read_nlu_file, read_nlu_files
from storage.rasa.saving import Rewrite, editing, save
from storage.rasa.source import Source, with_literal_backslashes
from storage.rasa.yaml_tree import parse_yaml

_LOG = logging.getLogger(__name__)


@dataclass(frozen=True)
class Outcome:
    admissions: list[AdmissionResult]
    """One for each example that was to be added, in their order."""
    rewrites: list[Rewrite]

    @property
    def skipped(self) -> list[tuple[Example, str]]:
        return [(example, reason) for example, reason in self.admissions if reason]


def change(
    project: Path,
    add: Iterable[Example] = (),
    remove: Iterable[Example] = (),
    *,
    domain: Path | None = None,
    dry_run: bool = False,
) -> Outcome:
    """Add and remove examples in a project, a folder of data or one file.

    Removing takes the exact text and intent. Removing a text and adding it under another intent
    moves it, with its annotations; if it cannot go there it stays. Raises `InputError`, with
    nothing written, if a file is unreadable or was edited meanwhile, or if examples are to be
    added and `read_assistant` refuses the project. Outside a project, only `domain` guards new
    intents.
    """
    with editing(project):
        return _change(project, read_nlu_files(project), list(add), remove, domain, dry_run)


def sync(project: Path, examples: Iterable[Example], *, domain: Path | None = None) -> Outcome:
    """Make the project hold these examples and no others, apart from those it skips.

    A line that differs from its example only in case, spacing or annotations stays as it is.
    """
    wanted = {(text_key(example.text), example.intent): example for example in examples}
    with editing(project):
        files = read_nlu_files(project)
        held = [((text_key(e.text), e.intent), e) for e in _examples(files)]
        present = {key for key, _ in held}
        add = [example for key, example in wanted.items() if key not in present]
        remove = (example for key, example in held if key not in wanted)
        return _change(project, files, add, remove, domain, dry_run=False)


def _change(
    path: Path,
    files: list[NluFile],
    add: list[Example],
    remove: Iterable[Example],
    domain: Path | None,
    dry_run: bool,
) -> Outcome:
    unwanted = {(text, e.intent) for e in remove for text in (e.text, as_written(e.text))}
    removed = [e for e in dict.fromkeys(_examples(files)) if (e.text, e.intent) in unwanted]
    admissions = []
    if add:
        held = _examples(files + _rest_of_project(path, files))
        is_guarded = domain or layout.project_of(path)
        assistant = read_assistant(path, domain) if is_guarded else Assistant()
        admission = Admission(held, removed, assistant)
        admissions = [admission.judge(example) for example in add]
        removed = [example for example in removed if not admission.stranded(example)]

    added: dict[NluFile, list[Example]] = defaultdict(list)
    admitted = [example for example, reason in admissions if reason is None]
    homes = _homes(path, files, {example.intent for example in admitted})
    for example in admitted:
        added[homes[example.intent]].append(example)
    gone = set(removed)
    # Files that gain come first: a kill between two files may repeat an example, but loses none.
    touched = dict.fromkeys([*added, *(f for f in files if not gone.isdisjoint(_examples([f])))])
    rewrites = [_rewrite(file, added[file], gone) for file in touched]
    if not dry_run:
        save(path, rewrites)
    return Outcome(admissions, rewrites)


def _examples(files: Iterable[NluFile]) -> list[Example]:
    return [entry.example for file in files for entry in file.entries]


def _rest_of_project(path: Path, files: Sequence[NluFile]) -> list[NluFile]:
    """When the target is a part of a project, a duplicate in another part is still one."""
    project = layout.project_of(path)
    if project is None or layout.data_path(path).samefile(project / "data"):
        return []
    own = {file.source.path.resolve() for file in files}
    return [file for file in read_nlu_files(project) if file.source.path.resolve() not in own]


def _homes(path: Path, files: Sequence[NluFile], intents: Iterable[str]) -> dict[str, NluFile]:
    """The file for each intent's new examples: its own, else its siblings', else the largest."""
    sizes = {file: Counter(entry.example.intent for entry in file.entries) for file in files}
    open_blocks = {file: {b.intent for b in file.blocks if takes_lines(b)} for file in files}
    takes_any = {f for f in files if takes_blocks(f) or takes_items(f)}
    new_file = cache(lambda: _new_file(path))

    def fit(intent: str, file: NluFile) -> tuple[int, ...]:
        size, family = sizes[file], intent.partition("/")[0] + "/"
        siblings = "/" in intent and any(name.startswith(family) for name in size)
        alike = sum(count for name, count in size.items() if ("/" in name) == ("/" in intent))
        # On a tie `nlu.yml` wins over `nlu.bak.yml`.
        general = bool(file.root), alike, -len(str(file.source.path))
        return intent in open_blocks[file], size[intent], siblings, *general

    homes = {}
    for intent in intents:
        able = [file for file in files if intent in open_blocks[file] or file in takes_any]
        homes[intent] = max(able, key=partial(fit, intent)) if able else new_file()
    return homes


def _new_file(path: Path) -> NluFile:
    folder = layout.data_path(path)
    if not folder.is_dir():
        raise InputError(f"{path}: has no list of examples that lines can be added to")
    source = Source(layout.unused_file(folder, "nlu"), render_nlu(TrainingData()))
    return NluFile(source, parse_yaml(source))


def _rewrite(file: NluFile, added: Sequence[Example], removed: Set[Example]) -> Rewrite:
    """The edited file, once it has been read back as exactly what was meant."""
    path = file.source.path
    try:
        new = (edited_json if file.source.is_json else edited_yaml)(file, added, removed)
        result = read_nlu_file(new)
    except InputError as error:
        raise InputError(f"nothing was written, because the edit would cause: {error}") from None
    meant = Counter(e for e in _examples([file]) if e not in removed) + Counter(added)
    if not result or (Counter(_examples([result])), *_tables(result)) != (meant, *_tables(file)):
        raise InputError(
            f"{path}: nothing was written, because the edit would change other examples too; "
            "replace the YAML aliases among the examples by copies"
        )
    return Rewrite(file.source if path.exists() else Source(path, ""), new)


def _tables(file: NluFile) -> tuple[dict[str, list[str]], ...]:
    return file.regexes, file.lookups, file.synonyms


def render_nlu(data: TrainingData) -> str:
    """Each text comes once. One that Rasa cannot take is left out, with a warning."""
    admission = Admission([], [], Assistant())
    intents = defaultdict(list)
    for example, reason in map(admission.judge, data.examples):
        if reason is None:
            intents[example.intent].append(annotated(example))
        elif not admission.holds(example):
            _LOG.warning("left out %r (%s): %s", example.text[:80], example.intent, reason)
    blocks = [block_lines("intent", intent, lines) for intent, lines in intents.items()]
    tables = {"synonym": data.synonyms, "regex": data.regexes, "lookup": data.lookups}
    for kind, table in tables.items():
        for name, values in table.items():
            blocks.append(block_lines(kind, printable(name), list(map(printable, values))))
    body = "\n".join("\n".join(lines) + "\n" for lines in blocks)
    return with_literal_backslashes(f'version: "3.1"\n\nnlu:\n{body}')
