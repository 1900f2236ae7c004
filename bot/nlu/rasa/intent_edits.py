"""The maintainers' changes of intents, on their way into the project and out of it again."""

import json
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from difflib import SequenceMatcher
from pathlib import Path

from bot.nlu.interface import FileChanges
from labeling.atomic import replacing
from labeling.errors import InputError
from labeling.examples import Example
from storage.formats.intent_edit import IntentEdit
from storage.rasa.mentions import within
from storage.rasa.reshaping import Reshaping, Unsafe
from storage.rasa.saving import Rewrite, editing, save
from storage.rasa.source import Source, Splice
from storage.rasa.yaml_tree import parse_yaml


class WaitingEdits:
    """They reach the project as examples do, with a deployment.

    An edit is made only if the examples call for it, so the gate can train the project as it was.
    """

    def __init__(self, pending: Callable[[], Sequence[IntentEdit]], folder: Path) -> None:
        self.pending = pending
        self._folder = folder / "intent-edits"

    def answered(self, intents: Iterable[str]) -> set[str]:
        """These intents, and those that the edits give the same replies."""
        found = set(intents)
        for edit in self.pending():
            if not edit.is_withdrawn:
                found.update([edit.new] if edit.old in found else [])
            elif edit.kind == "rename" or self._record_of(edit).exists():
                found.add(edit.old)
        return found

    def write_into(
        self, project: Path, domain: Path | None, examples: Sequence[Example], *, for_good: bool
    ) -> Callable[[Example], Example]:
        """Returns what has become of a line that the files had. Raises `InputError`."""
        if not (edits := self.pending()):
            return lambda example: example
        with editing(project):
            files = Reshaping(project, domain)
            first, names = files.files, dict[str, str]()
            for edit, rewrites in self._apply(files, edits, examples):
                if for_good and edit.kind in ("merge", "delete") and not edit.is_withdrawn:
                    self._record(edit, project, rewrites)
                if renaming := _renaming(edit):
                    old, new = renaming
                    names = {old: new} | {a: new if b == old else b for a, b in names.items()}
            save(project, files.rewrites_since(first))
        return lambda example: replace(example, intent=names.get(example.intent, example.intent))

    def preview(
        self,
        project: Path,
        domain: Path | None,
        wanted: Sequence[IntentEdit],
        before: Sequence[Example],
        after: Sequence[Example],
    ) -> FileChanges:
        """What these edits would do once the pending ones are made. Nothing is written."""
        files = Reshaping(project, domain)
        self._apply(files, self.pending(), before)
        first = files.files
        try:
            for position, edit in enumerate(wanted):
                _make(files, edit, _before_renames(after, wanted[position + 1 :]))
        except Unsafe as error:
            return FileChanges(obstacles=error.places)
        rewrites = files.rewrites_since(first)
        return FileChanges({within(project, str(r.new.path)): _changed_lines(r) for r in rewrites})

    def _apply(
        self, files: Reshaping, edits: Sequence[IntentEdit], examples: Sequence[Example]
    ) -> list[tuple[IntentEdit, list[Rewrite]]]:
        made = []
        for position, edit in enumerate(edits):
            first, then = files.files, _before_renames(examples, edits[position + 1 :])
            try:
                if edit.is_withdrawn:
                    self._take_out(files, edit, then)
                elif _is_called_for(edit, {example.intent for example in then}, files):
                    _make(files, edit, then)
            except Unsafe as error:
                doing = "undoing the change" if edit.is_withdrawn else "the change"
                raise InputError(
                    f"{doing} of the intent {edit.old} is no longer safe: {error}. Mend these "
                    "places, or take that step back in /autolf history."
                ) from None
            if rewrites := files.rewrites_since(first):
                made.append((edit, rewrites))
        return made

    def _take_out(self, files: Reshaping, edit: IntentEdit, examples: Sequence[Example]) -> None:
        intents = {example.intent for example in examples}
        if edit.kind == "split":
            if edit.new not in intents and files.knows(edit.new):
                # A part that people have given replies of its own stays in the domain.
                with suppress(Unsafe):
                    files.merge(edit.new, edit.old)
        elif edit.old not in intents or files.knows(edit.old):
            return
        elif edit.kind == "rename":
            files.rename(edit.new, edit.old)
        else:
            self._restore(files, edit)
            if edit.kind == "merge":
                files.take_blocks_back(edit.new, edit.old, examples)

    def _record_of(self, edit: IntentEdit) -> Path:
        return self._folder / f"{edit.change}.json"

    def _record(self, edit: IntentEdit, project: Path, rewrites: Sequence[Rewrite]) -> None:
        """The domain, rules and stories before and after it, since it takes lines away."""
        texts = {
            within(project, str(rewrite.new.path)): [*map(_without_examples, rewrite)]
            for rewrite in rewrites
        }
        self._folder.mkdir(exist_ok=True)
        with replacing(self._record_of(edit)) as file:
            file.write(json.dumps({k: v for k, v in texts.items() if v[0] != v[1]}).encode())

    def _restore(self, files: Reshaping, edit: IntentEdit) -> None:
        if not (record := self._record_of(edit)).exists():
            return
        for name, (before, after) in json.loads(record.read_bytes()).items():
            path = (files.project / name).resolve()
            source = files.files.get(path)
            if source is None or (stored := _reverted(before, after, source.stored)) is None:
                raise Unsafe([f"{name}: the lines around {edit.old} were edited since"])
            files.files = files.files | {path: Source(source.path, stored)}


