"""Cutting a Rasa config down to one epoch, for a training that only looks for faults."""

from pathlib import Path

import yaml

from storage.rasa.source import Source
from storage.rasa.yaml_tree import parse_yaml

# Without `epochs`, these take 300.
_LONG_BY_DEFAULT = ("DIETClassifier", "ResponseSelector")
# Where a config leaves these to Rasa, it would choose networks of 100 epochs.
_IN_PLACE_OF_DEFAULTS = {
    "pipeline": "[name: WhitespaceTokenizer, name: CountVectorsFeaturizer, name: DIETClassifier]",
    "policies": "[name: MemoizationPolicy, name: RulePolicy]",
}


def shorten(config: Path) -> None:
    source = Source.read(config)
    given = parse_yaml(source)
    # As nodes, values keep their spelling, which Rasa's YAML 1.2 reads otherwise than PyYAML.
    root = yaml.compose(source.text, Loader=yaml.CSafeLoader)
    if not isinstance(root, yaml.MappingNode):
        return  # Rasa says what is wrong with it
    for key, components in _IN_PLACE_OF_DEFAULTS.items():
        if given.get(key).kind not in ("list", "mapping", "text"):
            _put(root, key, components)
    _set_one_epoch(root)
    config.write_text(yaml.serialize(root, allow_unicode=True), encoding="utf-8")


def _set_one_epoch(node: yaml.Node) -> None:
    if isinstance(node, yaml.SequenceNode):
        for item in node.value:
            _set_one_epoch(item)
    elif isinstance(node, yaml.MappingNode):
        for _, value in node.value:
            _set_one_epoch(value)
        given = {str(key.value): str(value.value) for key, value in node.value}
        # Anything but a number stays, for Rasa to refuse.
        is_long = given.get("name", "").endswith(_LONG_BY_DEFAULT) and "epochs" not in given
        if is_long or given.get("epochs", "").isdigit():
            _put(node, "epochs", "1")


def _put(mapping: yaml.MappingNode, key: str, value: str) -> None:
    others = [pair for pair in mapping.value if pair[0].value != key]
    mapping.value = [*others, (yaml.compose(key), yaml.compose(value))]
