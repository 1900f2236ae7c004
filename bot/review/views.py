"""A screen of messages to approve, correct or reject."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from bot.review import masking_views, opinion_views
from bot.review.aids import Aids
from bot.review.saving import Saved
from bot.slack import kit
from bot.slack.kit import Block, count
from bot.slack.widgets import Titles, chance, intent_links, new_intent_fields, remark
from labeling.examples import Example
from storage.db.decisions import APPROVE, DUPLICATE, NO_INTENT, REJECT
from storage.db.review_batches import SKIP, Item, ReviewBatch
from storage.db.review_queue import Suggestion
from storage.db.spot_checks import CHECK
from storage.rasa.markup import annotated, example_as_written

_ACTION_LABELS = {NO_INTENT: "Fits no intent", REJECT: "Rejected", SKIP: "Skipped"}
_INTENTS_AS_BUTTONS = 8
_GUIDE = (
    "Choose what each message asks for. Save keeps each ✓. "
    "To skip, reject, edit or name a new intent, press ⋯"
)
_ABOUT_SPOT_CHECKS = (
    "These messages were drawn at random to measure the bot, so no suggestion is shown. If you "
    "cannot tell what one asks for, leave it."
)
_ABOUT_HARD_CASES = "autolf is unsure of these, so it marks none. One that you leave is skipped."


@dataclass(frozen=True)
class Reasons:
    suggestion: Suggestion
    nearest: str | None
    thread_url: str | None


@dataclass(frozen=True)
class Sample:
    size: int
    left: int
    unread: int


@dataclass(frozen=True)
class Blind:
    """All that is shown beside spot checks. None of it depends on a guess."""

    intents: Sequence[str]
    contexts: Mapping[int, str]


def screen_view(
    review_batch: ReviewBatch,
    reasons: Mapping[int, Reasons],
    sample: Sample | None,
    out_of_scope: str | None,
    above: Sequence[Block],
    blind: Blind,
    aids: Aids,
    titles: Titles,
) -> Block:
    guide = kit.note(_GUIDE)
    blocks = [*above, guide | {"block_id": _guide_id(review_batch.id)}]
    blocks += [_sample_banner(sample)] if sample else []
    for heading, items in groupby(review_batch.items, key=lambda item: _heading(item, titles)):
        blocks += heading
        for item in items:
            place = [review_batch.id, item.text_id]
            if item.is_spot_check:
                notes, elements = _spot_check(place, item, blind)
            else:
                notes = _why(item, reasons.get(item.text_id), titles)
                elements = _choices(place, item, out_of_scope)
            notes += aids.notes(item.text_id)
            blocks += _item_blocks(place, item, notes, elements + aids.buttons(item.text_id))
    blocks += intent_links(item.intent for item in review_batch.items if not item.is_new_intent)
    submit = "Save and go on" if review_batch.remaining else "Save"
    return kit.modal("Review", blocks, submit=(submit, "review_save"), value=review_batch.id)


def shown_above(view: Block, review_batch_id: int) -> list[Block]:
    """What stands above this screen's messages. Were it to go, they would jump under the finger."""
    if view.get("callback_id") != "review_save":
        carried = json.loads(view["private_metadata"])
        return carried[-1] if carried else []
    ids = [block.get("block_id") for block in view["blocks"]]
    return (
        view["blocks"][: ids.index(_guide_id(review_batch_id))]
        if _guide_id(review_batch_id) in ids
        else []
    )


def saved_blocks(saved: Saved) -> list[Block]:
    """What the last press did, with a way back."""
    actions = Counter(decision.action for decision in saved.recorded if decision.read)
    unread = sum(not decision.read for decision in saved.recorded)
    parts = {
        "approved": actions[APPROVE],
        "approved unread": unread,
        "fit no intent": actions[NO_INTENT],
        "rejected": actions[REJECT],
        "spot-checked": actions[CHECK],
        "skipped": saved.skipped,
        "left unanswered": saved.unanswered,
        "not saved, as they had changed meanwhile": saved.overtaken,
        "not saved": len(saved.without_intent),
    }
    text = ", ".join(f"{number:,} {what}" for what, number in parts.items() if number)
    batch = saved.recorded[0].batch if saved.recorded else None
    undo = undo_button(batch, saved.review_batch_id) if batch or saved.skipped else None
    remarks = [
        f"Not added: “{kit.clip(v.text, 80)}” is in the training data already, "
        f"under {kit.clip(v.intent or '', 80)}."
        for v in saved.recorded
        if v.action == DUPLICATE
    ]
    remarks += [
        f"Not saved: “{kit.clip(item.text, 80)}”, because the training files have no intent "
        f"{kit.clip(item.intent or '', 80)} now. It stays in the review"
        f"{', with your choice' * item.is_checked}."
        for item in saved.without_intent
    ]
    if saved.sample_outcome == "split":
        remarks.append(
            "You corrected some of the sample, "
            "so only the messages that autolf is surest of were approved unread."
        )
    elif saved.sample_outcome == "sent back":
        remarks.append("You corrected too much of the sample, so no message was approved unread.")
    notes = [kit.note("\n".join(remarks))] if remarks else []
    return [kit.section(f"Saved: {text or 'nothing new'}.", undo), *notes, kit.DIVIDER]