def _make(files: Reshaping, edit: IntentEdit, examples: Sequence[Example]) -> None:
    if edit.kind == "split":
        files.split(edit.old, edit.new, examples)
    elif edit.kind == "delete":
        files.delete(edit.old)
    else:
        (files.rename if edit.kind == "rename" else files.merge)(edit.old, edit.new)


def _is_called_for(edit: IntentEdit, intents: set[str], files: Reshaping) -> bool:
    if edit.kind == "split":
        return edit.new in intents and not files.knows(edit.new)
    return edit.old not in intents and files.knows(edit.old)


def _before_renames(examples: Sequence[Example], later: Sequence[IntentEdit]) -> list[Example]:
    """The examples under the names that they have until the later edits."""
    found = list(examples)
    for edit in reversed(later):
        if edit.kind == "rename" and (renaming := _renaming(edit)):
            old, new = renaming
            found = [replace(e, intent=old) if e.intent == new else e for e in found]
    return found


def _renaming(edit: IntentEdit) -> tuple[str, str] | None:
    """The name that all of an intent's lines lose by it, and the one that they get."""
    if edit.is_withdrawn:
        return (edit.new, edit.old) if edit.kind in ("rename", "split") else None
    return (edit.old, edit.new) if edit.kind in ("rename", "merge") else None


def _changed_lines(rewrite: Rewrite) -> list[str]:
    return [line for line in rewrite.diff().splitlines()[2:] if line[:1] in "+-"]


def _without_examples(source: Source) -> str:
    """A file's other parts. Examples may be logged text, of which no further copy is kept."""
    if source.is_json:
        return ""
    examples = parse_yaml(source).get("nlu")
    return source.spliced([Splice(examples.start, examples.end)]).stored


def _reverted(before: str, after: str, present: str) -> str | None:
    """`present` without the step from `before` to `after`. None if those lines were edited."""
    old, new, lines = (text.splitlines(keepends=True) for text in (before, after, present))
    blocks = SequenceMatcher(None, new, lines, autojunk=False).get_matching_blocks()
    place = {a + n: b + n for a, b, size in blocks for n in range(size)}
    steps = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    for _, first, last, start, end in reversed([step for step in steps if step[0] != "equal"]):
        if start < end:
            at = place.get(start)
        else:
            # Beside the line below it: people add lines at the end of the item above.
            at = place.get(start, place[start - 1] + 1 if start - 1 in place else None)
        if at is None or lines[at : at + end - start] != new[start:end]:
            return None
        lines[at : at + end - start] = old[first:last]
    return "".join(lines)
