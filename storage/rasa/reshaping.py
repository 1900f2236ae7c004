"""Following a rename, merge, split or deletion of an intent through a project's files.

A split's examples are moved by the writer; here the part gets the replies of its intent.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any

from labeling.errors import InputError
from labeling.examples import Example
from labeling.text import words
from storage.rasa import mention_edits as edit
from storage.rasa.markup import parse_annotated, text_key
from storage.rasa.mentions import (
    Dialogue,
    Mention,
    in_code_and_config,
    in_multi_intents,
    mentions,
    project_files,
    within,
)
from storage.rasa.parse_reply import FALLBACK_INTENT
from storage.rasa.reader import read_nlu_file
from storage.rasa.saving import Rewrite
from storage.rasa.source import Source, Splice
from storage.rasa.yaml_tree import Node, parse_yaml

_RASAS_OWN = (FALLBACK_INTENT, "restart", "back", "session_start")
_PLACES_NAMED = 10
_NAMING = ("intent", "or", "steps")
"""The keys under which a value may be an intent's name."""


class Unsafe(InputError):
    """The change would alter what the assistant does, at these places."""

    def __init__(self, places: Sequence[str]) -> None:
        self.places = list(dict.fromkeys(places))
        super().__init__("; ".join(self.places[:_PLACES_NAMED]))


