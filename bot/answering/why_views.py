"""The reply that a text gets and its reasons, then what the review would suggest for it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from bot.answering.deciding import Reply
from bot.slack import kit
from bot.slack.kit import Block
from bot.slack.notices import Notice
from bot.slack.widgets import Titles, chance, intent_links, quoted
from labeling.intents.labels import Label

TITLE = "Why"

_RULES_SHOWN = 8
_WORTH_NAMING = 0.05
_ASKS_BACK = "So it asks back with “Did you mean…”, and does not risk a wrong answer."
_DOUBTS = {
    "unlike": "But it says something that the entry's questions and answer do not.",
    "particulars": "But that entry's questions name another day, month or number.",
    "thing": "But that entry's questions ask the same about another thing.",
    "taken_back": "But it cancels something, and the answer says nothing about that.",
}


@dataclass(frozen=True)
class OwnRule:
    intent: str
    condition: str


@dataclass(frozen=True)
class Told:
    reply: Reply
    notice: Notice | None
    """None where autolf does not reply."""
    titles: Titles
    answered: Collection[str]
    """The intents that have an answer."""
    is_passed_over: bool
    """There are help channels, and there the bot would keep quiet."""


@dataclass(frozen=True)
class Suggestion:
    label: Label
    nearest: str | None
    own_rules: Sequence[OwnRule]
    """The maintainers' rules that apply to the text."""
    titles: Titles


@dataclass(frozen=True)
class Explanation:
    text: str
    told: Told | str
    """Or why the NLU did not answer."""
    suggestion: Suggestion | None


def why_view(found: Explanation) -> Block:
    blocks = [kit.section(quoted(found.text, 1_000)), kit.header("What a member gets")]
    if isinstance(found.told, str):
        blocks.append(kit.section(f"Nothing for now. The assistant did not answer: {found.told}"))
    else:
        blocks += [*_reply(found.told), kit.header("Why"), kit.section(_reasons(found.told))]
    blocks.append(kit.header("What the review would suggest"))
    if suggested := found.suggestion:
        blocks += _suggested(suggested)
        blocks.append(
            kit.note(
                "The suggestions change after each saved review, "
                "and the replies after a retraining."
            )
        )
        blocks += intent_links(intent for intent, _ in suggested.label.likeliest)
    else:
        blocks.append(kit.section("It is still learning, or has no examples to learn from yet."))
    return kit.modal(TITLE, [*blocks, kit.DIVIDER, kit.note("This message was not logged.")])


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
        lines = [f"It repeats an example of {told.titles.quoted(reply.example_of)}."]
        if reply.ground in _DOUBTS:
            lines += [_DOUBTS[reply.ground], _ASKS_BACK]
    elif reply.ground == "no_intent":
        lines = ["A maintainer said that this very message fits no intent."]
    else:
        lines = _reasons_of_the_model(told)
    meant = reply.example_of or (None if reply.said.fallback else reply.said.intent)
    if told.notice and meant and meant not in told.answered and reply.ground != "no_intent":
        lines.append(
            f"{told.titles.quoted(meant)} has no answer yet. Write it with /autolf answers."
        )
    if told.notice and told.is_passed_over:
        lines.append("In a help channel the bot would keep quiet, unless it is mentioned.")
    return " ".join(lines)


def _reasons_of_the_model(told: Told) -> list[str]:
    said, guess = told.reply.said, told.reply.guess
    if said.intent is None:
        return ["The bot knows no intent yet."]
    best = f"{told.titles.quoted(said.intent)}, and it is {chance(said.confidence)} sure of that."
    if said.fallback:
        lines = [f"It seems to fit no intent. The bot's best guess is {best}"]
    else:
        lines = [f"The bot takes it for {best}"]
    if doubt := _DOUBTS.get(told.reply.ground):
        lines.append(doubt)
    if told.notice and guess.intent:
        lines.append("That is enough to answer at once.")
    elif told.notice and guess.choices:
        if not doubt:
            lines.append("That is too little to answer at once.")
        lines.append(_ASKS_BACK)
    return lines


def _suggested(found: Suggestion) -> list[Block]:
    label = found.label
    if label.status == "unknown":
        lines = ["It would say that this fits no intent."]
    elif label.intent is None:
        lines = ["It would suggest nothing, since two intents fit equally well."]
    else:
        title = found.titles.quoted(label.intent)
        lines = [f"It would suggest {title}, and is {chance(label.confidence)} sure of that."]
    if found.nearest:
        lines.append(f"The closest example is {quoted(found.nearest)}.")
    others = [
        f"{found.titles.quoted(intent)} ({chance(probability)})"
        for intent, probability in label.likeliest
        if intent != label.intent and probability >= _WORTH_NAMING
    ]
    if others:
        lines.append(f"It could also be {' or '.join(others)}.")
    rules = [
        f"A rule of yours points to {found.titles.quoted(rule.intent)}, "
        f"because {kit.clip(rule.condition, 200)}."
        for rule in found.own_rules[:_RULES_SHOWN]
    ]
    return [kit.section(text) for text in (" ".join(lines), *rules)]
