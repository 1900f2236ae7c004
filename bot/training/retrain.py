"""Train the NLU on the approvals, and deploy it if it passes the gate."""

from collections.abc import Sequence
from contextlib import closing

from bot import jobs
from bot.nlu.interface import NLUUnavailable, TrainingFailed
from bot.slack import notices
from bot.training import deploy, rollback, views
from bot.training.data import MISSING_LINES, Training, read_training, write_training
from bot.training.deploy import announce
from bot.workspace import Workspace
from labeling.evaluation.gate import compare
from labeling.examples import Example
from storage.db import decisions, models, training_data
from storage.db.facts import Fact
from storage.db.values import key_of

LAST_VERDICT = Fact[str | None]("last_verdict", None)
"""Of the last retraining: deployed, asked, refused or unchanged. None if it failed."""


def retrain(workspace: Workspace, job: jobs.Retrain) -> str:
    db, nlu = workspace.db, workspace.nlu
    with workspace.lock(deploy.LOCK):
        rollback.finish_interrupted(workspace)
        deploy.finish_interrupted(workspace)
        LAST_VERDICT.remove(db)
        training = read_training(workspace)
        old = _served_examples(workspace, training)
        new = training.with_lines_that_wait(nlu.trainable(training.data.examples))
        _tell_what_is_left_out(workspace, training, old, new)
        if not new or (_contents(old) == _contents(new) and not nlu.has_more_to_learn()):
            LAST_VERDICT.put(db, "unchanged")
            return _skip(workspace, training, new, job.asked_by)
        rollbacks = rollback.ROLLBACKS.get(db)

    try:
        with closing(nlu):
            unerased = [example for example in old if example.text]
            comparison = compare(unerased, new, nlu.trial, affordable_folds=nlu.gate_folds)
            report = views.report(_change(workspace, old, new), comparison)
            if comparison.verdict == "refuse":
                LAST_VERDICT.put(db, "refused")
                return announce(workspace, views.refused(report, comparison.reason))
            model = nlu.train(new)
    except TrainingFailed as error:
        return announce(workspace, views.failed(str(error)))

    with workspace.lock(deploy.LOCK):
        questions = list(filter(None, [comparison.reason, nlu.question_before_deploying()]))
        learnt = training_data.new_decisions(training.entries, old, new)
        with db.transaction():
            deploy.offer(workspace, model, new, report, comparison.after, learnt)
            scores = {m.intent: (m.right_after, m.held_out) for m in comparison.movements}
            models.keep_intent_scores(db, model.id, scores)
            if rollback.ROLLBACKS.get(db) != rollbacks:
                models.withdraw_offer(db)
                return announce(workspace, views.overtaken_by_rollback())
            LAST_VERDICT.put(db, "asked" if questions else "deployed")
            if questions:
                asking = views.asking(report, "; ".join(questions), model.id)
                return announce(workspace, asking)
        return deploy.deploy(workspace, model.id)


def train_first_model(workspace: Workspace, examples: Sequence[Example]) -> None:
    """Give the embedded NLU a model if it has none. There is no old one to compare it with."""
    if not (examples and workspace.nlu.lacks_first_model()):
        return
    model = workspace.nlu.train(examples)
    with workspace.db.transaction():
        deploy.offer(workspace, model, examples, "The first model.")
        deploy.record_serving(workspace, model.id)


def _tell_what_is_left_out(
    workspace: Workspace, training: Training, old: Sequence[Example], new: Sequence[Example]
) -> None:
    if waiting := sorted(set(training.data.intents) - {example.intent for example in new}):
        notices.tell(workspace, views.unanswered(waiting))
    known = {key_of(example.text) for example in old}
    # Those that the serving model lacks were left out before, and named then.
    if missing := [approval.id for approval in training.missing if approval.text_key in known]:
        with workspace.db.transaction():
            MISSING_LINES.put(workspace.db, missing)
            notices.tell(workspace, views.missing_lines(len(missing)))


def _skip(
    workspace: Workspace, training: Training, new: Sequence[Example], asked_by: str | None
) -> str:
    cause = "the examples have not changed." if new else "there are no examples."
    # The files may still lag: lines were taken back, or people's edits were in the way.
    files = write_training(workspace, training, new, "These examples serve already.") if new else ""
    outcome = f"Nothing to retrain on: {cause} {files}".strip()
    if asked_by:
        notices.tell(workspace, outcome, to=asked_by)
    return outcome


def _served_examples(workspace: Workspace, training: Training) -> list[Example]:
    """What the serving model learnt from: the files, unless more is known."""
    try:
        deploy.follow_the_server(workspace)
        serving = workspace.nlu.serving()
    except NLUUnavailable:
        # A model could not be deployed now, so the job is tried again later.
        if workspace.nlu.deploys_itself:
            raise
        serving = None
    return models.examples_of(workspace.db, serving or "") or list(training.files.examples)


def _contents(examples: Sequence[Example]) -> set[tuple[str, str, tuple]]:
    return {(key_of(example.text), example.intent, example.entities) for example in examples}


def _change(workspace: Workspace, old: Sequence[Example], new: Sequence[Example]) -> views.Change:
    before, after = _contents(old), _contents(new)
    added = {key for key, _, _ in after - before}
    removed = {key for key, _, _ in before - after}
    approvals = [
        decision
        for decision in decisions.of_kind(workspace.db, "query")
        if decision.text_key in added and not decision.undone
    ]
    return views.Change(
        added=len(added - removed),
        unread=sum(not approval.read for approval in approvals),
        removed=len(removed - added),
        changed=len(added & removed),
        approvers=sorted({approval.maintainer for approval in approvals}),
    )
