"""What is posted about retraining, deploying and rolling back."""

from dataclasses import dataclass

from bot.nlu.interface import Deployment
from bot.slack.blocks import kit
from bot.slack.blocks.kit import count
from bot.slack.notices import Notice
from labeling.gate import Comparison

_MOVEMENTS_SHOWN = 5


@dataclass(frozen=True)
class Change:
    added: int
    unread: int
    removed: int
    waiting_intents: list[str]
    approvers: list[str]


def report(change: Change, comparison: Comparison) -> str:
    """Plain text, for Slack, the terminal and a pull request alike."""
    lines = [f"{count(change.added, 'example')} added, {change.removed:,} removed."]
    if change.unread:
        lines.append(
            f"{change.unread:,} of them were approved unread, on the strength of a sample."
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
    if change.waiting_intents:
        lines.append(
            f"Left out until a rule or story handles them: {', '.join(change.waiting_intents)}."
        )
    return "\n".join(lines)


def refused(report: str, reason: str) -> Notice:
    title = f"The new model was refused: {reason}. The old one still serves."
    return _notice(title, report, kit.button("Look at the approvals", "history"))


def failed(reason: str) -> Notice:
    return _notice("Retraining failed. The files and the serving model are as they were.", reason)


def asking(report: str, question: str, model: str) -> Notice:
    title = f"Model {model} is trained but not deployed: {question}"
    return _notice(title, report, kit.button("Deploy it", "deploy", model, "primary"))


def deployed(report: str, deployment: Deployment, model_to_leave: str | None) -> Notice:
    title = f"{'Deployed.' if deployment.serving else 'Not deployed.'} {deployment.detail}"
    if not (deployment.serving and model_to_leave):
        return _notice(title, report)
    question = "The model before will serve again, and this one's new approvals are held back."
    return _notice(
        title, report, kit.button("Roll back", "rollback", model_to_leave, None, question)
    )


def rolled_back(deployment: Deployment, held: int) -> Notice:
    title = (
        f"{'Rolled back.' if deployment.serving else 'Not rolled back yet.'} {deployment.detail}"
    )
    if not held:
        return Notice(title)
    detail = f"Held back until a maintainer releases them: {count(held, 'approval')}."
    return _notice(title, detail, kit.button("Release them", "release"))


def _notice(title: str, detail: str, *buttons: kit.Block) -> Notice:
    blocks = [kit.section(title), kit.section(detail)]
    return Notice(f"{title}\n{detail}", [*blocks, kit.actions(*buttons)] if buttons else blocks)
