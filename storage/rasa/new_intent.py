"""Giving an assistant an answer for a new intent: a domain entry, a response and a rule."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

from labeling.errors import InputError
from storage.rasa import layout
from storage.rasa.admission import name_fault
from storage.rasa.assistant import Assistant, dialogue_files, read_assistant
from storage.rasa.layout import domain_files
from storage.rasa.markup import printable
from storage.rasa.saving import Rewrite, editing, save
from storage.rasa.source import Source, Splice
from storage.rasa.yaml_tree import YamlFile, append, can_append, parse_yaml, scalar

_NAME = re.compile(r"[\w-]+(/[\w-]+)?")


def add_intent(project: Path, intent: str, response: str, domain: Path | None = None) -> list[Path]:
    """Add whichever of the three the project lacks, and return the files changed.

    A project that only classifies is left alone: one rule would make it an assistant that is
    silent on every other intent.
    """
    check_answer(intent, response)
    base = intent.partition("/")[0]
    with editing(project):
        assistant = read_assistant(project, domain)
        if assistant.answers(intent):
            return []
        _check_fit(assistant, intent)
        edits = _Edits()
        parts, data = domain_files(assistant.domain), dialogue_files(layout.data_path(project))
        if base == intent and intent not in assistant.declared_intents:
            edits.add(parts, "intents", [f"- {scalar(intent)}"], scalar(intent))
        needs_rule = base not in assistant.dialogue_intents
        if f"utter_{intent}" not in assistant.responses and (needs_rule or base != intent):
            name, text = f"utter_{intent}", _quoted_response(response)
            siblings = [file for file in parts + data if _answers_family(file, base)]
            lines = [f"{name}:", f"- text: {text}"]
            edits.add(siblings or parts, "responses", lines, f"{name}: [{{text: {text}}}]")
        if needs_rule:
            _add_rule(edits, project, data, intent, assistant)
        rewrites = edits.rewrites()
        save(project, rewrites)
    return [rewrite.new.path for rewrite in rewrites]


def check_answer(intent: str, response: str) -> None:
    """Raises `InputError` for a name or a response that `add_intent` cannot write."""
    if fault := name_fault(intent):
        raise InputError(fault)
    if not _NAME.fullmatch(intent):
        raise InputError(f"name the intent with letters, digits, `_` and `-`, not {intent!r}")
    if not printable(response).strip():
        raise InputError(f"`{intent}` needs a response, or the assistant would say nothing")


def _check_fit(assistant: Assistant, intent: str) -> None:
    base, is_retrieval, _ = intent.partition("/")
    if is_retrieval and not any(name.startswith(f"utter_{base}/") for name in assistant.responses):
        raise InputError(
            f"`{base}` is not one of the project's retrieval intents; choose a name without `/`"
        )


def _add_rule(
    edits: "_Edits", project: Path, data: list[YamlFile], intent: str, assistant: Assistant
) -> None:
    base = intent.partition("/")[0]
    key, kind = ("rules", "rule") if assistant.follows_rules else ("stories", "story")
    lines = [
        f"- {kind}: answer {base}",
        "  steps:",
        f"  - intent: {scalar(base)}",
        f"  - action: utter_{base}",
    ]
    files = [file for file in data if key in file.root.pairs() and can_append(file.root.get(key))]
    if not files:
        source = Source(layout.unused_file(project / "data", key), f'version: "3.1"\n\n{key}:\n')
        files = [YamlFile(source, parse_yaml(source))]
    edits.add(files, key, lines, "")


def _answers_family(file: YamlFile, base: str) -> bool:
    return any(name.startswith(f"utter_{base}/") for name in file.root.get("responses").names())


def _quoted_response(response: str) -> str:
    text = "\n".join(map(printable, response.strip().splitlines()))
    # Rasa would take `{name}` for a slot, and fail on a lone brace.
    return json.dumps(text.replace("{", "{{").replace("}", "}}"), ensure_ascii=False)


class _Edits:
    """Additions to YAML files, each made to the result of the one before and read back."""

    def __init__(self) -> None:
        self._first: dict[Path, Source] = {}
        self._latest: dict[Path, YamlFile] = {}

    def add(self, files: Sequence[YamlFile], key: str, lines: list[str], inline: str) -> None:
        """Add to the file that has most under `key`: as lines, or `inline` within brackets."""
        chosen = max(files, key=lambda file: len(file.root.get(key).items))
        path = chosen.source.path
        self._first.setdefault(path, chosen.source if path.exists() else Source(path, ""))
        source, root = self._latest.get(path, chosen)
        value = root.get(key)
        if can_append(value) and not root.style:
            splices = append(source, root, key, lines)
        elif value.items and not value.shared:
            splices = [Splice(value.ends[-1], value.ends[-1], f", {inline}")]
        else:
            raise source.error(value.start, f"cannot add to `{key}` as it is laid out here")
        new = source.spliced(splices)
        self._latest[path] = YamlFile(new, parse_yaml(new))

    def rewrites(self) -> list[Rewrite]:
        return [Rewrite(old, self._latest[path].source) for path, old in self._first.items()]
