"""What a project's domain, rules, stories and config say about its intents and entities."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from labeling.errors import InputError
from storage.rasa import layout
from storage.rasa.layout import domain_files, find_domain
from storage.rasa.nlu_yaml import parse_training_yaml
from storage.rasa.source import Source
from storage.rasa.yaml_tree import Node, YamlFile, parse_yaml

_DIALOGUE_KEYS = ("rules", "stories", "responses")
# What Duckling finds when the config names no `dimensions`.
_ALL_DIMENSIONS = """amount-of-money credit-card-number distance duration email number ordinal
phone-number quantity temperature time url volume"""


@dataclass(frozen=True)
class Assistant:
    """A project, apart from its examples. The default is one that only classifies."""

    domain: Path | None = None
    """Its file or folder."""
    has_dialogue: bool = False
    """It has a rule or story, so Rasa trains it to answer."""
    declared_intents: frozenset[str] = frozenset()
    dialogue_intents: frozenset[str] = frozenset()
    """Those that a rule or story names; of `faq/ask_hours`, `faq`."""
    responses: frozenset[str] = frozenset()
    declared_entities: frozenset[str] = frozenset()
    duckling_entities: frozenset[str] = frozenset()
    """The types that Duckling finds without annotations."""
    free_text_slots: Mapping[str, frozenset[str]] = field(default_factory=dict)
    """For each form, the slots that it fills with whatever the user types next."""
    follows_rules: bool = True
    """False when the config lists policies and RulePolicy is not one of them."""

    def answers(self, intent: str) -> bool:
        """Whether predicting this intent leaves the assistant something to say."""
        return self.missing_for(intent) is None

    def missing_for(self, intent: str) -> str | None:
        """What the project lacks to answer this intent, in words."""
        base, is_retrieval, _ = intent.partition("/")
        if not self.has_dialogue:
            return None
        if base not in self.dialogue_intents:
            return f"no rule or story handles `{base}`"
        if is_retrieval:
            response = f"utter_{intent}"
            return None if response in self.responses else f"there is no response `{response}`"
        return None if intent in self.declared_intents else f"the domain does not list `{intent}`"


def read_assistant(path: Path, domain: Path | None = None) -> Assistant:
    """The assistant of the project that this path is, or belongs to.

    `domain` starts at the project, and is searched for if not given. Raises `InputError` for a
    project that autolf could harm: one of flows, or with rules or stories but no domain.
    """
    project, data_path = _project_and_data(path)
    refuse_flows(data_path)
    data = [file.root for file in dialogue_files(data_path)]
    dialogues = [d for root in data for key in ("rules", "stories") for d in root.get(key).each()]
    used = frozenset(intent for d in dialogues for intent in _intents_in(d.get("steps")))
    domain = find_domain(project, domain, used if dialogues else None)
    domains = [file.root for file in domain_files(domain)]
    policies = [policy.get("name").text for policy in _config_of(project).get("policies").each()]
    return Assistant(
        domain=domain,
        has_dialogue=bool(dialogues),
        declared_intents=_names(domains, "intents"),
        dialogue_intents=used,
        responses=_names(domains + data, "responses"),
        declared_entities=_names(domains, "entities"),
        duckling_entities=duckling_entities(project),
        free_text_slots=_free_text_slots(domains),
        follows_rules=not policies or any(name.endswith("RulePolicy") for name in policies),
    )


def duckling_entities(project: Path) -> frozenset[str]:
    return frozenset(
        dimension
        for component in _config_of(project).get("pipeline").each()
        if component.get("name").text.rpartition(".")[2] == "DucklingEntityExtractor"
        for dimension in component.get("dimensions").names() or _ALL_DIMENSIONS.split()
    )


def dialogue_files(data: Path) -> list[YamlFile]:
    """The files in a project's data that have rules, stories or responses."""
    files = []
    for source in _sources_with(data, *_DIALOGUE_KEYS):
        if root := parse_training_yaml(source):
            files.append(YamlFile(source, root))
    return files


def refuse_flows(data: Path) -> None:
    for source in _sources_with(data, "flows"):
        if parse_yaml(source).get("flows").items:
            raise InputError(
                f"{source.path}: this assistant uses CALM flows, which autolf does not support. "
                "It works with intents, rules and stories, and would log what people reply to a "
                "flow's questions as new questions."
            )


def _project_and_data(path: Path) -> tuple[Path, Path]:
    """Data with no config beside it may still have rules, and they count."""
    if project := layout.project_of(path):
        return project, project / "data"
    folder = (path if path.is_dir() else path.parent).absolute()
    return (folder.parent, folder) if folder.name == "data" else (folder, path)


def _sources_with(data: Path, *keys: str) -> Iterator[Source]:
    paths = layout.files_under(data, layout.YAML_SUFFIXES)
    sources = (Source.read(path) for path in paths if path.suffix in layout.YAML_SUFFIXES)
    return (source for source in sources if layout.mentions_key(source, *keys))


def _config_of(project: Path) -> Node:
    file = layout.config_path(project) if layout.is_rasa_project(project) else None
    return parse_yaml(Source.read(file)) if file else Node("null", 0, 0)


def _names(roots: Sequence[Node], key: str) -> frozenset[str]:
    return frozenset(name for root in roots for name in root.get(key).names())


def _intents_in(steps: Node) -> Iterator[str]:
    for step in steps.each():
        if intent := step.get("intent").text.strip():
            yield intent.partition("/")[0]
        yield from _intents_in(step.get("or"))


def _free_text_slots(domains: Sequence[Node]) -> dict[str, frozenset[str]]:
    forms, slots = (
        {name: value for root in domains for name, (_, value) in root.get(key).pairs().items()}
        for key in ("forms", "slots")
    )
    found: dict[str, set[str]] = {form: set() for form in forms}
    for slot, definition in slots.items():
        for mapping in definition.get("mappings").each():
            if mapping.get("type").text != "from_text":
                continue
            # With no condition it applies in any form, and code can ask for any slot.
            loops = [c.get("active_loop").text for c in mapping.get("conditions").each()] or forms
            for form in found.keys() & set(loops):
                found[form].add(slot)
    return {form: frozenset(names) for form, names in found.items()}