class Reshaping:
    """A project's files in memory. Each step changes all that it must, or raises `Unsafe`."""

    def __init__(self, project: Path, domain: Path | None) -> None:
        self.project = project
        self.files = project_files(project, domain)
        self._faults: list[str] = []
        self._splices: defaultdict[Source, list[Splice]] = defaultdict(list)

    def rewrites_since(self, earlier: Mapping[Path, Source]) -> list[Rewrite]:
        pairs = (Rewrite(earlier[path], source) for path, source in self.files.items())
        return [pair for pair in pairs if pair.old.stored != pair.new.stored]

    def knows(self, intent: str) -> bool:
        return bool(self._mentions(intent) or list(self._in_json(intent)))

    def rename(self, old: str, new: str) -> None:
        self._begin(old, new)
        self._refuse_taken(new)
        for mention in self._mentions(old):
            self._add(mention, edit.renamed(mention, old, new))
        self._rename_in_json(old, new)
        self._finish()

    def merge(self, old: str, into: str) -> None:
        self._begin(old, into)
        ours, theirs = self._mentions(old), self._mentions(into)
        self._refuse_different_replies(ours, theirs, old, into)
        for mention in theirs:
            if mention.role == "condition" and old not in mention.holder.names():
                self._refuse(mention, f"a slot or form treats {into} unlike {old}")
        twins = {_outline(m.dialogue, {}) for m in theirs if m.dialogue and not m.dialogue.is_test}
        for mention in ours:
            if mention.role in ("declaration", "response"):
                self._merge_definition(mention, theirs, old, into)
            elif mention.role == "condition":
                if into not in mention.holder.names():
                    self._refuse(mention, f"a slot or form treats {old} unlike {into}")
                self._remove(mention)
            elif _is_alternative(mention) and _has_twin(mention, old, into):
                self._add(mention, edit.without_alternative(mention), is_structural=True)
            elif mention.dialogue and _outline(mention.dialogue, {old: into}) in twins:
                self._remove_dialogue(mention)
            else:
                self._add(mention, edit.renamed(mention, old, into))
        self._rename_in_json(old, into)
        self._finish()

    def split(self, old: str, part: str, examples: Sequence[Example]) -> None:
        """`examples` are as they will be. They say which part a test's message belongs to."""
        self._begin(old, part)
        self._refuse_taken(part)
        for mention in self._mentions(old):
            if mention.dialogue and mention.dialogue.is_test:
                if _nearest(_typed(mention), examples, (old, part)) == part:
                    self._add(mention, edit.renamed(mention, old, part))
            elif mention.role == "step" and not _is_alternative(mention):
                self._add(mention, edit.as_alternatives(mention, old, part), is_structural=True)
            elif mention.role in ("declaration", "response", "condition", "step"):
                self._add(mention, edit.repeated(mention, old, part), is_structural=True)
        self._finish()

    def delete(self, old: str) -> None:
        self._begin(old)
        for mention in self._mentions(old):
            if mention.role == "payload":
                self._refuse(mention, f"a button sends {old}")
            elif mention.role == "condition" and len(mention.holder.each()) == 1:
                self._refuse(mention, f"a slot or form depends on {old} alone")
            elif _is_alternative(mention) and len(mention.holder.items) > 1:
                self._add(mention, edit.without_alternative(mention), is_structural=True)
            elif mention.dialogue and _intents_of(mention.dialogue) - {old}:
                self._refuse(mention, f"{old} is one turn of a longer conversation")
            elif mention.dialogue and _has_checkpoint(mention.dialogue):
                self._refuse(mention, "a checkpoint joins this story to others")
            elif mention.dialogue:
                self._remove_dialogue(mention)
            else:
                self._remove(mention)
        self._finish()

    def take_blocks_back(self, into: str, old: str, examples: Sequence[Example]) -> None:
        """After a merge is undone: the blocks whose examples all return get their name again."""
        wanted = {text_key(example.text): example.intent for example in examples}
        self._faults, self._splices = [], defaultdict(list)
        for mention in (m for m in self._mentions(into) if m.role == "examples"):
            file = read_nlu_file(mention.source)
            blocks = (
                b for b in (file.blocks if file else []) if b.node.start == mention.item.start
            )
            homes = {wanted.get(text_key(e.example.text)) for b in blocks for e in b.entries}
            if homes - {None} == {old}:
                self._add(mention, edit.renamed(mention, into, old))
        self._finish()

    def _mentions(self, intent: str) -> list[Mention]:
        return mentions(list(self.files.values()), intent, self.project)

    def _begin(self, old: str, new: str | None = None) -> None:
        self._splices = defaultdict(list)
        uses = f"a custom action or the config uses the name {old}"
        self._faults = [f"{place}: {uses}" for place in in_code_and_config(self.project, old)]
        self._faults += [
            f"{place}: {old} is part of a name that joins several intents with +"
            for place in in_multi_intents(list(self.files.values()), old, self.project)
        ]
        self._faults += [
            f"{name} is Rasa's own intent" for name in (old, new) if name in _RASAS_OWN
        ]
        if new and old.rpartition("/")[0] != new.rpartition("/")[0]:
            self._faults.append(f"{old} and {new} must have the same name before the /")

    def _finish(self) -> None:
        if self._faults:
            raise Unsafe(self._faults)
        edited = [source.spliced(splices) for source, splices in self._splices.items()]
        for source in edited:
            (read_nlu_file if source.is_json else parse_yaml)(source)
        self.files = self.files | {source.path.resolve(): source for source in edited}

    def _add(self, mention: Mention, splice: Splice, *, is_structural: bool = False) -> None:
        if is_structural and mention.item.shared:
            self._refuse(mention, "a YAML alias repeats this; replace it by a copy")
        self._splices[mention.source].append(splice)

    def _refuse(self, mention: Mention, cause: str) -> None:
        place = within(self.project, mention.source.place(mention.name.start))
        self._faults.append(f"{place}: {cause}")

    def _refuse_taken(self, name: str) -> None:
        for mention in self._mentions(name):
            self._refuse(mention, f"the name {name} is in use")

    def _remove(self, mention: Mention) -> None:
        source, holder = mention.source, mention.holder
        if mention.role == "declaration" and len(holder.names()) == 1:
            self._add(mention, edit.emptied(source, holder), is_structural=True)
        else:
            self._add(mention, edit.removed(source, mention.item, holder), is_structural=True)

    def _remove_dialogue(self, mention: Mention) -> None:
        assert mention.dialogue
        splice = edit.removed(mention.source, mention.dialogue.node, mention.dialogue.siblings)
        self._add(mention, splice, is_structural=True)

    def _merge_definition(
        self, mention: Mention, theirs: Sequence[Mention], old: str, into: str
    ) -> None:
        others = [other for other in theirs if other.role == mention.role]
        if not others:
            self._add(mention, edit.renamed(mention, old, into))
            return
        if _definition(mention) != _definition(others[0]):
            differing = "responses" if mention.role == "response" else "settings"
            for each in (mention, others[0]):
                self._refuse(each, f"{old} and {into} have different {differing}")
        self._remove(mention)

    def _refuse_different_replies(
        self, ours: Sequence[Mention], theirs: Sequence[Mention], old: str, into: str
    ) -> None:
        """An intent that no rule or story handles can join any other."""
        own, others = _replies(ours, {old: into}), _replies(theirs, {old: into})
        if not own:
            return
        for some, rest, name, other in ((own, others, old, into), (others, own, into, old)):
            for mention, (before, reply) in some:
                alike = [found for _, (earlier, found) in rest if earlier == before]
                if reply not in (alike or [found for _, (_, found) in rest]):
                    self._refuse(mention, f"here the assistant treats {name} unlike {other}")

    def _in_json(self, intent: str) -> Iterator[tuple[Source, re.Match[str]]]:
        pattern = re.compile(r'(?<!\\)"intent"\s*:\s*("(?:[^"\\]|\\.)*")')
        for source in (source for source in self.files.values() if source.is_json):
            for found in pattern.finditer(source.text):
                if json.loads(found[1]) == intent:
                    yield source, found

    def _rename_in_json(self, old: str, new: str) -> None:
        for source, found in self._in_json(old):
            self._splices[source].append(
                Splice(*found.span(1), json.dumps(new, ensure_ascii=False))
            )


