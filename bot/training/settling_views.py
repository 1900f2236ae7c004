"""Screens of the messages that two models treat differently. Only maintainers open them."""

from collections.abc import Sequence

from bot.slack import kit
from bot.slack.kit import Block, count
from bot.slack.notices import Notice
from bot.slack.widgets import Titles, quoted
from bot.training.views import TAKE_BACK, look_at_approvals, notice, overruling, with_cost
from labeling.evaluation.evidence import Tally
from storage.db.differences import NEITHER, Difference

_EFFECTS = {
    "gained": ("Now understood", "The new model takes it for {after}. The old one was unsure."),
    "lost": ("No longer understood", "The old model took it for {before}. The new one is unsure."),
    "changed": (
        "Answered differently",
        "The old model took it for {before}, and the new one for {after}.",
    ),
}


def changes(found: Sequence[Difference], titles: Titles) -> Block:
    blocks = [kit.note("These are some of the recent messages, the most asked first.")]
    for kind, (heading, effect) in _EFFECTS.items():
        blocks.append(kit.header(heading))
        own = [each for each in found if each.kind == kind]
        for each in own:
            names = {
                "before": titles.quoted(each.before or ""),
                "after": titles.quoted(each.after or ""),
            }
            blocks += [kit.section(quoted(each.text, 300)), kit.note(effect.format(**names))]
        blocks += [] if own else [kit.note("There are none.")]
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
    blocks = [*above, kit.section(with_cost(lead, cost)), kit.DIVIDER]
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
        return notice("The new model is being deployed. autolf will post the result.", scores)
    if tally.gained > tally.lost:
        scores += " But it is wrong about the messages that it takes away from an intent."
    scores += f"\n\nNext step: {TAKE_BACK}"
    title = "The new model did not do better, so the old one stays live."
    return notice(title, scores, look_at_approvals(), overruling(model, cost))
