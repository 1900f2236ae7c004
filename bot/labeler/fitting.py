"""The workspace's labeler: what it learns from, and where it is kept."""

import logging
import shutil
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from weakref import WeakKeyDictionary

from bot import jobs
from bot.labeler.carrying import carry_rules
from bot.labeler.encoder import switch_if_needed
from bot.labeler.rules import (
    PATTERN_TERMS,
    chosen_rules,
    code_of,
    forget_what_was_erased,
    publish,
    python_file,
)
from bot.labeler.state import LABELER_STATE, LabelerState
from bot.nlu.inputs import digest, feedback_now
from bot.slack.kit import count
from bot.training.data import latest_readable, read_training
from bot.workspace import Workspace
from labeling.atomic import check_writable, checksum
from labeling.examples import Entity, Example, TrainingData
from labeling.intents import Feedback, Labeler, Recipe, Rules
from labeling.intents.fitted import FILE
from labeling.models.saved import Unusable
from storage.db import erasing, functions, suggestions
from storage.db.suggestions import OpenText

logger = logging.getLogger(__name__)

_POOL_GROWTH_WORTH_A_FIT = 1.25
_EXAMPLES_TO_REHEARSE_ON = 50

_in_memory: WeakKeyDictionary[Workspace, tuple[LabelerState, Labeler]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Inputs:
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
        return digest(self.data, self.feedback, self.setting)

    @cached_property
    def setting(self) -> str:
        """A change in this needs a whole fit: a refit would not notice it."""
        return digest(
            self.recipe, self.rules, self.code, self.encoder, self.erasures, self.data.intents
        )


def gather(workspace: Workspace, *, despite_broken_files: bool = False) -> Inputs:
    db, settings = workspace.db, workspace.config.labeler
    erasures = erasing.count_of_erasures(db)
    data = latest_readable(workspace) if despite_broken_files else read_training(workspace).data
    pool = suggestions.pool(db, settings.pool)
    forget_what_was_erased(db, data, [logged.text for logged in pool])
    switch_if_needed(workspace, data, [logged.text for logged in pool])
    carry_rules(db)
    rules = chosen_rules(workspace)
    return Inputs(
        data=data,
        pool=pool,
        feedback=feedback_now(db),
        recipe=workspace.config.labeler.chosen(),
        rules=rules,
        code=code_of(rules),
        encoder=workspace.encoder.identity,
        erasures=erasures,
    )


def is_generated(workspace: Workspace, inputs: Inputs) -> bool:
    """Whether the labeling functions were generated from just this."""
    is_same = LABELER_STATE.get(workspace.db).get("generated") == inputs.fingerprint
    return is_same and _refittable(workspace, inputs) is not None


def generate(workspace: Workspace, inputs: Inputs) -> Labeler:
    labeler = Labeler.fit(
        inputs.data,
        [logged.text for logged in inputs.pool],
        workspace.encoder,
        recipe=inputs.recipe,
        feedback=inputs.feedback,
        rules=inputs.rules,
        entities=entities_of(inputs.pool),
    )
    state: LabelerState = {
        "setting": inputs.setting,
        "pool": len(inputs.pool),
        "generated": inputs.fingerprint,
    }
    return _keep(workspace, labeler, inputs, state)


def up_to_date(workspace: Workspace, inputs: Inputs) -> Labeler:
    """The labeler for these inputs, at the least cost."""
    labeler = _refittable(workspace, inputs)
    if labeler is None:
        return generate(workspace, inputs)
    state = LABELER_STATE.get(workspace.db)
    if state["fitted"] == inputs.fingerprint:
        return labeler
    return _keep(workspace, _refit(labeler, inputs), inputs, state)


def uncalibrated(workspace: Workspace, inputs: Inputs) -> Labeler | None:
    """A quick refit that is not kept. None if these inputs need a whole fit."""
    labeler = _refittable(workspace, inputs)
    return labeler and _refit(labeler, inputs, calibrating=False)


def _refit(labeler: Labeler, inputs: Inputs, *, calibrating: bool = True) -> Labeler:
    pool, entities = [logged.text for logged in inputs.pool], entities_of(inputs.pool)
    return labeler.refit(inputs.data, pool, inputs.feedback, entities, calibrating=calibrating)


def current(workspace: Workspace) -> Labeler | None:
    """The labeler as last fitted, by whichever process.

    While its file is lost or damaged, this is the one that the process had before, if any.
    """
    return _load(workspace) or _in_memory.get(workspace, (None, None))[1]


def shed_erased_text(workspace: Workspace, *, regardless: bool) -> None:
    """Fit the labeler again, since it holds vectors and words of the texts that it learnt from.

    The old one serves until then. If the fit fails, it goes all the same.
    The caller holds the labeler's lane.
    """
    db, is_clean = workspace.db, False
    try:
        for path in folder(workspace).glob("*"):
            if path.name != FILE:  # left by a process that was killed as it saved
                path.unlink()
        state = LABELER_STATE.get(db)
        is_recent = state.get("erasures") == erasing.count_of_erasures(db)
        if is_recent and _is_as_saved(workspace, state) and not regardless:
            is_clean = True
        elif (folder(workspace) / FILE).exists():
            generate(workspace, gather(workspace, despite_broken_files=True))
            is_clean = True
            jobs.Label().request(db)
    except Exception as error:
        # The `generate` job meets the same fault, and reports it.
        logger.warning("The labeler could not be fitted again (%s)", type(error).__name__)
    finally:
        if not is_clean:
            _discard(workspace)


def rehearse(workspace: Workspace) -> None:
    """Fit and use a small labeler as the jobs would, and keep nothing of it."""
    check_writable(folder(workspace))
    data = workspace.nlu.read_project()
    few = data.examples[:: len(data.examples) // _EXAMPLES_TO_REHEARSE_ON + 1]
    data = replace(data, examples=few or (Example("hello", "greet"), Example("bye", "leave")))
    texts = [example.text for example in data.examples]
    recipe, rules = workspace.config.labeler.chosen(), chosen_rules(workspace)
    Labeler.fit(data, texts, workspace.encoder, recipe=recipe, rules=rules).label(texts)


def folder(workspace: Workspace) -> Path:
    return workspace.state / "labeler"


def entities_of(texts: Sequence[OpenText]) -> list[Sequence[Entity] | None]:
    """Where the NLU gave none, the labeler looks for those that the training data defines."""
    return [logged.nlu.entities or None for logged in texts]


def _refittable(workspace: Workspace, inputs: Inputs) -> Labeler | None:
    state = LABELER_STATE.get(workspace.db)
    can_refit = (
        bool(state)
        and state["setting"] == inputs.setting
        and len(inputs.pool) <= state["pool"] * _POOL_GROWTH_WORTH_A_FIT
        and _is_as_saved(workspace, state)
    )
    return _load(workspace) if can_refit else None


def _is_as_saved(workspace: Workspace, state: LabelerState) -> bool:
    """Whether the file is the one that the database knows. Only the labeler's lane can tell."""
    try:
        return checksum(folder(workspace) / FILE) == state.get("crc32")
    except OSError:
        return False


def _load(workspace: Workspace) -> Labeler | None:
    state = LABELER_STATE.get(workspace.db)
    if not state or state["encoder"] != workspace.encoder.identity:
        return None
    if workspace not in _in_memory or _in_memory[workspace][0] != state:
        functions_file = python_file(workspace)
        try:
            labeler = Labeler.load(folder(workspace), workspace.encoder, functions_file)
        except Unusable as error:
            logger.warning("The labeler will be fitted again: %s", error)
            jobs.Generate().request(workspace.db)
            return None
        _in_memory[workspace] = state, labeler
    return _in_memory[workspace][1]


def _keep(workspace: Workspace, labeler: Labeler, inputs: Inputs, state: LabelerState) -> Labeler:
    labeler.save(folder(workspace))
    state = {
        **state,
        "fitted": inputs.fingerprint,
        "encoder": inputs.encoder,
        "erasures": inputs.erasures,
        "crc32": checksum(folder(workspace) / FILE),
        "saved_at": time.time(),
    }
    publish(workspace.db, labeler, inputs.data)
    LABELER_STATE.put(workspace.db, state)
    _in_memory[workspace] = state, labeler
    return labeler


def _discard(workspace: Workspace) -> None:
    db = workspace.db
    if folder(workspace).exists():
        shutil.rmtree(folder(workspace))
    with db.transaction():
        functions.replace(db, [])
        PATTERN_TERMS.put(db, {})
        jobs.Generate().request(db)


def generate_on_request(workspace: Workspace, _: jobs.Generate) -> str:
    inputs = gather(workspace)
    if is_generated(workspace, inputs):
        return "The rules are up to date: nothing has changed since autolf wrote them."
    labeler = generate(workspace, inputs)
    jobs.Label().request(workspace.db)
    return (
        f"Wrote {count(len(labeler.functions), 'rule')} from "
        f"{count(len(inputs.data.examples), 'example')} and "
        f"{count(len(inputs.pool), 'logged message')}."
    )
