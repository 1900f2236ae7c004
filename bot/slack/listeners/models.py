"""Retraining, deploying and rolling back on request."""

from bot.jobs.rollback import model_to_leave
from bot.review.saving import request_refit
from bot.slack.blocks.kit import count
from bot.slack.blocks.retraining import answer_form
from bot.slack.dispatch import STALE
from bot.slack.interaction import Interaction, Reply
from bot.slack.routes import Routes
from labeling.errors import InputError
from storage.db import decisions, jobs, models
from storage.db.models import TrainedModel


def register(routes: Routes) -> None:
    routes.command("retrain", retrain, "Retrain now instead of at the weekly time")
    routes.action("retrain", retrain)
    routes.action("deploy", deploy)
    routes.action("rollback", roll_back)
    routes.action("release", release)
    routes.action("rasa_answer", lambda interaction: answer_form(interaction.value))
    routes.submit("rasa_answer", add_answer)


def retrain(interaction: Interaction) -> Reply:
    jobs.request(interaction.db, "retrain", asked_by=interaction.user)
    return "Retraining. The result will be posted."


def deploy(interaction: Interaction) -> Reply:
    offered = models.latest(interaction.db, "offered")
    return _request(interaction, "deploy", offered, "Deploying. The result will be posted.")


def roll_back(interaction: Interaction) -> Reply:
    leaving = model_to_leave(interaction.workspace)
    return _request(interaction, "rollback", leaving, "Rolling back. The result will be posted.")


def add_answer(interaction: Interaction) -> Reply:
    from bot.nlu.rasa.assistant import RasaNLU

    nlu = interaction.workspace.nlu
    if not isinstance(nlu, RasaNLU):
        return STALE
    try:
        nlu.add_answer(interaction.value, interaction.inputs["response"] or "")
    except InputError as error:
        return interaction.error("response", str(error))
    return f"The next retraining takes in {interaction.value}, with this answer."


def release(interaction: Interaction) -> Reply:
    if not (released := decisions.release_held(interaction.db)):
        return STALE
    request_refit(interaction.db)
    return f"{count(released, 'approval')} released for the next retraining."


def _request(interaction: Interaction, job: str, model: TrainedModel | None, reply: str) -> Reply:
    if model is None or model.id != interaction.value:
        return STALE
    jobs.request(interaction.db, job, model=model.id)
    return reply
