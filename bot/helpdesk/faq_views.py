"""The help desk's own screen, a sheet's preview, proposed entries, and answers to rewrite."""

import time
from collections.abc import Mapping, Sequence

from bot.answering import particulars
from bot.answering.markup import as_mrkdwn
from bot.helpdesk import sheet, uploading
from bot.helpdesk.figures import Figures, in_words, span
from bot.helpdesk.publishing import Proposal
from bot.helpdesk.sheet import Change
from bot.slack import kit, widgets
from bot.slack.kit import Block, count
from bot.slack.widgets import Page, quoted
from storage.db.outcomes import DueAnswer
from storage.formats.slack_markup import plain_text

PAGE = 10
UPLOAD_TITLE = "Load a sheet"
PROPOSALS_TITLE = "Replies to learn from"
GONE = "That reply has been dealt with or erased meanwhile."

_CHANGES_SHOWN = 25
_BACK = kit.button("Back", "faq")


def desk(
    figures: Figures, entries: int, proposals: int, due: int, channels: Sequence[str]
) -> Block:
    def row(text: str, label: str, action: str, value: object = None) -> Block:
        return kit.markup(text, kit.button(label, action, value))

    blocks = [
        row(f"The FAQ has {count(entries, 'answer')}.", "Edit answers", "answers"),
        row(
            "You can add more from a sheet of questions and answers.",
            "Load a sheet",
            "sheet_upload",
        ),
    ]
    if waiting := figures.still_open:
        text = f"{count(waiting, 'question waits', 'questions wait')} for a person."
        blocks.append(row(text, "Open questions", "questions"))
    if proposals:
        text = f"{count(proposals, 'reply', 'replies')} from people could go into the FAQ."
        blocks.append(row(text, "Read replies", "proposals"))
    if due:
        blocks.append(row(f"{count(due, 'answer')} may need rewriting.", "Look", "rewrites"))
    blocks += [
        row(
            f"autolf can propose answers from past threads in <#{channel}>.",
            "Read its history",
            "faq_past",
            channel,
        )
        for channel in channels[:10]
    ]
    blocks += [kit.DIVIDER, _figures(figures)]
    if figures.most_asked_unanswered:
        lines = [
            f"{quoted(u.text)} was asked {count(u.asked, 'time')}."
            for u in figures.most_asked_unanswered
        ]
        blocks += [kit.markup("*Most asked with no answer*"), kit.section("\n".join(lines))]
    return kit.modal("Help desk", blocks)


def summary_blocks(figures: Figures) -> list[Block]:
    """They may go to a channel, so the questions' words are a press away."""
    if not (most := figures.most_asked_unanswered):
        return [_figures(figures)]
    text = f"The commonest question with no answer was asked {count(most[0].asked, 'time')}."
    return [_figures(figures), kit.section(text, kit.button("See the questions", "faq"))]


def _figures(figures: Figures) -> Block:
    heading = f"*The help desk in the last {count(figures.days, 'day')}*"
    return kit.markup("\n".join([heading, *in_words(figures)]))


def upload_form() -> Block:
    picker = {"type": "file_input", "filetypes": list(uploading.TYPES), "max_files": 1}
    hint = (
        "The sheet needs columns named question and answer. "
        "You see what would change before anything does."
    )
    blocks = [kit.field("A CSV or Excel file", "sheet", picker, hint)]
    return kit.modal(UPLOAD_TITLE, blocks, submit=("Preview", "sheet_preview"))


def cannot_upload() -> Block:
    text = (
        f"This app was installed without {uploading.SCOPE}, so it cannot read uploads. Add that "
        "scope under OAuth & Permissions and reinstall the app, or run `autolf faq FILE` where "
        "autolf is installed."
    )
    return kit.modal(UPLOAD_TITLE, [kit.section(text), kit.actions(_BACK)])


def preview(
    name: str, changes: Sequence[Change], known: Mapping[str, str], remark: str, left_out: str
) -> Block:
    warning = [kit.section(left_out)] if left_out else []
    changed = sorted(filter(None, changes), key=lambda change: change.is_new)
    if not changed:
        text = f"The FAQ has everything in {name} already, so there is nothing to load."
        return kit.modal(UPLOAD_TITLE, [kit.section(text), *warning, kit.actions(_BACK)])
    blocks = widgets.remark(remark) if remark else []
    blocks += [kit.section(f"{name} would bring {sheet.summary(changes)}."), *warning]
    for change in changed[:_CHANGES_SHOWN]:
        lines = [sheet.summary([change]).capitalize()]
        if change.replaced:
            lines.append(sheet.note_on_replaced(change))
        if change.answer and change.intent in known:
            lines.append(f"Before: {_glimpse(known[change.intent])}")
        if change.answer:
            lines.append(f"Answer: {_glimpse(change.answer)}")
        blocks += [
            kit.DIVIDER,
            kit.section(kit.clip(change.title, 200)),
            kit.note("\n".join(lines)),
        ]
    if (more := len(changed) - _CHANGES_SHOWN) > 0:
        blocks.append(kit.note(f"And {more:,} more."))
    return kit.modal(
        UPLOAD_TITLE, blocks, submit=("Publish", "sheet_load"), value=[name, seal_of(changes)]
    )


def seal_of(changes: Sequence[Change]) -> str:
    """A press carries it, so that it publishes just what the preview showed."""
    return kit.token(repr(changes))


