"""Retraining, deploying and rolling back on request."""

from bot import jobs
from bot.slack import kit
from bot.slack.dispatch import STALE
from bot.slack.interaction import Interaction, Reply
from bot.slack.kit import count
from bot.slack.notices import Notice
from bot.slack.routes import Routes
from bot.training import settling
from bot.training.data import MISSING_LINES
from bot.training.rollback import model_to_leave
from bot.training.views import answer_form, with_way_back
from labeling.errors import InputError
from storage.db import decisions, models, restoring
from storage.db.models import TrainedModel


def register(routes: Routes) -> None:
    routes.command(
        "retrain", retrain, "Retrain the bot now, without waiting for the weekly retraining"
    )
    routes.action("retrain", retrain)
    routes.action("deploy", deploy)
    settling.register(routes)
    routes.command("rollback", offer_rollback, "Bring back the model before the live one")
    routes.action("rollback", roll_back)
    routes.action("write_again", write_again)
    routes.action("release", release)
    routes.action("release_undo", hold_again)
    routes.action("rasa_answer", lambda interaction: answer_form(interaction.value))
    routes.submit("rasa_answer", add_answer)


def retrain(interaction: Interaction) -> Reply:
    jobs.Retrain(asked_by=interaction.user).request(interaction.db)
    return "Retraining has begun. autolf will post the result."


def deploy(interaction: Interaction) -> Reply:
    offered = models.latest(interaction.db, "offered")
    return _request(
        interaction, jobs.Deploy, offered, "Deploying has begun. autolf will post the result."
    )


def offer_rollback(interaction: Interaction) -> Reply:
    if (leaving := model_to_leave(interaction.workspace)) is None:
        return "There is no earlier model to return to."
    new = count(len(models.decisions_new_in(interaction.db, leaving.id)), "decision")
    notice = Notice(
        f"Rolling back brings back the model before. It holds back {new} that only the new model "
        "learnt from."
    )
    return with_way_back(notice, leaving.id, interaction.workspace.nlu.cost_of_swapping())


def roll_back(interaction: Interaction) -> Reply:
    model = models.find(interaction.db, interaction.value)
    if model and model.state == "rolled_back":
        return "That model is rolled back already."
    leaving = model_to_leave(interaction.workspace)
    return _request(
        interaction, jobs.Rollback, leaving, "Rolling back has begun. autolf will post the result."
    )


def write_again(interaction: Interaction) -> Reply:
    db = interaction.db
    with db.transaction():
        missing = MISSING_LINES.get(db)
        decisions.set_state(db, missing, written=False, proposed=True)
        jobs.Label().request(db)
    return f"The next retraining learns and writes {count(len(missing), 'line')} again."


def add_answer(interaction: Interaction) -> Reply:
    try:
        interaction.workspace.nlu.add_answer(
            interaction.value, interaction.inputs["response"] or ""
        )
    except InputError as error:
        return interaction.error("response", str(error))
    return f"The next retraining teaches the assistant {interaction.value}, with this answer."


def release(interaction: Interaction) -> Reply:
    db = interaction.db
    with db.transaction():
        if not decisions.count_held(db):
            return STALE
        undo = kit.button("Undo", "release_undo", restoring.number_the_release(db))
        text = f"{count(decisions.release_held(db), 'decision')} released for the next retraining."
        jobs.Label().request(db)
    return Notice(text, [kit.section(text, undo)])


def hold_again(interaction: Interaction) -> Reply:
    if not (held := restoring.hold_again(interaction.db, interaction.value)):
        return STALE
    jobs.Label().request(interaction.db)
    return f"Undone: the next retraining leaves out {count(held, 'decision')} again."


def _request(
    interaction: Interaction,
    job: type[jobs.Deploy | jobs.Rollback],
    model: TrainedModel | None,
    reply: str,
) -> Reply:
    if model is None or model.id != interaction.value:
        return STALE
    job(model.id).request(interaction.db)
    return reply
