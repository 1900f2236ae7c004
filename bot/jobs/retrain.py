"""Train the NLU on the approvals, and deploy it if it passes the gate."""

import os
from collections.abc import Sequence

from bot.jobs import deploy
from bot.nlu.interface import Model, TrainingFailed
from bot.slack import notices
from bot.slack.blocks import retraining
from bot.training import Training, read_training
from bot.workspace import Workspace
from labeling.examples import Example
from labeling.gate import compare
from storage.db import decisions, models
from storage.db.values import key_of


def run(workspace: Workspace, asked_by: str | None = None) -> str:
    db, nlu = workspace.db, workspace.nlu
    training = read_training(workspace)
    old, new = _served_examples(workspace, training), nlu.trainable(training.data.examples)
    if _contents(old) == _contents(new) or not new:
        outcome = "Nothing to retrain on: " + (
            "the examples have not changed." if new else "there are no examples."
        )
        if asked_by:
            notices.tell(workspace, outcome, to=asked_by)
        return outcome

    try:
        comparison = compare(
            [example for example in old if example.text],
            new,
            nlu.trial,
            affordable_folds=nlu.gate_folds,
        )
        report = retraining.report(_change(workspace, training, old, new), comparison)
        if comparison.verdict == "refuse":
            return _announce(workspace, retraining.refused(report, comparison.reason))
        model = nlu.train(new)
    except TrainingFailed as error:
        return _announce(workspace, retraining.failed(str(error)))

    question = comparison.reason or nlu.question_before_deploying()
    with db.transaction():
        _offer(workspace, model, new, comparison.after, report)
        if question:
            return _announce(workspace, retraining.asking(report, question, model.id))
    return deploy.run(workspace, model.id)


def train_first_model(workspace: Workspace, examples: Sequence[Example]) -> None:
    """Give the embedded NLU a model if it has none. There is no old one to compare it with."""
    if workspace.config.rasa or not examples or workspace.nlu.serving():
        return
    model = workspace.nlu.train(examples)
    with workspace.db.transaction():
        _offer(workspace, model, examples, None, "The first model.")
        deploy.record_serving(workspace, model.id)


def _served_examples(workspace: Workspace, training: Training) -> list[Example]:
    """What the serving model learnt from. One that people trained is taken to know the files."""
    db = workspace.db
    if found := workspace.nlu.keep_serving():
        with db.transaction():
            if found.id not in {model.id for model in models.history(db)}:
                _offer(workspace, found, training.files.examples, None, "Not trained by autolf.")
            serving = models.latest(db, "serving")
            if serving is None or serving.id != found.id:
                models.serve(db, found.id)
    serving = models.latest(db, "serving")
    return models.examples_of(db, serving.id) if serving else list(training.files.examples)


def _offer(
    workspace: Workspace,
    model: Model,
    examples: Sequence[Example],
    accuracy: float | None,
    report: str,
) -> None:
    path = os.path.relpath(model.path, workspace.folder)
    models.offer(workspace.db, model.id, path, examples, accuracy, report)


def _contents(examples: Sequence[Example]) -> set[tuple[str, str, tuple]]:
    return {(key_of(example.text), example.intent, example.entities) for example in examples}


def _change(
    workspace: Workspace, training: Training, old: Sequence[Example], new: Sequence[Example]
) -> retraining.Change:
    before, after = _contents(old), _contents(new)
    added = {key for key, _, _ in after - before}
    approvals = [
        verdict
        for verdict in decisions.of_kind(workspace.db, "query")
        if verdict.text_key in added and not verdict.undone
    ]
    return retraining.Change(
        added=len(added),
        unread=sum(not approval.read for approval in approvals),
        removed=len(before - after),
        waiting_intents=sorted(set(training.data.intents) - {example.intent for example in new}),
        approvers=sorted({approval.maintainer for approval in approvals}),
    )


def _announce(workspace: Workspace, notice: notices.Notice) -> str:
    notices.tell(workspace, notice)
    return notice.text
