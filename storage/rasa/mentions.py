"""Where a project names an intent: its examples, domain, rules, stories, tests, config and code."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from storage.rasa import layout
from storage.rasa.assistant import dialogue_files, read_assistant
from storage.rasa.reader import read_nlu_files
from storage.rasa.source import Source
from storage.rasa.yaml_tree import Node, parse_yaml

_CODE_SUFFIXES = (".py", ".js", ".ts", ".java", ".go", ".rb", ".php", ".cs")

Role = Literal["examples", "declaration", "response", "step", "condition", "payload", "action"]


class Dialogue(NamedTuple):
    """A rule, a story or a test story."""

    node: Node
    siblings: Node
    is_test: bool


@dataclass(frozen=True)
class Mention:
    role: Role
    source: Source
    name: Node
    """The value that holds the name."""
    item: Node
    """What goes or is repeated with it: a list's item, a mapping's key, or the name alone."""
    holder: Node
    """The list or mapping that has the item, or the name alone."""
    dialogue: Dialogue | None = None
    step: Node | None = None
    """The dialogue's step: the item itself, or the `or` around it."""


def project_files(project: Path, domain: Path | None) -> dict[Path, Source]:
    """Those in which an intent's name can be followed."""
    assistant = read_assistant(project, domain)
    tests = project / "tests"
    test_files = layout.files_under(tests, layout.YAML_SUFFIXES) if tests.is_dir() else []
    sources = [
        *(file.source for file in read_nlu_files(project)),
        *(file.source for file in layout.domain_files(assistant.domain)),
        *(file.source for file in dialogue_files(layout.data_path(project))),
        *(s for s in map(Source.read, test_files) if layout.mentions_key(s, "stories", "nlu")),
    ]
    return {source.path.resolve(): source for source in sources}


def mentions(sources: Sequence[Source], intent: str, project: Path) -> list[Mention]:
    return [
        mention
        for source in sources
        if not source.is_json and intent in source.text
        for mention in _in_file(source, intent, source.path.is_relative_to(project / "tests"))
    ]


def in_code_and_config(project: Path, intent: str) -> list[str]:
    """The places that autolf cannot follow: any string in a program, and the config's values."""
    name = re.escape(intent)
    in_code = re.compile(rf"""["'`](?:/|EXTERNAL: |utter_(?={name})(?=[\w-]+/))?{name}["'`{{@]""")
    places = []
    for path in layout.own_files(project, _CODE_SUFFIXES):
        lines = path.read_text("utf-8", "replace").split("\n")
        places += [f"{path}, line {n}" for n, line in enumerate(lines, 1) if in_code.search(line)]
    if config := layout.config_path(project):
        source = Source.read(config)
        values = (node for node in _values(parse_yaml(source)) if node.text == intent)
        places += [source.place(node.start) for node in values]
    return [within(project, place) for place in places]


def in_multi_intents(sources: Sequence[Source], intent: str, project: Path) -> list[str]:
    """The places where it is one of several, as in `greet+ask`, which Rasa's tokenizers split."""
    several = re.compile(r"/?([^\s+{@]+(?:\+[^\s+{@]+)+)(?:[{@].*)?")
    places = []
    for source in (s for s in sources if not s.is_json and "+" in s.text and intent in s.text):
        for node in _values(parse_yaml(source)):
            found = several.fullmatch(node.text.strip())
            if found and intent in found[1].split("+"):
                places.append(within(project, source.place(node.start)))
    return places


def within(project: Path, place: str) -> str:
    """A place as the project's people know it, whichever copy it was found in."""
    return place.removeprefix(f"{project}{os.sep}")


def dialogues(root: Node, is_test: bool) -> list[Dialogue]:
    lists = (root.get("rules"), root.get("stories"))
    return [Dialogue(node, siblings, is_test) for siblings in lists for node in siblings.each()]


def _in_file(source: Source, intent: str, is_test: bool) -> Iterator[Mention]:
    root = parse_yaml(source)
    for block in root.get("nlu").each():
        if block.get("intent").text.strip() == intent:
            yield Mention("examples", source, block.get("intent"), block, root.get("nlu"))
    yield from _named("declaration", source, root.get("intents"), intent)
    if "/" in intent:
        yield from _named("response", source, root.get("responses"), f"utter_{intent}")
    for condition in _conditions(root):
        yield from _named("condition", source, condition, intent)
    for dialogue in dialogues(root, is_test):
        yield from _in_dialogue(source, dialogue, intent)
    payload = re.compile(rf"\s*/{re.escape(intent)}\s*($|[{{@])")
    for node in _values(root):
        if payload.match(node.text):
            yield Mention("payload", source, node, node, node)


def _in_dialogue(source: Source, dialogue: Dialogue, intent: str) -> Iterator[Mention]:
    steps = dialogue.node.get("steps")
    for step in steps.each():
        holder = step.get("or") if "or" in step.pairs() else steps
        for item in step.get("or").each() or [step]:
            if item.get("intent").text.strip() == intent:
                yield Mention("step", source, item.get("intent"), item, holder, dialogue, step)
        if "/" in intent and step.get("action").text == f"utter_{intent}":
            yield Mention("action", source, step.get("action"), step, steps, dialogue, step)


def _conditions(root: Node) -> Iterator[Node]:
    for _, slot in root.get("slots").pairs().values():
        for mapping in slot.get("mappings").each():
            yield from (mapping.get("intent"), mapping.get("not_intent"))
    for _, form in root.get("forms").pairs().values():
        yield form.get("ignored_intents")


def _named(role: Role, source: Source, holder: Node, name: str) -> Iterator[Mention]:
    """In `[a, {b: options}]`, `{a: options}` or `a`."""
    for item in holder.each():
        key = item.pairs().get(name, [item])[0]
        if key.text == name:
            yield Mention(role, source, key, key if item is holder else item, holder)


def _values(node: Node) -> Iterator[Node]:
    if node.kind == "text":
        yield node
    for item in node.items[1::2] if node.kind == "mapping" else node.items:
        yield from _values(item)
