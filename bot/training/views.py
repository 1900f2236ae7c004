"""What is posted about retraining, deploying and rolling back."""

from dataclasses import dataclass

from bot.nlu.interface import Deployment
from bot.slack import kit
from bot.slack.kit import count
from bot.slack.notices import Notice
from labeling.evaluation.gate import Comparison

_MOVEMENTS_SHOWN = 5
_MAX_BUTTONS = 25


@dataclass(frozen=True)
class Change:
    added: int
    unread: int
    removed: int
    changed: int
    """Moved to another intent, or annotated differently."""
    approvers: list[str]


def report(change: Change, comparison: Comparison) -> str:
    """Plain text, for Slack, the terminal and a pull request alike."""
    changed = f", {change.changed:,} changed" if change.changed else ""
    lines = [f"{count(change.added, 'example')} added, {change.removed:,} removed{changed}."]
    if change.unread:
        lines.append(
            f"Of those added, {change.unread:,} were approved unread, on the strength of a sample."
        )
    if change.approvers:
        lines.append(f"Approved by {', '.join(change.approvers)}.")
    if comparison.held_out:
        low, high = (100 * end for end in comparison.interval)
        lines.append(
            f"Accuracy on {count(comparison.held_out, 'held-out example')}: "
            f"{comparison.before:.1%} before, {comparison.after:.1%} after "
            f"(95% interval of the change: {low:+.1f} to {high:+.1f} points)."
        )
    moved = [m for m in comparison.movements[:_MOVEMENTS_SHOWN] if m.right_before != m.right_after]
    if moved:
        lines.append("Moved most:")
        lines += [
            f"• {m.intent}: {m.right_before} → {m.right_after} of {m.held_out}" for m in moved
        ]
    return "\n".join(lines)


def refused(report: str, reason: str) -> Notice:
    title = f"The new model was refused: {reason}. The old one still serves."
    return _notice(title, report, kit.button("Look at the approvals", "history"))


def failed(reason: str) -> Notice:
    title = "Retraining failed. The files and the serving model are as they were."
    return _notice(title, reason, _retrain_button())


def asking(report: str, question: str, model: str) -> Notice:
    title = f"Model {model} is trained but not deployed: {question}."
    return _notice(title, report, kit.button("Deploy it", "deploy", model, "primary"))


def taken_back(model: str) -> Notice:
    cause = "Some of its examples were taken back or changed after it was trained."
    return _notice(f"Model {model} is not deployed.", cause, _retrain_button())


def not_taken(report: str, deployment: Deployment, model: str) -> Notice:
    again = kit.button("Try again", "deploy", model)
    return _notice(f"Not deployed. {deployment.detail}", report, again, _retrain_button())


def deployed(report: str, deployment: Deployment, files: str) -> Notice:
    title = f"{'Deployed.' if deployment.serving else 'Not deployed.'} {deployment.detail} {files}"
    return _notice(title.strip(), report)


def with_way_back(notice: Notice, model: str, cost: str | None) -> Notice:
    question = "This returns to the model before, and holds back the decisions new in this one."
    question += f" Note that {cost}." if cost else ""
    button = kit.button("Roll back", "rollback", model, None, question)
    blocks = notice.blocks or [kit.section(notice.text)]
    return Notice(notice.text, [*blocks, kit.actions(button)])


def rolled_back(deployment: Deployment, files: str, held: int) -> Notice:
    outcome = "Rolled back." if deployment.serving else "Not rolled back yet."
    title = f"{outcome} {deployment.detail} {files}".strip()
    if not held:
        return Notice(title)
    detail = f"Held back until a maintainer releases them: {count(held, 'decision')}."
    return _notice(title, detail, kit.button("Release them", "release"))


def overtaken_by_rollback() -> Notice:
    title = "The model that was being trained is not deployed."
    cause = "A maintainer rolled back meanwhile, and it had learnt what was rolled back."
    return _notice(title, cause, _retrain_button())


def missing_lines(number: int) -> Notice:
    title = f"The training files lack {count(number, 'approved line')} that autolf wrote there."
    detail = (
        "This retraining leaves them out, and the approvals stay on record. If you removed the "
        "lines on purpose, there is nothing to do. If they are in a git stash or on another "
        "branch, they count again as soon as they are back."
    )
    return _notice(title, detail, kit.button("Write them again", "write_again"))


def unanswered(intents: list[str]) -> Notice:
    title = f"The assistant has no answer to {', '.join(intents)}."
    detail = (
        "Those examples stay out of training until a rule or story handles them. Give a "
        "response, and the next model comes with a domain entry and a rule for it."
    )
    offers = (kit.button(f"Answer {name}", "rasa_answer", name) for name in intents[:_MAX_BUTTONS])
    return _notice(title, detail, *offers)


def answer_form(intent: str) -> kit.Block:
    box = kit.text_box(multiline=True)
    field = kit.field(f"What shall the assistant say to {intent}?", "response", box)
    return kit.modal("Add an answer", [field], submit=("Add it", "rasa_answer"), value=intent)


def _retrain_button() -> kit.Block:
    return kit.button("Retrain", "retrain")


def _notice(title: str, detail: str, *buttons: kit.Block) -> Notice:
    blocks = [kit.section(title), kit.section(detail)]
    return Notice(f"{title}\n{detail}", [*blocks, kit.actions(*buttons)] if buttons else blocks)
