"""The messages behind a retraining report, and the questions that decide on a doubted model."""

from collections.abc import Sequence
from dataclasses import replace

from bot import jobs
from bot.slack import kit, notices
from bot.slack.interaction import Interaction, Reply
from bot.slack.routes import Routes
from bot.slack.widgets import Titles, remark
from bot.training import settling_views as views
from bot.training.masking import as_example
from labeling.evaluation import disputes
from storage.db import differences, models
from storage.db.differences import NEITHER, Difference
from storage.db.facts import Fact

COST_OF_DEPLOYING = Fact[str | None]("cost_of_deploying", None)
"""What a maintainer must know before the model on offer goes live."""


def register(routes: Routes) -> None:
    routes.action("model_changes", show_changes)
    routes.action("model_questions", lambda interaction: _questions(interaction, interaction.value))
    routes.action("model_answer", answer)
    routes.submit("model_decide", decide)


def show_changes(interaction: Interaction) -> Reply:
    found = differences.of_model(interaction.db, interaction.value)
    return views.changes(_masked(interaction, found), Titles.read(interaction.db))


def answer(interaction: Interaction) -> Reply:
    model, question_id, token = interaction.value
    for question in differences.questions(interaction.db, model):
        intent = kit.name_of(token, [*views.choices(question), NEITHER])
        if question.id == question_id and intent is not None:
            differences.answer(interaction.db, question_id, intent)
    return _questions(interaction, model)


def decide(interaction: Interaction) -> Reply:
    db, model = interaction.db, interaction.value
    with db.transaction():
        asked = differences.questions(db, model)
        if not (asked and _is_on_offer(interaction, model)):
            return _questions(interaction, model)
        if left := sum(question.answer is None for question in asked):
            text = (
                f"⚠ Not decided yet: {kit.count(left, 'message has', 'messages have')} no answer."
            )
            return _questions(interaction, model, remark(text))
        answers = [
            (disputes.Question(q.text, q.before, q.after, q.kind == "at_risk"), q.answer or None)
            for q in asked
        ]
        wins = disputes.candidate_wins(answers)
        outcome = views.decided(model, disputes.tally(answers), wins, COST_OF_DEPLOYING.get(db))
        if wins:
            jobs.Deploy(model).request(db)
        else:
            notices.tell(interaction.workspace, outcome)
    return outcome


def _questions(interaction: Interaction, model: str, above: Sequence[kit.Block] = ()) -> Reply:
    if not _is_on_offer(interaction, model):
        return "That model no longer waits for a decision."
    if not (asked := differences.questions(interaction.db, model)):
        return "Those messages have been erased. Retrain to compare the models again."
    cost = COST_OF_DEPLOYING.get(interaction.db)
    return views.questions(model, _masked(interaction, asked), cost, above)


def _is_on_offer(interaction: Interaction, model: str) -> bool:
    offered = models.latest(interaction.db, "offered")
    return offered is not None and offered.id == model


def _masked(interaction: Interaction, found: Sequence[Difference]) -> list[Difference]:
    return [replace(d, text=as_example(interaction.workspace, d.text).text) for d in found]
