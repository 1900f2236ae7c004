"""Return to the model before, and hold back the approvals that were new in this one."""

from bot.jobs.deploy import record_serving
from bot.nlu.interface import Model
from bot.slack import notices
from bot.slack.blocks import retraining
from bot.training import read_training
from bot.workspace import Workspace
from storage.db import decisions, jobs, models
from storage.db.values import key_of


def run(workspace: Workspace, model: str) -> str:
    """`model` is the one to leave. Naming it makes a second press, or a second try, harmless."""
    db = workspace.db
    serving, previous = models.latest(db, "serving"), models.latest(db, "retired")
    if serving is None or previous is None or serving.id != model:
        return f"Model {model} no longer serves."

    new_in_it = _keys(workspace, serving.id) - _keys(workspace, previous.id)
    held = [
        verdict.id
        for verdict in decisions.of_kind(db, "query")
        if verdict.action == decisions.APPROVE
        and verdict.text_key in new_in_it
        and not verdict.undone
    ]
    with db.transaction():
        decisions.set_fate(db, held, held=True)
        models.withdraw_offer(db)
    # The files lose the held lines and nothing else: not people's edits, and no later approval.
    training = read_training(workspace)
    wanted = {key_of(example.text) for example in training.data.examples}
    held_keys = new_in_it - wanted
    staying = [e for e in training.files.examples if key_of(e.text) not in held_keys]
    deployment = workspace.nlu.deploy(
        Model(previous.id, workspace.folder / previous.path), staying, f"Roll back {model}."
    )
    notice = retraining.rolled_back(deployment, len(held))
    with db.transaction():
        if deployment.serving:
            record_serving(workspace, previous.id, rolling_back=True)
        notices.tell(workspace, notice)
        jobs.request(db, "label")
    read_training(workspace)  # notes that those lines are gone, so that a release writes them again
    return notice.text


def _keys(workspace: Workspace, model: str) -> set[str]:
    return {key_of(example.text) for example in models.examples_of(workspace.db, model)}