def undo_button(batch: int | None, review_batch_id: int | None = None) -> Block:
    """For one press's decisions, and for what was skipped on its screen."""
    return kit.button("Undo", "review_undo", [batch, review_batch_id])


def undone(decided: int, skipped: int) -> list[Block]:
    parts = [f"{count(decided, 'decision')} taken back"] if decided else []
    parts += [f"{count(skipped, 'skipped message')} brought back"] if skipped else []
    return remark(f"Undone: {', '.join(parts)}.")


def not_saved_yet(hard: int) -> list[Block]:
    return remark(
        f"⚠ Not saved yet. This screen has {hard} hard cases, where the suggestion is often wrong. "
        "Choose an intent for each, or save again to skip them."
    )


def edit_form(review_batch_id: int, item: Item, above: Sequence[Block]) -> Block:
    # Written out, any brackets in a user's text cannot be taken for an annotation.
    line = annotated(example_as_written(Example(item.text, "", item.entities)))
    box = kit.text_box(line, multiline=True)
    hint = (
        "To mark a detail that the bot should pick out (an entity), write it like [Oak](room). "
        "Private details that you type are masked too."
    )
    blocks = [kit.field("Text", f"text#{item.text_id}", box, hint)]
    return _form("Edit the text", blocks, "review_edit", [review_batch_id, item.text_id], above)


def new_intent_form(review_batch_id: int, item: Item, above: Sequence[Block]) -> Block:
    when = kit.note("The intent is added when you save the review.")
    blocks = [kit.section(item.text), *new_intent_fields(item.text_id), when]
    return _form("New intent", blocks, "review_new", [review_batch_id, item.text_id], above)


def asking_form(
    review_batch_id: int, item: Item, above: Sequence[Block], others: Sequence[str]
) -> Block:
    blocks = opinion_views.asking_blocks(item.text_id, item.text, others)
    place = [review_batch_id, item.text_id]
    return _form(opinion_views.TITLE, blocks, "opinion_ask", place, above, "Send")


def _form(
    title: str,
    blocks: Sequence[Block],
    route: str,
    place: list[int],
    above: Sequence[Block],
    submit: str = "Use it",
) -> Block:
    """It lies over the review, and carries the line with the last Undo back there."""
    carried = [*above[:1], *above[1:][-1:]]
    return kit.modal(title, blocks, submit=(submit, route), value=[*place, carried], close="Back")


def _guide_id(review_batch_id: int) -> str:
    return f"guide:{review_batch_id}"


def _sample_banner(sample: Sample) -> Block:
    return kit.section(
        f"This is a random sample of {sample.size} ({sample.left} left). It stands for "
        f"{count(sample.unread, 'message')} that nobody will read: if the suggestions in the "
        "sample are right, those are approved too."
    )


def _heading(item: Item, titles: Titles) -> list[Block]:
    if item.is_spot_check:
        return [kit.header("Spot checks"), kit.note(_ABOUT_SPOT_CHECKS)]
    if item.is_hard:
        return [kit.header("Hard cases"), kit.note(_ABOUT_HARD_CASES)]
    return [kit.header(titles.of(item.suggested or ""))]


def _choices(place: list[int], item: Item, out_of_scope: str | None) -> list[Block]:
    likeliest = [item.suggested, *item.alternatives[: 2 if item.is_hard else 1], item.intent]
    choices: list[tuple[str, str | None]] = [(APPROVE, intent) for intent in likeliest if intent]
    choices += [(NO_INTENT, None), (item.action, item.intent)]
    if out_of_scope and item.action == NO_INTENT:
        choices.append((APPROVE, out_of_scope))
    return [*_buttons(place, item, choices, out_of_scope), kit.search("review_pick", "Other…")]


