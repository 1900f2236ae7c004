"""Retraining, deploying and rolling back on request."""

from bot.review.saving import request_refit
from bot.slack.blocks.kit import count
from bot.slack.dispatch import STALE
from bot.slack.interaction import Interaction, Reply
from bot.slack.routes import Routes
from storage.db import decisions, jobs, models


def register(routes: Routes) -> None:
    routes.command("retrain", retrain, "Retrain now instead of at the weekly time")
    routes.action("deploy", deploy)
    routes.action("rollback", roll_back)
    routes.action("release", release)


def retrain(interaction: Interaction) -> Reply:
    jobs.request(interaction.db, "retrain", asked_by=interaction.user)
    return "Retraining. The result will be posted."


def deploy(interaction: Interaction) -> Reply:
    return _request(interaction, "deploy", "offered", "Deploying. The result will be posted.")


def roll_back(interaction: Interaction) -> Reply:
    return _request(interaction, "rollback", "serving", "Rolling back. The result will be posted.")


def release(interaction: Interaction) -> Reply:
    if not (released := decisions.release_held(interaction.db)):
        return STALE
    request_refit(interaction.db)
    return f"{count(released, 'approval')} released for the next retraining."


def _request(interaction: Interaction, job: str, state: str, reply: str) -> Reply:
    model = models.latest(interaction.db, state)
    if model is None or model.id != interaction.value:
        return STALE
    jobs.request(interaction.db, job, model=model.id)
    return reply
