"""Deploy the model that is on offer, and put its examples into the training files."""

import os
from collections.abc import Sequence
from contextlib import suppress

from bot import jobs
from bot.nlu.interface import Deployment, Model, NLUUnavailable
from bot.slack import notices
from bot.training import views
from bot.training.data import read_training, write_training
from bot.workspace import Workspace
from labeling.examples import Example
from storage.db import differences, models, suspects
from storage.db.examples import last_read
from storage.db.facts import Fact
from storage.db.models import TrainedModel
from storage.db.values import key_of

LOCK = "deployment"
"""Held by whatever changes the serving model or the training files, but never during a training."""

PARSE_AGAIN = Fact[tuple[str | None, int]]("parse_again", (None, 0))
"""The new model, and the last waiting text that it has parsed."""
_DEPLOYING = Fact[str | None]("deploying", None)


def deploy_on_request(workspace: Workspace, job: jobs.Deploy) -> str:
    with workspace.lock(LOCK):
        return deploy(workspace, job.model)


def deploy(workspace: Workspace, model: str) -> str:
    notice = _deploy(workspace, model)
    with workspace.db.transaction():
        _DEPLOYING.put(workspace.db, None)
        return announce(workspace, notice)


def finish_interrupted(workspace: Workspace) -> None:
    """Else a kill could leave a model serving that nobody was told of."""
    if model := _DEPLOYING.get(workspace.db):
        deploy(workspace, model)


def _deploy(workspace: Workspace, model: str) -> notices.Notice | str:
    db, nlu = workspace.db, workspace.nlu
    training = read_training(workspace)
    with suppress(NLUUnavailable):
        follow_the_server(workspace)
    serving = models.latest(db, "serving")
    is_half_done = serving is not None and serving.id == model == _DEPLOYING.get(db)
    offered = serving if is_half_done else models.latest(db, "offered")
    if offered is None or offered.id != model:
        return "That model no longer waits to be deployed, so nothing was changed."
    learnt = _labels(models.examples_of(db, model))
    ready = training.with_lines_that_wait(nlu.trainable(training.data.examples))
    if not (is_half_done or learnt <= _labels(ready)):
        models.withdraw_offer(db)
        return views.taken_back()

    earlier = models.latest(db, "retired") if is_half_done else serving
    can_roll_back = not nlu.deploys_itself or earlier is not None
    _DEPLOYING.put(db, model)
    deployment = Deployment(True) if is_half_done else nlu.deploy(located(workspace, offered))
    if nlu.deploys_itself and not deployment.serving:
        return views.not_taken(offered.report, deployment, model)
    if deployment.serving:
        record_serving(workspace, model)
    # Lines that people added since the training stay; approvals made since wait for the next.
    due = learnt | _labels(training.files.examples)
    wanted = training.with_lines_that_wait([e for e in ready if (key_of(e.text), e.intent) in due])
    files = write_training(workspace, training, wanted, offered.report).detail
    for path in models.let_go_of_old(db):
        delete_file(workspace, path)
    notice = views.deployed(details_of(workspace, model, offered.report), deployment, files)
    if can_roll_back:
        notice = views.with_way_back(notice, model, nlu.question_before_deploying())
    return notice


def details_of(workspace: Workspace, model: str, report: str) -> views.Details:
    db = workspace.db
    questions = len(differences.questions(db, model))
    has_changes = len(differences.of_model(db, model)) > questions
    return views.Details(model, report, has_changes, questions, len(suspects.held_back(db)))


def follow_the_server(workspace: Workspace) -> None:
    """People deploy models too. One that they trained is taken to know the files."""
    db = workspace.db
    if found := workspace.nlu.keep_serving():
        with db.transaction():
            if found.id not in {model.id for model in models.history(db)}:
                offer(workspace, found, last_read(db), "Not trained by autolf.")
            serving = models.latest(db, "serving")
            if serving is None or serving.id != found.id:
                models.serve(db, found.id)


def offer(
    workspace: Workspace,
    model: Model,
    examples: Sequence[Example],
    report: str,
    new_decisions: Sequence[int] = (),
) -> None:
    path = os.path.relpath(model.path, workspace.folder)
    models.offer(workspace.db, model.id, path, examples, new_decisions, report)


def record_serving(workspace: Workspace, model: str) -> None:
    db = workspace.db
    with db.transaction():
        models.serve(db, model)
        PARSE_AGAIN.put(db, (model, 0))
        jobs.Parse().request(db)


def located(workspace: Workspace, model: TrainedModel) -> Model:
    return Model(model.id, workspace.folder / model.path)


def delete_file(workspace: Workspace, path: str) -> None:
    """Only autolf's own: a model that people trained lies in their project."""
    if (file := (workspace.folder / path).resolve()).is_relative_to(workspace.state):
        file.unlink(missing_ok=True)


def announce(workspace: Workspace, notice: notices.Notice | str) -> str:
    notices.tell(workspace, notice)
    return notice if isinstance(notice, str) else notice.text


def _labels(examples: Sequence[Example]) -> set[tuple[str, str]]:
    return {(key_of(example.text), example.intent) for example in examples}
