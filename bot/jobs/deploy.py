"""Deploy the model that is on offer."""

from bot.nlu.interface import Model
from bot.slack import notices
from bot.slack.blocks import retraining
from bot.training import read_training
from bot.workspace import Workspace
from storage.db import facts, jobs, models
from storage.db.models import TrainedModel
from storage.db.values import key_of


def run(workspace: Workspace, model: str) -> str:
    db = workspace.db
    offered = models.latest(db, "offered")
    if offered is None or offered.id != model:
        return f"Model {model} is no longer on offer."
    if _learnt_what_was_taken_back(workspace, offered):
        outcome = (
            f"Model {model} is not deployed: some of its examples were taken back or changed "
            "after it was trained. Retrain to get one without them."
        )
        with db.transaction():
            models.withdraw_offer(db)
            notices.tell(workspace, outcome)
        return outcome

    can_roll_back = models.latest(db, "serving") is not None
    deployment = workspace.nlu.deploy(
        Model(model, workspace.folder / offered.path), models.examples_of(db, model), offered.report
    )
    notice = retraining.deployed(offered.report, deployment, model if can_roll_back else None)
    with db.transaction():
        if deployment.serving:
            record_serving(workspace, model)
        notices.tell(workspace, notice)
    read_training(workspace)  # notes the lines that now stand in the files
    for path in models.let_go_of_old(db):
        if (file := (workspace.folder / path).resolve()).is_relative_to(workspace.state):
            file.unlink(missing_ok=True)
    return notice.text


def record_serving(workspace: Workspace, model: str, *, rolling_back: bool = False) -> None:
    db = workspace.db
    with db.transaction():
        models.serve(db, model, rolling_back=rolling_back)
        facts.put(db, "parse_again", [model, 0])
        jobs.request(db, "parse")


def _learnt_what_was_taken_back(workspace: Workspace, model: TrainedModel) -> bool:
    wanted = {(key_of(e.text), e.intent) for e in read_training(workspace).data.examples}
    learnt = {(key_of(e.text), e.intent) for e in models.examples_of(workspace.db, model.id)}
    return not learnt <= wanted
