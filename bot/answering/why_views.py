"""The reply that a text gets and its reasons, then what the review would suggest for it."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from bot.answering.deciding import Reply
from bot.slack import kit
from bot.slack.kit import Block, count
from bot.slack.notices import Notice
from bot.slack.widgets import chance, intent_links, quoted, short
from labeling.intents.labels import Label

TITLE = "Why"

_INTENTS_SHOWN = 5
_VOTES_SHOWN = 8


@dataclass(frozen=True)
class Vote:
    description: str
    intent: str


@dataclass(frozen=True)
class Told:
    reply: Reply
    notice: Notice | None
    """None where autolf does not reply."""
    titles: Mapping[str, str]
    answered: Collection[str]
    """The intents that have an answer."""
    is_passed_over: bool
    """There are help channels, and there the bot would keep quiet."""

    def title(self, intent: str) -> str:
        return f"“{kit.clip(self.titles.get(intent, intent), 100)}”"


@dataclass(frozen=True)
class Suggestion:
    label: Label
    nearest: str | None
    votes: Sequence[Vote]


@dataclass(frozen=True)
class Explanation:
    text: str
    told: Told | str
    """Or why the NLU did not answer."""
    suggestion: Suggestion | None


def why_view(found: Explanation) -> Block:
    blocks = [kit.section(quoted(found.text, 1_000)), kit.header("What a member gets")]
    if isinstance(found.told, str):
        blocks.append(kit.section(f"Nothing for now. The NLU did not answer: {found.told}"))
    else:
        blocks += [*_reply(found.told), kit.header("Why"), kit.section(_reasons(found.told))]
    blocks.append(kit.header("What the review would suggest"))
    if suggested := found.suggestion:
        blocks.append(kit.note("The review learns from each save. Replies follow at a retraining."))
        blocks += _label(suggested.label, suggested.nearest)
        blocks += _votes(suggested.label, suggested.votes)
        blocks += intent_links(intent for intent, _ in suggested.label.likeliest)
    else:
        blocks.append(kit.section("It has no examples to learn from yet."))
    return kit.modal(TITLE, [*blocks, kit.DIVIDER, kit.note("This text was not logged.")])


def _reply(told: Told) -> list[Block]:
    if told.reply.ground == "assistant":
        return [kit.section("Whatever your assistant says to this intent.")]
    if told.notice is None:
        return [kit.section("No reply, until an answer is written with /autolf answers.")]
    return [_without_presses(block) for block in told.notice.as_arguments()["blocks"]]


def _without_presses(block: Block) -> Block:
    if block["type"] != "actions":
        return block
    return kit.note("  ".join(f"[ {button['text']['text']} ]" for button in block["elements"]))


def _reasons(told: Told) -> str:
    reply = told.reply
    if reply.courtesy:
        return "This is small talk, and none of your answers is meant for it."
    if reply.ground == "person":
        return "It asks for a person, and none of your answers is meant for it."
    if reply.example_of:
        lines = [f"It repeats an example of {told.title(reply.example_of)}."]
    elif reply.ground == "no_intent":
        lines = ["A maintainer said that this very text fits no intent."]
    else:
        lines = _reasons_of_the_model(told)
    meant = reply.example_of or (None if reply.said.fallback else reply.said.intent)
    if told.notice and meant and meant not in told.answered and reply.ground != "no_intent":
        lines.append(f"{told.title(meant)} has no answer yet. Write it with /autolf answers.")
    if told.notice and told.is_passed_over:
        lines.append("In a help channel the bot would keep quiet, unless it is mentioned.")
    return " ".join(lines)


def _reasons_of_the_model(told: Told) -> list[str]:
    said, guess = told.reply.said, told.reply.guess
    if said.intent is None:
        return ["The bot knows no intent yet."]
    best = f"{told.title(said.intent)}, and it is {chance(said.confidence)} sure of that."
    if said.fallback:
        lines = [f"It seems to fit no intent. The bot's best guess is {best}"]
    else:
        lines = [f"The bot takes it for {best}"]
    if told.reply.ground == "particulars":
        lines.append("But that entry's questions name another day, month or number.")
    if told.notice and guess.intent:
        lines.append("That is enough to answer at once.")
    elif told.notice and guess.choices:
        lines.append("So it asks back, since a wrong answer costs more than a press.")
    return lines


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
