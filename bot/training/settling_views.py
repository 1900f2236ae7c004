"""Screens of the messages that two models treat differently. Only maintainers open them."""

from collections.abc import Sequence

from bot.slack import kit
from bot.slack.kit import Block, count
from bot.slack.notices import Notice
from bot.slack.widgets import quoted, short
from bot.training.views import notice, overruling
from labeling.evaluation.evidence import Tally
from storage.db.differences import NEITHER, Difference

_EFFECTS = {
    "gained": ("Now understood", "Now taken as {after}. The old model was unsure."),
    "lost": ("No longer understood", "Was taken as {before}. The new model is unsure."),
    "changed": ("Answered differently", "Was taken as {before}, and now as {after}."),
}


def changes(found: Sequence[Difference]) -> Block:
    blocks = [kit.note("Examples from recent messages, the most asked first.")]
    for kind, (heading, effect) in _EFFECTS.items():
        blocks.append(kit.header(heading))
        own = [each for each in found if each.kind == kind]
        for each in own:
            names = {"before": short(each.before or ""), "after": short(each.after or "")}
            blocks += [kit.section(quoted(each.text, 300)), kit.note(effect.format(**names))]
        blocks += [] if own else [kit.note("None.")]
    return kit.modal("What changes", blocks)


def choices(question: Difference) -> list[str]:
    """In the order of the alphabet, which does not say whose guess each is."""
    return sorted(filter(None, {question.before, question.after}))


def questions(
    model: str, asked: Sequence[Difference], cost: str | None, above: Sequence[Block]
) -> Block:
    lead = (
        "The old model and the new one disagree on these messages. Choose what each one means, "
        "then press Decide. If the new model does better, it is deployed at once."
    )
    blocks = [*above, kit.section(f"{lead} Note that {cost}." if cost else lead), kit.DIVIDER]
    for question in asked:
        buttons = [
            kit.button(
                f"{'✓ ' * (intent == question.answer)}{intent or 'Something else'}",
                "model_answer",
                [model, question.id, kit.token(intent)],
                "primary" if intent == question.answer else None,
            )
            for intent in (*choices(question), NEITHER)
        ]
        blocks += [kit.section(kit.clip(question.text, 600)), kit.actions(*buttons), kit.DIVIDER]
    return kit.modal("Which is right?", blocks, submit=("Decide", "model_decide"), value=model)


def decided(model: str, tally: Tally, wins: bool, cost: str | None) -> Notice:
    scores = (
        f"Of the {count(tally.total, 'message')} that were answered, the new model gets "
        f"{tally.after} right and the old one {tally.before}."
    )
    if wins:
        return notice(f"Model {model} is being deployed. The result will be posted.", scores)
    if tally.gained > tally.lost:
        scores += " But it is wrong about the messages that it takes away from an intent."
    scores += "\n\nNext step: Take back the approvals that are wrong, then retrain."
    history = kit.button("Look at the approvals", "history", None, "primary")
    title = f"Model {model} did not do better, so the old one still serves."
    return notice(title, scores, history, overruling(model, cost))
