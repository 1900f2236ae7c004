"""The replies that could become answers, and the form that publishes one."""

from collections.abc import Mapping, Sequence

from bot.answering import particulars
from bot.helpdesk.faq_views import BACK, glimpse
from bot.helpdesk.publishing import Proposal
from bot.slack import kit, widgets
from bot.slack.kit import Block, count
from bot.slack.widgets import Page, quoted

PAGE = 10
TITLE = "Replies to learn from"
GONE = "That reply has been dealt with or erased meanwhile."


def reading_history(done: int, total: int) -> Block:
    text = f"Reading thread {done + 1:,} of {total:,}. It goes on if you close this."
    return kit.modal(TITLE, [kit.section(text)])


def proposals(shown: Sequence[Proposal], page: Page, above: Sequence[Block] = ()) -> Block:
    lead = (
        "Each of these replies could become an answer. The most asked come first. "
        "Members see none until you publish it."
    )
    blocks = [*above, kit.section(lead if shown else "No reply from a person waits.")]
    for proposal in shown:
        question = proposal.questions[0].text if proposal.questions else "A very long question"
        button = kit.button("Open", "proposal", proposal.reply.id)
        about = f"Asked {count(proposal.asked, 'time')}. Reply: {glimpse(proposal.draft)}"
        blocks += [kit.DIVIDER, kit.section(kit.clip(question, 300), button), kit.note(about)]
    blocks += [*widgets.pager(page, "proposals"), kit.actions(BACK)]
    return kit.modal(TITLE, blocks)


def proposal_form(proposal: Proposal, titles: Mapping[str, str], known: Mapping[str, str]) -> Block:
    reply, unique = proposal.reply, f"#{proposal.reply.id}"
    blocks = [kit.note("Ticked questions get the answer, and teach the bot to recognise others.")]
    blocks += _question_boxes(proposal, titles)

    same = kit.search("faq_entry", "Find an answer")
    hint = "Leave this empty to make a new entry."
    if reply.like_intent in known and reply.like_intent:
        like = reply.like_intent
        hint += f" {quoted(titles[like])} says something similar: {glimpse(known[like])}"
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