def _spot_check(
    place: list[int], item: Item, blind: Blind
) -> tuple[list[str | Block], list[Block]]:
    """Every intent has a button or none has: a shortlist would give the guess away."""
    offered = sorted(blind.intents) if len(blind.intents) <= _INTENTS_AS_BUTTONS else []
    choices: list[tuple[str, str | None]] = [(APPROVE, intent) for intent in offered]
    choices += [(NO_INTENT, None), *[(item.action, item.intent)] * (item.action != SKIP)]
    search = kit.search("review_pick", "Other…" if offered else "Choose its intent…")
    lines = _about_the_text(item)
    if context := blind.contexts.get(item.text_id):
        lines.append(_in_reply_to(context))
    notes: list[str | Block] = ["\n".join(lines)] if lines else []
    return notes, [*_buttons(place, item, choices), search]


def _item_blocks(
    place: list[int], item: Item, notes: Sequence[str | Block], elements: Sequence[Block]
) -> list[Block]:
    options = {SKIP: "Leave unanswered" if item.is_spot_check else "Skip for now"}
    if not item.is_labelled:
        options |= {
            REJECT: "Reject: never train on this",
            "edit": "Edit the text",
            "new": "New intent…",
            "ask": "Ask another maintainer…",
        }
    menu = kit.overflow(
        "review_menu", [kit.option(label, [*place, action]) for action, label in options.items()]
    )
    masking = [] if item.is_labelled else masking_views.controls(place, item)
    # A menu keeps showing its pick while the block's id stays, so the id changes with the choice.
    block_id = f"{place[0]}:{item.text_id}:{kit.token(f'{item.action} {item.intent} {item.text}')}"
    return [
        kit.section(item.text, menu),
        *([kit.note(*notes)] if notes else []),
        kit.actions(*elements, *masking, block_id=block_id),
        kit.DIVIDER,
    ]


def _buttons(
    place: list[int],
    item: Item,
    choices: Sequence[tuple[str, str | None]],
    out_of_scope: str | None = None,
) -> list[Block]:
    buttons = []
    for action, intent in dict.fromkeys(choices):
        is_chosen = (action, intent) == (item.action, item.intent) and (
            item.is_answered or item.is_checked
        )
        label = ("✓ " if is_chosen else "") + (intent or _ACTION_LABELS[action])
        if intent and intent == out_of_scope and not is_chosen:
            label = f"Add to {intent}"
        value = [*place, action, intent and kit.token(intent)]
        buttons.append(kit.button(label, "review_choose", value, "primary" if is_chosen else None))
    return buttons


def _about_the_text(item: Item) -> list[str]:
    lines = []
    if item.is_edited:
        lines.append("You edited this message. What follows is about its first wording.")
    if item.is_new_intent:
        lines.append(f"Saving adds {kit.clip(item.intent or '', 100)} as a new intent.")
    if len(item.text) > kit.MAX_TEXT:
        lines.append(f"It has {len(item.text):,} characters; the middle is not shown.")
    lines += masking_views.lines(item)
    if item.entities:
        found = (f"“{item.text[e.start : e.end]}” as {e.entity}" for e in item.entities)
        lines.append(f"autolf marks {', '.join(found)}.")
    if item.unannotated:
        usual = kit.clip(", ".join(item.unannotated), 200)
        lines.append(f"No {usual} is marked. If the message names one, edit the text to mark it.")
    return lines


def _in_reply_to(context: str) -> str:
    return f"In reply to the bot's “{kit.clip(context, 200)}”"


def _why(item: Item, reasons: Reasons | None, titles: Titles) -> list[str | Block]:
    lines = _about_the_text(item)
    if reasons is None:
        return ["\n".join(lines) or "You picked this message."]
    suggestion = reasons.suggestion
    if suggestion.context:
        lines.append(_in_reply_to(suggestion.context))
    if reasons.nearest:
        lines.append(f"It is like the example “{kit.clip(reasons.nearest, 120)}”.")
    lines.append(" ".join(_facts(item, suggestion, titles)))
    thread = [kit.link(reasons.thread_url, "Thread")] if reasons.thread_url else []
    return ["\n".join(lines), *thread]


def _facts(item: Item, suggestion: Suggestion, titles: Titles) -> list[str]:
    facts, guess = [], suggestion.nlu
    if item.suggested:
        best = f"{titles.quoted(item.suggested)} ({chance(item.confidence)} sure)"
        agreeing = count(len(suggestion.votes), "rule agrees", "rules agree")
        if not suggestion.intent:
            facts.append(f"It seems to fit no intent. The closest is {best}.")
        else:
            facts.append(f"autolf suggests {best}{f', and {agreeing}' * bool(suggestion.votes)}.")
    if guess.intent:
        guessed = "the same" if guess.intent == item.suggested else titles.quoted(guess.intent)
        facts.append(f"The bot guessed {guessed} ({chance(guess.confidence)} sure).")
    facts = facts or ["No intent is known yet."]
    return facts + [f"It was asked {suggestion.asked:,} times."] * (suggestion.asked > 1)
