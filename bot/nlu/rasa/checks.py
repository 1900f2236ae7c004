"""Checking a newly trained model: its file, and its answers on a server of its own."""

import json
from collections.abc import Sequence
from pathlib import Path

from bot.nlu.interface import TrainingFailed, Trial
from bot.nlu.rasa.models import Archive, read_archive
from bot.nlu.rasa.server import RasaServer
from labeling.examples import Example
from storage.rasa import layout
from storage.rasa.assistant import Assistant
from storage.rasa.source import Source
from storage.rasa.yaml_tree import Node, parse_yaml

_NO_ANSWER = ("action_listen", "action_default_fallback")


def is_whole(archive: Archive, assistant: Assistant) -> None:
    """Rasa only warns of a domain or rules that it could not load, and trains without them."""
    if assistant.has_dialogue and not archive.has_dialogue:
        raise TrainingFailed(
            "Rasa built an NLU-only model, which would silence the assistant. "
            "Check that it finds the domain, the rules and the stories."
        )
    has_intents(archive)
    if archive.has_dialogue and (lost := sorted(assistant.declared_intents - archive.intents)):
        raise TrainingFailed(
            f"The new model's domain lacks the intents {', '.join(lost[:5])}. "
            "Run `autolf doctor` to see whether Rasa loads the domain."
        )


def has_intents(archive: Archive) -> None:
    if archive.has_dialogue and not archive.intents:
        raise TrainingFailed(
            "The model's domain has no intents. Check domain under [rasa], and run "
            "`autolf doctor` to see whether Rasa loads it."
        )


def trial(model: Path, server: RasaServer, project: Path, texts: Sequence[str]) -> Trial:
    """The server has loaded the model."""
    failed: set[str] = set()
    if read_archive(model).has_dialogue:
        failed = stories_to_pass(project).keys() - passed_stories(server, project)
    return Trial(server.parse(texts), frozenset(failed))


def passed_stories(server: RasaServer, project: Path) -> frozenset[str]:
    """The names of the project's test stories that the model gets wholly right."""
    return frozenset(
        name
        for name, stories in stories_to_pass(project).items()
        if server.passes(f"stories: [{', '.join(stories)}]")
    )


def stories_to_pass(project: Path) -> dict[str, list[str]]:
    """The project's test stories by name, each as one line of YAML."""
    files = layout.files_under(project / "tests", layout.YAML_SUFFIXES)
    by_name: dict[str, list[str]] = {}
    for file in (file for file in files if file.name.startswith("test_")):
        for story in parse_yaml(Source.read(file)).get("stories").each():
            # Stories that checkpoints join can only be tried together.
            is_joined = any("checkpoint" in step.pairs() for step in story.get("steps").each())
            name = f"with checkpoints in {file.name}" if is_joined else story.get("story").text
            by_name.setdefault(name, []).append(_in_flow_style(story))
    return by_name


def _in_flow_style(node: Node) -> str:
    if node.kind == "mapping":
        pairs = (": ".join(map(_in_flow_style, pair)) for pair in node.pairs().values())
        return f"{{{', '.join(pairs)}}}"
    if node.kind == "list":
        return f"[{', '.join(map(_in_flow_style, node.items))}]"
    if node.kind == "text":
        return json.dumps(node.text, ensure_ascii=False)
    return node.text or "null"


def smoke_test(server: RasaServer, examples: Sequence[Example], has_dialogue: bool) -> None:
    """A sound model knows its own examples, and has something to say to them."""
    samples = {example.intent.partition("/")[0]: example.text for example in examples}
    predictions = server.parse(list(samples.values()))
    recognised = [
        intent
        for intent, prediction in zip(samples, predictions, strict=True)
        if (prediction.intent or "").partition("/")[0] == intent
    ]
    if len(recognised) < len(samples) / 2:
        raise TrainingFailed(
            f"The new model recognises its own examples for only {len(recognised)} of "
            f"{len(samples)} intents."
        )
    if has_dialogue and all(server.next_action(intent) in _NO_ANSWER for intent in recognised):
        raise TrainingFailed("The new model has no answer to any intent.")