def _plain(node: Node, names: Mapping[str, str]) -> Any:
    """The value, comparable, with these intents renamed."""
    if node.kind == "mapping":
        pairs = node.pairs().items()
        return frozenset((k, _plain(v, names if k in _NAMING else {})) for k, (_, v) in pairs)
    if node.kind == "list":
        return tuple(_plain(item, names) for item in node.items)
    return names.get(node.text.strip(), node.text)


def _outline(dialogue: Dialogue, names: Mapping[str, str]) -> Any:
    """All of it but its title."""
    pairs = _plain(dialogue.node, names)
    return dialogue.is_test, frozenset((k, k in ("rule", "story") or v) for k, v in pairs)


def _replies(
    some: Sequence[Mention], names: Mapping[str, str]
) -> list[tuple[Mention, tuple[Any, Any]]]:
    """For each step in a rule or story: what comes before it, and what the assistant then does."""
    found = []
    for mention in some:
        if mention.role == "step" and mention.dialogue and not mention.dialogue.is_test:
            node = mention.dialogue.node
            steps = node.get("steps").each()
            position = [step.start for step in steps].index((mention.step or node).start)
            reply = takewhile(lambda step: not _is_users(step), steps[position + 1 :])
            condition = _plain(node.get("condition"), {})
            before = (
                *(_plain(step, names) for step in steps[:position]),
                _plain(mention.item, names),
            )
            doing = condition, *(_plain(step, names) for step in reply)
            found.append((mention, ((condition, before), doing)))
    return found


def _definition(mention: Mention) -> Any:
    mapping = mention.holder if mention.holder.kind == "mapping" else mention.item
    return _plain(mapping.get(mention.name.text), {})


def _is_users(step: Node) -> bool:
    return bool(step.pairs().keys() & {"intent", "user", "or"})


def _is_alternative(mention: Mention) -> bool:
    return mention.role == "step" and mention.item is not mention.step


def _has_twin(mention: Mention, old: str, into: str) -> bool:
    return _plain(mention.item, {old: into}) in _plain(mention.holder, {})


def _has_checkpoint(dialogue: Dialogue) -> bool:
    return any("checkpoint" in step.pairs() for step in dialogue.node.get("steps").each())


def _intents_of(dialogue: Dialogue) -> set[str]:
    steps = dialogue.node.get("steps").each()
    items = (item for step in steps for item in step.get("or").each() or [step])
    return {item.get("intent").text.strip() for item in items} - {""}


def _typed(mention: Mention) -> str:
    """The message of a test's step, or the last one before it."""
    assert mention.dialogue
    steps = [s for s in mention.dialogue.node.get("steps").each() if s.start <= mention.item.start]
    typed = [step.get("user").text.strip() for step in steps if _is_users(step)]
    return parse_annotated(typed[-1])[0] if typed else ""


def _nearest(text: str, examples: Sequence[Example], intents: Sequence[str]) -> str | None:
    """The intent of the example that shares the greatest part of its words with the text."""
    wanted = set(words(text))
    likeness = {
        example: len(wanted & (own := set(words(example.text)))) / (len(wanted | own) or 1)
        for example in examples
        if example.intent in intents
    }
    best = max(likeness, key=likeness.__getitem__, default=None)
    return best.intent if best and likeness[best] else None
