"""Return to the model before, and hold back the approvals that were new in this one."""

from contextlib import suppress

from bot.jobs.deploy import announce, follow_the_server, record_serving
from bot.nlu.interface import Deployment, Model, NLUUnavailable
from bot.slack.blocks import retraining
from bot.training import read_training, write_training
from bot.workspace import Workspace
from storage.db import decisions, jobs, models
from storage.db.models import TrainedModel
from storage.db.values import key_of


def model_to_leave(workspace: Workspace) -> TrainedModel | None:
    """Where people do the deploying, it is the model that they were given last."""
    db = workspace.db
    if not workspace.config.deploys_itself and (offered := models.latest(db, "offered")):
        return offered
    return models.latest(db, "serving") if models.latest(db, "retired") else None


def run(workspace: Workspace, model: str) -> str:
    """`model` is the one to leave. Naming it makes a second press, or a second try, harmless."""
    db = workspace.db
    with suppress(NLUUnavailable):
        follow_the_server(workspace, read_training(workspace))
    leaving = model_to_leave(workspace)
    if leaving is None or leaving.id != model:
        return announce(workspace, f"Model {model} no longer serves.")

    new_in_it = models.keys_new_in(db, model)
    held = [a.id for a in decisions.approvals(db) if a.text_key in new_in_it and not a.undone]
    previous = models.latest(db, "serving" if leaving.state == "offered" else "retired")
    with db.transaction():
        decisions.set_fate(db, held, held=True)
        models.withdraw_offer(db)
        jobs.request(db, "label")
    deployment = _return_to(workspace, previous)

    # The files lose the held lines and nothing else: not people's edits, and no later approval.
    training = read_training(workspace)
    held_keys = new_in_it - {key_of(example.text) for example in training.data.examples}
    staying = [e for e in training.files.examples if key_of(e.text) not in held_keys]
    files = write_training(workspace, staying, f"Take back the examples that were new in {model}.")
    return announce(workspace, retraining.rolled_back(deployment, files, len(held)))


def _return_to(workspace: Workspace, previous: TrainedModel | None) -> Deployment:
    if previous is None:
        return Deployment(False, "If you deployed the model, go back to your earlier one.")
    model = Model(previous.id, workspace.folder / previous.path)
    deployment = workspace.nlu.deploy(model, rolling_back=True)
    if deployment.serving:
        record_serving(workspace, previous.id)
    return deployment
