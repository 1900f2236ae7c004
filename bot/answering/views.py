"""Writing each intent's answer."""

from collections.abc import Collection, Mapping, Sequence

from bot.answering.markup import as_plain
from bot.slack import kit, widgets
from bot.slack.kit import Block, count
from bot.slack.widgets import Page, pager

WITH_RASA = "With Rasa, the answers are the assistant's own responses, in its domain."

_PAGE = 15
_HINT = (
    "*Bold*, _italic_, `code` and <https://example.com|links> work. Mentions ping nobody. "
    "Whoever asks will see this, in any channel."
)


def no_intents() -> Block:
    text = (
        "An answer belongs to an intent, and there is none yet. Once people have sent the bot "
        "some questions, name their intents in the review."
    )
    review = kit.actions(kit.button("Open the review", "review", None, "primary"))
    return kit.modal("Answers", [kit.section(text), review])


def listing(
    intents: Sequence[str],
    titles: Mapping[str, str],
    answers: Mapping[str, str],
    unlearnt: Collection[str],
    page: int,
    remark: str = "",
    undo: Block | None = None,
) -> Block:
    """`unlearnt` are intents that the serving model cannot tell from others."""
    blocks = widgets.remark(remark, undo) if remark else []
    blocks.append(
        kit.section(
            f"The bot has an answer for {len(answers):,} of {count(len(intents), 'intent')}."
        )
    )
    if not answers:
        blocks.append(kit.note("The bot stays silent until you write the first answer."))
    if len(intents) > _PAGE:
        blocks.append(kit.actions(kit.search("answers_find", "Find an intent")))
    shown = Page(page, _PAGE, len(intents))
    for intent in intents[shown.rows]:
        blocks += _row(
            intent, titles[intent], answers.get(intent), intent in unlearnt, shown.number
        )
    blocks += widgets.intent_links(intents[shown.rows])
    return kit.modal("Answers", [*blocks, *pager(shown, "answers")])


def form(
    intent: str,
    title: str,
    saved: str | None,
    example: str | None,
    page: int,
    proposed: str | None = None,
) -> Block:
    """`proposed` is what the maintainer submitted without having seen the saved answer."""
    blocks = [kit.header(title or intent)]
    if example:
        blocks.append(kit.note(f"People ask for it like this: {widgets.quoted(example)}"))
    if proposed is not None:
        blocks += _not_saved_yet(saved)
    version = kit.token(saved or "")
    box = kit.text_box(proposed or saved or "", multiline=True)
    blocks.append(kit.field("Answer", f"text#{kit.token(intent)}{version}", box, _HINT))
    name, hint = f"title#{kit.token(intent)}{kit.token(title)}", "Members see it with the answer."
    blocks.append(kit.field("Title", name, kit.text_box(title), hint, optional=True))
    value = [kit.token(intent), version, page]
    buttons = [kit.button("Back", "answers", page)]
    if saved:
        question = "The bot will no longer answer these questions."
        buttons.append(kit.button("Remove answer", "answer_remove", value, "danger", question))
    blocks.append(kit.actions(*buttons))
    return kit.modal("Answer", blocks, submit=("Save", "answer_save"), value=value)


def adoption(text: str) -> Block:
    caution = (
        "Saving makes this your own text, and the bot will post it wherever it is asked. "
        "Take out names, and anything that was meant for this conversation alone."
    )
    blocks = [
        kit.section(caution),
        kit.field("Intent", "intent", kit.search("intent", "Find an intent")),
        kit.field("Answer", "text", kit.text_box(text, multiline=True), _HINT),
    ]
    if kit.clip(text, kit.MAX_TEXT) != text:
        blocks.append(kit.note("The message is too long for an answer, so its middle is cut out."))
    return kit.modal("Use as an answer", blocks, submit=("Save", "answer_adopt"))


def _row(intent: str, title: str, answer: str | None, is_unlearnt: bool, page: int) -> list[Block]:
    label, style = ("Edit", None) if answer else ("Write", "primary")
    button = kit.button(label, "answer_edit", [kit.token(intent), page], style)
    preview = kit.clip(as_plain(answer), 200) if answer else "No answer yet"
    blocks = [kit.DIVIDER, kit.section(widgets.short(title), button), kit.note(preview)]
    if answer and is_unlearnt:
        blocks.append(kit.note("The bot asks “Did you mean…” until a retraining has learnt it."))
    return blocks


def _not_saved_yet(saved: str | None) -> list[Block]:
    if saved is None:
        return [kit.section("Not saved yet: somebody removed this answer meanwhile.")]
    return [
        kit.section("Not saved yet: this intent has another answer. Save again to replace it."),
        kit.note(f"Now: {as_plain(saved)}"),
    ]
