"""Train the NLU on the approvals, and deploy it if it passes the gate."""

from collections.abc import Sequence
from contextlib import closing

from bot import jobs
from bot.nlu.interface import Model, NLUUnavailable, TrainingFailed
from bot.slack import notices
from bot.training import deploy, rollback, views
from bot.training.comparing import Comparison, read_tests
from bot.training.data import MISSING_LINES, Training, read_training, write_training
from bot.training.deploy import announce
from bot.training.proposal import Proposal
from bot.training.report import examples_of_change, held_back, report
from bot.training.settling import COST_OF_DEPLOYING
from bot.workspace import Workspace
from labeling.evaluation.disputes import choose_questions
from labeling.evaluation.evidence import Evidence
from labeling.evaluation.gate import Verdict, decide
from labeling.examples import Example
from storage.db import decisions, differences, models, spot_checks, suspects, training_data
from storage.db.differences import Difference
from storage.db.facts import Fact
from storage.db.suspects import Suspect
from storage.db.values import key_of

LAST_VERDICT = Fact[str | None]("last_verdict", None)
"""Of the last retraining: deployed, asked, refused or unchanged. None if it failed."""


def retrain(workspace: Workspace, job: jobs.Retrain) -> str:
    db, nlu = workspace.db, workspace.nlu
    with workspace.lock(deploy.LOCK):
        rollback.finish_interrupted(workspace)
        deploy.finish_interrupted(workspace)
        LAST_VERDICT.remove(db)
        spot_checks.begin_retraining(db)
        last_decision, rollbacks = decisions.last_id(db), rollback.ROLLBACKS.get(db)
        training = read_training(workspace)
        serving, served = serving_model(workspace, training)

    proposal = Proposal(workspace, training, served)
    _tell_what_is_left_out(workspace, proposal)
    newly_held = _hold_back(workspace, proposal, last_decision)
    if not (proposal.new and (proposal.changes_examples or nlu.has_more_to_learn())):
        with workspace.lock(deploy.LOCK):
            if rollback.ROLLBACKS.get(db) != rollbacks:
                return announce(workspace, views.overtaken_by_rollback())
            LAST_VERDICT.put(db, "unchanged")
            return _skip(workspace, proposal, newly_held, job.asked_by)

    comparison = Comparison(proposal, serving, read_tests(workspace))
    try:
        with closing(nlu):
            model = nlu.train(proposal.new)
            evidence = comparison.evidence(nlu.try_out(model, comparison.texts))
    except TrainingFailed as error:
        return announce(workspace, views.failed(str(error)))
    verdict, text = decide(evidence), report(proposal, evidence)

    with workspace.lock(deploy.LOCK):
        cost = nlu.question_before_deploying()
        with db.transaction():
            _offer(proposal, model, evidence, verdict, text)
            COST_OF_DEPLOYING.put(db, cost)
            if rollback.ROLLBACKS.get(db) != rollbacks:
                models.withdraw_offer(db)
                return announce(workspace, views.overtaken_by_rollback())
            LAST_VERDICT.put(db, verdict.outcome)
            if cost or verdict.outcome != "deployed":
                details = deploy.details_of(workspace, model.id, text)
                return announce(workspace, views.not_deployed(details, verdict, cost))
        return deploy.deploy(workspace, model.id)


def train_first_model(workspace: Workspace, examples: Sequence[Example]) -> None:
    """Give the embedded NLU a model if it has none. There is no old one to compare it with."""
    if not (examples and workspace.nlu.lacks_first_model()):
        return
    model = workspace.nlu.train(examples)
    with workspace.db.transaction():
        deploy.offer(workspace, model, examples, "The first model.")
        deploy.record_serving(workspace, model.id)


def serving_model(workspace: Workspace, training: Training) -> tuple[str | None, list[Example]]:
    """Its id, and what it learnt from: the files, unless more is known. Needs `deploy.LOCK`."""
    try:
        deploy.follow_the_server(workspace)
        serving = workspace.nlu.serving()
    except NLUUnavailable:
        # A model could not be deployed now, so the job is tried again later.
        if workspace.nlu.deploys_itself:
            raise
        serving = None
    return serving, models.examples_of(workspace.db, serving or "") or list(training.files.examples)


def _hold_back(workspace: Workspace, proposal: Proposal, last_decision: int) -> int:
    """Returns how many were not held before."""
    found = [
        Suspect(key_of(each.approval.text), each.approval.intent, each.suggested, each.score)
        for each in proposal.suspicions
    ]
    return suspects.hold_back(workspace.db, found, last_decision)


def _offer(
    proposal: Proposal, model: Model, evidence: Evidence, verdict: Verdict, text: str
) -> None:
    """Whatever the verdict, so that a maintainer can overrule it."""
    learnt = training_data.new_decisions(proposal.training.entries, proposal.served, proposal.new)
    deploy.offer(proposal.workspace, model, proposal.new, text, learnt)
    found = examples_of_change(evidence)
    if verdict.answers_can_settle:
        found += [
            Difference(q.text, "at_risk" if q.is_at_risk else "question", q.before, q.after)
            for q in choose_questions(evidence.traffic, verdict.at_risk)
        ]
    differences.keep(proposal.workspace.db, model.id, found)


def _tell_what_is_left_out(workspace: Workspace, proposal: Proposal) -> None:
    training = proposal.training
    if waiting := sorted(set(training.data.intents) - {e.intent for e in proposal.ready}):
        notices.tell(workspace, views.unanswered(waiting))
    known = {key_of(example.text) for example in proposal.served}
    # Those that the serving model lacks were left out before, and named then.
    if missing := [approval.id for approval in training.missing if approval.text_key in known]:
        with workspace.db.transaction():
            MISSING_LINES.put(workspace.db, missing)
            notices.tell(workspace, views.missing_lines(len(missing)))


def _skip(workspace: Workspace, proposal: Proposal, newly_held: int, asked_by: str | None) -> str:
    new, training = proposal.new, proposal.training
    cause = "the examples have not changed." if new else "there are no examples."
    if proposal.held:
        cause += f" {held_back(len(proposal.held))}"
    # The files may still lag: lines were taken back, or people's edits were in the way.
    files = (
        write_training(
            workspace, training, new, "The live model has learnt these examples already."
        ).detail
        if new
        else ""
    )
    outcome = f"Nothing to retrain on: {cause} {files}".strip()
    if asked_by or newly_held:
        notice = views.with_second_look(outcome) if proposal.held else outcome
        notices.tell(workspace, notice, to=asked_by)
    return outcome
