"""Suggest intents for the open texts, and plan what is most worth reading."""

from bot import jobs
from bot.intake.small_talk import MereCourtesies
from bot.labeler import fitting
from bot.review import spot_checking
from bot.review.annotating import beyond_doubt, remember_definitions
from bot.review.earlier_examples import offer_once
from bot.review.saving import LABELLED_AFTER
from bot.review.suggesting import (
    Labelled,
    label_pool,
    needs_review,
    outcome,
    request_labelling_beyond_the_pool,
)
from bot.slack.kit import count
from bot.training import retrain
from bot.training.masking import as_example, remember_vocabulary
from bot.workspace import Workspace
from labeling.intents import Label
from labeling.intents.selection import Candidate, Group, plan_review
from storage.db import decisions, groups, review_queue, suggestions
from storage.db.groups import GroupText
from storage.db.suggestions import OpenText


def label_open_texts(workspace: Workspace, _: jobs.Label) -> str:
    db = workspace.db
    LABELLED_AFTER.put(db, decisions.last_id(db))
    inputs = fitting.gather(workspace)
    retrain.train_first_model(workspace, inputs.data.examples)
    remember_definitions(workspace, inputs.data)
    remember_vocabulary(db, inputs.data)
    offer_once(workspace)
    labeler = fitting.up_to_date(workspace, inputs)
    labelled = label_pool(workspace, labeler, inputs.pool)
    _plan_review(workspace, inputs, labelled)
    review_queue.recall_unfinished(db)
    spot_checking.request_measuring(db)
    if len(inputs.pool) == workspace.config.labeler.pool:
        request_labelling_beyond_the_pool(db)
    return outcome(db, count(len(labelled), "message"))


def _plan_review(workspace: Workspace, inputs: fitting.Inputs, labelled: Labelled) -> None:
    db, courtesies = workspace.db, MereCourtesies(workspace.db)
    labelled = [
        (text, label) for text, label in labelled if not (text.skipped or text.text in courtesies)
    ]
    candidates = [
        Candidate(text.text, label, text.asked, text.nlu, _needs_reader(workspace, text, label))
        for text, label in labelled
    ]
    read_since_sample = groups.read_since_last(db)
    plan = plan_review(
        candidates,
        inputs.data.examples,
        workspace.encoder,
        answers=inputs.feedback.answers,
        read_since_sample=read_since_sample,
        nlu_is_a_labeler=workspace.nlu.is_a_labeler,
        nothing_waits=not suggestions.count_waiting(db),
    )
    readings = [
        (text, label)
        for text, label in (labelled[row] for row in plan.to_read)
        if label.status != "sure" or needs_review(workspace, text, label)
    ]
    with db.transaction():
        suggestions.keep(db, ((text.text_id, label, True) for text, label in readings))
        suggestions.plan_readings(db, [text.text_id for text, _ in readings])
        sample_ended_meanwhile = groups.read_since_last(db) < read_since_sample
        if _make_room_for_a_group(workspace) and plan.group and not sample_ended_meanwhile:
            groups.open_group(db, _group_texts(workspace, plan.group, labelled))


def _needs_reader(workspace: Workspace, text: OpenText, label: Label) -> bool:
    if label.status != "sure" or text.needs_context or text.is_disputed:
        return True
    shown = as_example(workspace, text.text)
    # The NLU's spans are positions in the text that it parsed.
    predicted = text.nlu.entities * (shown.text == text.text)
    return (
        bool(shown.spans)
        or beyond_doubt(workspace.db, shown.text, label.intent or "", predicted) is None
    )


def _make_room_for_a_group(workspace: Workspace) -> bool:
    """A group stays as it is while its sample is being read."""
    db = workspace.db
    group = groups.current(db)
    if group is None:
        return True
    if groups.is_on_a_screen(db, group.id) or 0 < group.sample_left < len(group.sample):
        return False
    groups.discard(db, group.id)
    return True


def _group_texts(workspace: Workspace, group: Group, labelled: Labelled) -> list[GroupText]:
    return [
        GroupText(
            text.text_id,
            in_sample,
            as_example(workspace, text.text).text,
            label.intent or "",
            label.confidence,
        )
        for in_sample, rows in ((True, group.sample), (False, group.members))
        for text, label in (labelled[row] for row in rows)
    ]
