"""Return to the model before, and hold back the decisions that were new in this one."""

from contextlib import suppress

from bot import jobs
from bot.nlu.interface import Deployment, NLUUnavailable
from bot.training import deploy, views
from bot.training.data import read_training, write_training
from bot.workspace import Workspace
from labeling.errors import InputError
from storage.db import decisions, models
from storage.db.facts import Fact
from storage.db.models import TrainedModel

ROLLBACKS = Fact[int]("rollbacks", 0)
"""Counted, so that a retraining can tell that one overtook it."""
_ROLLING_BACK = Fact[tuple[str, str | None] | None]("rolling_back", None)
"""The model to leave and the one to return to, until that is done."""


def model_to_leave(workspace: Workspace) -> TrainedModel | None:
    """Where people do the deploying, it is the model that they were given last."""
    db = workspace.db
    if not workspace.nlu.deploys_itself and (offered := models.latest(db, "offered")):
        return offered
    return models.latest(db, "serving") if models.latest(db, "retired") else None


def roll_back(workspace: Workspace, job: jobs.Rollback) -> str:
    """`model` is the one to leave. Naming it makes a second press, or a second try, harmless."""
    with workspace.lock(deploy.LOCK):
        outcome = finish_interrupted(workspace)
        if job.model and _begin(workspace, job.model):
            outcome = finish_interrupted(workspace)
    return outcome or "There was nothing to roll back."


def finish_interrupted(workspace: Workspace) -> str | None:
    db = workspace.db
    if not (begun := _ROLLING_BACK.get(db)):
        return None
    left, previous = begun
    deployment = _return_to(workspace, models.find(db, previous))
    held = models.decisions_new_in(db, left)
    files = _take_out_of_files(workspace, set(held))
    with db.transaction():
        _ROLLING_BACK.remove(db)
        return deploy.announce(workspace, views.rolled_back(deployment, files, len(held)))


def _begin(workspace: Workspace, model: str) -> bool:
    db = workspace.db
    with suppress(NLUUnavailable):
        deploy.follow_the_server(workspace)
    leaving = model_to_leave(workspace)
    if leaving is None or leaving.id != model:
        if (named := models.find(db, model)) and named.state == "retired":
            deploy.announce(
                workspace, "Nothing was rolled back: a newer model has replaced that one."
            )
        return False
    previous = models.latest(db, "serving" if leaving.state == "offered" else "retired")
    with db.transaction():
        decisions.set_state(db, models.decisions_new_in(db, model), held=True)
        models.withdraw_offer(db)
        _ROLLING_BACK.put(db, (model, previous.id if previous else None))
        ROLLBACKS.put(db, ROLLBACKS.get(db) + 1)
        jobs.Label().request(db)
        # In case this process is killed.
        jobs.Rollback().request(db)
    return True


def _return_to(workspace: Workspace, previous: TrainedModel | None) -> Deployment:
    if previous is None:
        return Deployment(False, "If you deployed the model, go back to your earlier one.")
    deployment = workspace.nlu.deploy(deploy.located(workspace, previous), rolling_back=True)
    if deployment.serving:
        deploy.record_serving(workspace, previous.id)
    return deployment


def _take_out_of_files(workspace: Workspace, held: set[int]) -> str:
    """Nothing else changes there: not people's edits, and no later approval."""
    try:
        training = read_training(workspace)
        wanted = [
            example
            for entry in training.entries.values()
            for example in (entry.examples if held & {d.id for d in entry.due} else entry.in_files)
        ]
        report = "This takes back what was new in the model that a maintainer rolled back."
        return write_training(workspace, training, wanted, report).detail
    except InputError as error:
        return f"The next retraining updates the training files, which cannot be read now: {error}"
