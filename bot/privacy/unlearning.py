"""Replacing and deleting the models that learnt from erased examples.

The embedded NLU fits its own models again, so this is about Rasa's and the first release's.
"""

import time
from contextlib import closing

from bot import jobs
from bot.nlu.interface import TrainingFailed
from bot.training import deploy
from bot.workspace import Workspace
from storage.db import model_sources, models
from storage.db.facts import Fact
from storage.db.models import TrainedModel

ROLLBACK_DAYS = 7
"""How long a model that does not serve is kept after one of its examples was erased."""

_NOTICED = Fact[dict[str, tuple[int, float]]]("models_with_erased_examples", {})
"""By model: how many erased examples have been dealt with, and when the first was."""


def look_after_models(workspace: Workspace) -> None:
    db, nlu, now = workspace.db, workspace.nlu, time.time()
    counts = models.with_erased_examples(db)
    if not counts:
        return
    with workspace.lock(deploy.LOCK), db.transaction():
        earlier, noticed = _NOTICED.get(db), {}
        fit_themselves = model_sources.models(db)
        for model in models.history(db):
            if model.id not in counts or model.id in fit_themselves:
                continue
            known, since = earlier.get(model.id, (0, now))
            is_new, is_serving = counts[model.id] > known, model.state == "serving"
            # One that is rolled back to is replaced again.
            noticed[model.id] = (counts[model.id] * (is_serving or nlu.is_a_labeler), since)
            if nlu.is_a_labeler:
                if is_new:  # it is fitted again when it is missed
                    deploy.delete_file(workspace, model.path)
            elif is_serving:
                if is_new:
                    jobs.Unlearn().request(db)
            elif now - since >= ROLLBACK_DAYS * 86_400:
                _drop(workspace, model)
        _NOTICED.put(db, noticed)


def unlearn(workspace: Workspace, _: jobs.Unlearn) -> str:
    """Train the serving model again on what is left of its examples, and on nothing else."""
    db, nlu = workspace.db, workspace.nlu
    with workspace.lock(deploy.LOCK):
        deploy.follow_the_server(workspace)
        old = models.latest(db, "serving")
    if nlu.is_a_labeler or old is None or old.id not in models.with_erased_examples(db):
        return "The live model has learnt from no erased example."
    live = deploy.located(workspace, old)
    if not nlu.can_train_again(live) or nlu.question_before_deploying():
        jobs.Retrain().request(db)
        return "A full retraining will follow, because the new model must be checked first."
    examples = [example for example in models.examples_of(db, old.id) if example.text]
    try:
        with closing(nlu):
            new = nlu.train(examples)
    except TrainingFailed as error:
        return _still_serves(workspace, str(error))

    with workspace.lock(deploy.LOCK):
        deploy.follow_the_server(workspace)
        if models.latest(db, "serving") != old or not nlu.can_train_again(live):
            new.path.unlink()
            jobs.Unlearn().request(db)
            return "The live model or the project changed meanwhile, so autolf will try again."
        with db.transaction():
            deploy.offer(workspace, new, examples, old.report)
            models.take_over(db, old.id, new.id)
        deployment = nlu.deploy(new)
        if not deployment.serving:
            return _still_serves(workspace, deployment.detail)
        deploy.record_serving(workspace, new.id)
        _drop(workspace, old)
    return deploy.announce(
        workspace,
        "A new model is live. It has learnt the same examples as the one before, "
        "except those whose messages were erased.",
    )


def _still_serves(workspace: Workspace, cause: str) -> str:
    text = "The live model learnt from erased messages, and stays until the next retraining."
    return deploy.announce(workspace, f"{text} It could not be replaced now: {cause}")


def _drop(workspace: Workspace, model: TrainedModel) -> None:
    deploy.delete_file(workspace, model.path)
    models.drop(workspace.db, model.id)