def loaded(changes: Sequence[Change], load: str) -> Block:
    text = f"Published: {sheet.summary(changes)}. The sheet's questions are answered from now on."
    undo = kit.button("Undo", "sheet_undo", load)
    return kit.modal(UPLOAD_TITLE, [kit.section(text, undo), kit.actions(_BACK)])


def reading_history(done: int, total: int) -> Block:
    text = f"Reading thread {done + 1:,} of {total:,}. It goes on if you close this."
    return kit.modal(PROPOSALS_TITLE, [kit.section(text)])


def proposals(shown: Sequence[Proposal], page: Page, above: Sequence[Block] = ()) -> Block:
    lead = (
        "Each of these replies could become an answer. The most asked come first. "
        "Members see none until you publish it."
    )
    blocks = [*above, kit.section(lead if shown else "No reply from a person waits.")]
    for proposal in shown:
        question = proposal.questions[0].text if proposal.questions else "A very long question"
        button = kit.button("Open", "proposal", proposal.reply.id)
        about = f"Asked {count(proposal.asked, 'time')}. Reply: {_glimpse(proposal.draft)}"
        blocks += [kit.DIVIDER, kit.section(kit.clip(question, 300), button), kit.note(about)]
    blocks += [*widgets.pager(page, "proposals"), kit.actions(_BACK)]
    return kit.modal(PROPOSALS_TITLE, blocks)


def proposal_form(proposal: Proposal, titles: Mapping[str, str], known: Mapping[str, str]) -> Block:
    reply, unique = proposal.reply, f"#{proposal.reply.id}"
    blocks = [kit.note("Ticked questions get the answer, and teach the bot to recognise others.")]
    blocks += _question_boxes(proposal, titles)

    same = kit.search("faq_entry", "Find an answer")
    hint = "Leave this empty to make a new entry."
    if reply.like_intent in known and reply.like_intent:
        like = reply.like_intent
        hint += f" {quoted(titles[like])} says something similar: {_glimpse(known[like])}"
    blocks.append(kit.field("The same as an existing answer", f"same{unique}", same, hint, True))

    title = kit.text_box(max_length=75)
    hint = "Members see it in any channel, so use your own words, such as “Bike parking”."
    blocks.append(kit.field("Or a new entry, titled", f"title{unique}", title, hint, True))
    hint = "Whoever asks will see this, in any channel. Take out names, and anything private."
    if proposal.stand_ins:
        hint += f" These are made up, so replace or delete them: {', '.join(proposal.stand_ins)}"
    draft = kit.text_box(proposal.draft, multiline=True)
    blocks.append(kit.field("Its answer", f"text{unique}", draft, hint, True))
    blocks.append(kit.markup_note(f"The draft is a reply by <@{reply.user}>."))
    dismiss = kit.button("Not for the FAQ", "proposal_dismiss", reply.id)
    blocks.append(kit.actions(kit.button("Back", "proposals"), dismiss))
    return kit.modal(
        "Make it an answer", blocks, submit=("Publish", "proposal_save"), value=reply.id
    )


def _question_boxes(proposal: Proposal, titles: Mapping[str, str]) -> list[Block]:
    """What is approved is shown whole. A question that may need another answer starts unticked."""
    options, ticked, whole = [], [], []
    for member in proposal.questions:
        doubt = ""
        if member.line:
            doubt = f"Now under {quoted(titles.get(member.line.intent, member.line.intent), 60)}"
        elif particulars.differ(member.text, [proposal.questions[0].text], proposal.draft):
            doubt = "It names another day, month or number"
        options.append(option := kit.option(member.text, member.text_id, doubt))
        if not doubt:
            ticked.append(option)
        if option["text"]["text"] != member.text:
            whole.append(kit.note(f"In full: {member.text}"))
    if not options:
        return [kit.section("The question is too long to learn from.")]
    boxes = {"type": "checkboxes", "options": options}
    boxes |= {"initial_options": ticked} if ticked else {}
    return [kit.field("Questions", f"questions#{proposal.reply.id}", boxes), *whole]


def rewrites(
    due: Sequence[DueAnswer], titles: Mapping[str, str], known: Mapping[str, str], page: int
) -> Block:
    lead = "These answers often do not help, or nobody has checked them for a long time."
    blocks = [kit.section(lead if due else "No answer needs rewriting.")]
    shown = Page(page, PAGE, len(due))
    for answer in due[shown.rows]:
        why = f"It was last checked {span(time.time() - answer.looked_at)} ago."
        if answer.is_failing:
            why = (
                f"It did not help {count(answer.failed, 'person', 'people')}, "
                f"and helped {answer.helped:,}."
            )
        token = kit.token(answer.intent)
        buttons = kit.actions(
            kit.button("Rewrite", "answer_edit", [token, 0], "primary"),
            kit.button("Still right", "answer_checked", [token, kit.token(known[answer.intent])]),
        )
        blocks += [kit.DIVIDER, kit.section(widgets.short(titles[answer.intent]))]
        blocks += [kit.markup(as_mrkdwn(known[answer.intent])), kit.note(why), buttons]
    blocks += widgets.intent_links(answer.intent for answer in due[shown.rows])
    blocks += [*widgets.pager(shown, "rewrites"), kit.actions(_BACK)]
    return kit.modal("Answers to rewrite", blocks)


def _glimpse(typed: str) -> str:
    return kit.clip(plain_text(as_mrkdwn(typed)), 300)
