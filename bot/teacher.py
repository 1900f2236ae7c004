"""The workspace's labeler: what it learns from, and where it is kept."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from weakref import WeakKeyDictionary

from bot.curation import rulebook
from bot.training import read_training
from bot.workspace import Workspace
from labeling.examples import Entity, TrainingData
from labeling.intents import RECIPES, Answer, Feedback, Labeler, Recipe, Rules
from storage.db import decisions, erasing, facts, replies, suggestions
from storage.db.suggestions import OpenText

_POOL_GROWTH_WORTH_A_FIT = 1.25

_in_memory: WeakKeyDictionary[Workspace, tuple[str, Labeler]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Material:
    """All that the labeler learns from."""

    data: TrainingData
    pool: list[OpenText]
    feedback: Feedback
    recipe: Recipe
    rules: Rules
    code: bytes
    """The Python file that the rules name."""
    encoder: str
    erasures: int

    @cached_property
    def fingerprint(self) -> str:
        return _digest(self.data, self.feedback, self.setting)

    @cached_property
    def setting(self) -> str:
        """A change in this needs a whole fit: a refit would not notice it."""
        return _digest(
            self.recipe, self.rules, self.code, self.encoder, self.erasures, self.data.intents
        )


def gather(workspace: Workspace) -> Material:
    db, settings = workspace.db, workspace.config.labeler
    erasures = erasing.count_of_erasures(db)
    data, pool = read_training(workspace).data, suggestions.pool(db, settings.pool)
    rulebook.forget_what_was_erased(db, data, [logged.text for logged in pool])
    rules = rulebook.chosen_rules(workspace)
    return Material(
        data=data,
        pool=pool,
        feedback=Feedback(_answers(workspace), replies.hints(db)),
        recipe=RECIPES[settings.recipe].with_settings(settings.settings),
        rules=rules,
        code=rulebook.code_of(rules),
        encoder=workspace.encoder.identity,
        erasures=erasures,
    )


def is_generated(workspace: Workspace, material: Material) -> bool:
    """Whether the labeling functions were generated from just this."""
    state = facts.get(workspace.db, "labeler")
    return _can_refit(workspace, material) and state["generated"] == material.fingerprint


def generate(workspace: Workspace, material: Material) -> Labeler:
    labeler = Labeler.fit(
        material.data,
        [logged.text for logged in material.pool],
        workspace.encoder,
        recipe=material.recipe,
        feedback=material.feedback,
        rules=material.rules,
        entities=entities_of(material.pool),
    )
    state = {
        "setting": material.setting,
        "pool": len(material.pool),
        "generated": material.fingerprint,
    }
    return _keep(workspace, labeler, material, state)


def up_to_date(workspace: Workspace, material: Material) -> Labeler:
    """The labeler for this material, at the least cost."""
    labeler = current(workspace) if _can_refit(workspace, material) else None
    if labeler is None:
        return generate(workspace, material)
    state = facts.get(workspace.db, "labeler")
    if state["fitted"] == material.fingerprint:
        return labeler
    pool = [logged.text for logged in material.pool]
    labeler = labeler.refit(material.data, pool, material.feedback, entities_of(material.pool))
    return _keep(workspace, labeler, material, state)


def current(workspace: Workspace) -> Labeler | None:
    """The labeler as last fitted, by whichever process."""
    state = facts.get(workspace.db, "labeler")
    if not state or state["encoder"] != workspace.encoder.identity:
        return None
    if workspace not in _in_memory or _in_memory[workspace][0] != state["fitted"]:
        if not folder(workspace).exists():
            return None
        labeler = Labeler.load(
            folder(workspace), workspace.encoder, rulebook.python_file(workspace)
        )
        _in_memory[workspace] = state["fitted"], labeler
    return _in_memory[workspace][1]


def folder(workspace: Workspace) -> Path:
    return workspace.state / "labeler"


def entities_of(texts: Sequence[OpenText]) -> list[Sequence[Entity] | None]:
    """Where the NLU gave none, the labeler looks for those that the training data defines."""
    return [logged.nlu.entities or None for logged in texts]


def _can_refit(workspace: Workspace, material: Material) -> bool:
    state = facts.get(workspace.db, "labeler")
    return (
        bool(state)
        and folder(workspace).exists()
        and state["setting"] == material.setting
        and len(material.pool) <= state["pool"] * _POOL_GROWTH_WORTH_A_FIT
    )


def _keep(workspace: Workspace, labeler: Labeler, material: Material, state: dict) -> Labeler:
    labeler.save(folder(workspace))
    rulebook.publish(workspace.db, labeler, material.data)
    fitted = {"fitted": material.fingerprint, "encoder": material.encoder}
    facts.put(workspace.db, "labeler", state | fitted)
    _in_memory[workspace] = material.fingerprint, labeler
    return labeler


def _answers(workspace: Workspace) -> tuple[Answer, ...]:
    return tuple(
        Answer(v.text, v.intent, v.suggested, rejected=v.action == decisions.REJECT)
        for v in decisions.of_kind(workspace.db, "query")
        if v.read and not (v.undone or v.held)
    )


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()
