"""What is posted about retraining, deploying and rolling back."""

from dataclasses import dataclass

from bot.nlu.interface import Deployment
from bot.slack import kit
from bot.slack.kit import count
from bot.slack.notices import Notice
from labeling.evaluation.gate import Verdict

TAKE_BACK = "Take back the approvals that are wrong, then retrain."

_MAX_BUTTONS = 25


@dataclass(frozen=True)
class Details:
    """A model's report, and what lies behind its buttons."""

    model: str
    report: str
    has_changes: bool
    questions: int
    held_back: int


def not_deployed(details: Details, verdict: Verdict, cost: str | None) -> Notice:
    model = details.model
    title = "A new model is trained but not deployed."
    if is_refused := verdict.outcome == "refused":
        title = "The new model was refused, because it does worse. The old one stays live."
    title = with_cost(_sentences(title, *verdict.reasons), cost)
    last = [overruling(model, cost, "Deploy it anyway" if is_refused else "Deploy it")]
    if verdict.outcome == "deployed":
        step = "The model itself passed. Deploy it when the moment suits you."
        first, last = kit.button("Deploy it", "deploy", model, "primary"), []
    elif details.questions:
        asked = count(details.questions, "message")
        step = f"Choose the intent of {asked}. If the new model does better there, it is deployed."
        first = kit.button(f"Check {asked}", "model_questions", model, "primary")
    elif verdict.is_about_the_files:
        step = "Restore the training files and retrain. If you meant the change, deploy it."
        first = kit.button("Retrain", "retrain", None, "primary")
    else:
        step, first = TAKE_BACK, look_at_approvals()
    buttons = [first, *_second_look(details.held_back), *_changes(details), *last]
    return notice(title, f"{details.report}\n\nNext step: {step}", *buttons)


def overruling(model: str, cost: str | None, label: str = "Deploy it anyway") -> kit.Block:
    question = with_cost("The new model may be worse than the live one.", cost)
    return kit.button(label, "deploy", model, None, question)


def look_at_approvals() -> kit.Block:
    return kit.button("Look at the approvals", "history", None, "primary")


def with_cost(text: str, cost: str | None) -> str:
    return f"{text} Note that {cost}." if cost else text


def with_second_look(text: str) -> Notice:
    return Notice(text, [kit.section(text), kit.actions(*_second_look(1, "primary"))])


def failed(reason: str) -> Notice:
    title = "Retraining failed. The training files and the live model have not changed."
    return notice(title, reason, _retrain_button())


def taken_back() -> Notice:
    cause = "Some of its examples were taken back or changed after it was trained."
    return notice("The new model is not deployed.", cause, _retrain_button())


def not_taken(report: str, deployment: Deployment, model: str) -> Notice:
    again = kit.button("Try again", "deploy", model)
    return notice(f"Not deployed. {deployment.detail}", report, again, _retrain_button())


def deployed(details: Details, deployment: Deployment, files: str) -> Notice:
    outcome = "Deployed. The new model is live." if deployment.serving else "Not deployed."
    title = _sentences(outcome, deployment.detail, files)
    step = "There is nothing else to do." if files else "There is nothing to do."
    step = step if deployment.serving else "Deploy the model your own way."
    if details.held_back and deployment.serving:
        step = "Take a second look at the approvals that are held back. Keep, move or remove each."
    buttons = [*_second_look(details.held_back, "primary"), *_changes(details)]
    return notice(title, f"{details.report}\n\nNext step: {step}", *buttons)


def with_way_back(told: Notice, model: str, cost: str | None) -> Notice:
    question = "This brings back the model before. What only the new one learnt is held back."
    button = kit.button("Roll back", "rollback", model, None, with_cost(question, cost))
    *blocks, last = told.blocks or [kit.section(told.text)]
    if last["type"] == "actions":
        return Notice(told.text, [*blocks, kit.actions(*last["elements"], button)])
    return Notice(told.text, [*blocks, last, kit.actions(button)])


def rolled_back(deployment: Deployment, files: str, held: int) -> Notice:
    outcome = (
        "Rolled back. The model before is live again."
        if deployment.serving
        else "Not rolled back yet."
    )
    title = _sentences(outcome, deployment.detail, files)
    if not held:
        return Notice(title)
    detail = (
        f"{count(held, 'decision is', 'decisions are')} held back. No model learns from what is "
        "held back until a maintainer releases it."
    )
    return notice(title, detail, kit.button("Release them", "release"))


def overtaken_by_rollback() -> Notice:
    title = "The model that was being trained is not deployed."
    cause = "A maintainer rolled back meanwhile, and this model had learnt what they took back."
    return notice(title, cause, _retrain_button())


def missing_lines(number: int) -> Notice:
    title = f"The training files lack {count(number, 'approved line')} that autolf wrote there."
    detail = (
        "This retraining leaves them out, and the approvals stay on record. If you removed the "
        "lines on purpose, there is nothing to do. If they are in a git stash or on another "
        "branch, they count again as soon as they are back."
    )
    return notice(title, detail, kit.button("Write them again", "write_again"))


def unanswered(intents: list[str]) -> Notice:
    title = f"The assistant has no answer to {', '.join(intents)}."
    detail = (
        "Those examples stay out of training until a rule or story handles them. Give a "
        "response, and the next model comes with a domain entry and a rule for it."
    )
    offers = (kit.button(f"Answer {name}", "rasa_answer", name) for name in intents[:_MAX_BUTTONS])
    return notice(title, detail, *offers)


def answer_form(intent: str) -> kit.Block:
    box = kit.text_box(multiline=True)
    field = kit.field(f"What shall the assistant say to {intent}?", "response", box)
    return kit.modal("Add an answer", [field], submit=("Add it", "rasa_answer"), value=intent)


def _second_look(held_back: int, style: str | None = None) -> list[kit.Block]:
    return [kit.button("Take a second look", "suspects", None, style)] if held_back else []


def _changes(details: Details) -> list[kit.Block]:
    """The report may be in a channel, so the messages are behind a button."""
    button = kit.button("See the messages that change", "model_changes", details.model)
    return [button] if details.has_changes else []


def _sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))


def _retrain_button() -> kit.Block:
    return kit.button("Retrain", "retrain")


def notice(title: str, detail: str, *buttons: kit.Block) -> Notice:
    blocks = [kit.section(title), kit.section(detail)]
    return Notice(f"{title}\n{detail}", [*blocks, kit.actions(*buttons)] if buttons else blocks)
