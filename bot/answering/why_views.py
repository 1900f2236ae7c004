"""What the NLU and the labeler make of a text, and why."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from bot.slack import kit
from bot.slack.kit import Block, count
from bot.slack.widgets import chance, quoted, short
from labeling.examples import Prediction
from labeling.intents.labels import Label

TITLE = "Why"

_INTENTS_SHOWN = 5
_VOTES_SHOWN = 8


@dataclass(frozen=True)
class Vote:
    description: str
    intent: str


@dataclass(frozen=True)
class Explanation:
    text: str
    in_training: Sequence[str]
    """The intents under which the training data holds this very text."""
    nlu: Prediction | str
    """Or why the NLU did not answer."""
    threshold: float
    label: Label | None = None
    nearest: str | None = None
    votes: Sequence[Vote] = ()


def why_view(found: Explanation) -> Block:
    blocks = [kit.section(quoted(found.text, 1_000))]
    if found.in_training:
        intents = ", ".join(map(short, found.in_training))
        blocks.append(kit.note(f"This very text is an example of {intents}."))
    blocks += [kit.header("The bot"), kit.section(_nlu(found)), kit.header("The labeler")]
    if found.label is None:
        blocks.append(kit.section("It has no examples to learn from yet."))
    else:
        blocks += [*_label(found.label, found.nearest), *_votes(found.label, found.votes)]
    return kit.modal(TITLE, [*blocks, kit.DIVIDER, kit.note("This text was not logged.")])


def _nlu(found: Explanation) -> str:
    nlu = found.nlu
    if isinstance(nlu, str):
        return f"The NLU did not answer: {nlu}"
    if nlu.intent is None:
        return "The NLU knows no intent yet."
    finding = "unsure" if nlu.is_unsure(found.threshold) else "sure"
    return f"{short(nlu.intent)} at {chance(nlu.confidence)}, which counts as {finding}."


def _label(label: Label, nearest: str | None) -> list[Block]:
    if label.status == "unknown":
        finding = "It seems to fit no intent."
    elif label.intent is None:
        finding = "The votes are tied."
    else:
        finding = (
            f"{short(label.intent)} at {chance(label.confidence)}, which counts as {label.status}."
        )
    likeliest = " · ".join(f"{short(intent)} {chance(p)}" for intent, p in label.likeliest)
    lines = [likeliest and f"Likeliest: {likeliest}", nearest and f"Most like {quoted(nearest)}"]
    details = "\n".join(line for line in lines if line)
    return [kit.section(finding), *([kit.note(details)] if details else [])]


def _votes(label: Label, votes: Sequence[Vote]) -> list[Block]:
    by_intent = defaultdict(list)
    for vote in votes:
        by_intent[vote.intent].append(f"• {kit.clip(vote.description, 200)}")
    ranked = sorted(by_intent, key=lambda name: (name != label.intent, -len(by_intent[name])))
    blocks = []
    for intent in ranked[:_INTENTS_SHOWN]:
        lines = by_intent[intent]
        more = [f"and {len(lines) - _VOTES_SHOWN:,} more"] if len(lines) > _VOTES_SHOWN else []
        blocks.append(kit.section(f"{count(len(lines), 'vote')} for {short(intent)}"))
        blocks.append(kit.note("\n".join([*lines[:_VOTES_SHOWN], *more])))
    if others := sum(len(by_intent[intent]) for intent in ranked[_INTENTS_SHOWN:]):
        blocks.append(kit.note(f"{count(others, 'vote')} for other intents"))
    return blocks
