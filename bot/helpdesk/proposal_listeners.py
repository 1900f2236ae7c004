"""Finding people's replies, and publishing them as answers or leaving them out."""

from collections.abc import Sequence
from contextlib import suppress

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError

from bot import jobs
from bot.answering import markup
from bot.helpdesk import past_replies, publishing
from bot.helpdesk import proposal_views as views
from bot.helpdesk.errands import errand
from bot.slack import kit, later, widgets
from bot.slack.client import CHANNEL_REMEDIES, error_name
from bot.slack.dispatch import STALE
from bot.slack.interaction import Errors, Interaction, Reply
from bot.slack.kit import Block, count
from bot.slack.routes import Routes
from labeling.errors import InputError
from labeling.text import one_line
from storage.db import answers, people_replies

_THREADS_BETWEEN_UPDATES = 10


def register(routes: Routes) -> None:
    routes.action("faq_past", read_history)
    routes.action("proposals", lambda interaction: _proposals(interaction, interaction.value or 0))
    routes.action("proposal", lambda interaction: _form(interaction, interaction.value))
    routes.action("proposal_for", open_latest)
    routes.options("faq_entry", search_entries)
    routes.submit("proposal_save", publish)
    routes.action("proposal_dismiss", dismiss)
    routes.action("proposal_reopen", reopen)


def read_history(interaction: Interaction) -> Reply:
    workspace, channel = interaction.workspace, interaction.value
    if channel not in workspace.config.slack.logged_channels:
        return STALE

    def make(client: WebClient, view_id: str) -> Block:
        def progress(done: int, total: int) -> None:
            if done and not done % _THREADS_BETWEEN_UPDATES:
                with suppress(SlackApiError):  # closed meanwhile
                    client.views_update(view_id=view_id, view=views.reading_history(done, total))

        try:
            found = past_replies.from_channel(
                workspace, interaction.identity, client, channel, progress
            )
        except (SlackApiError, OSError) as error:
            cause = error_name(error)
            remedy = CHANNEL_REMEDIES.get(cause, "try again later")
            raise InputError(f"Slack did not give the history ({cause}): {remedy}.") from None
        text = (
            f"Found {count(found, 'question')} with a reply. "
            "autolf is now grouping those that ask the same."
        )
        look = kit.actions(kit.button("Read replies", "proposals", None, "primary"))
        return kit.modal(views.TITLE, [kit.section(text), look])

    return errand(interaction, views.TITLE, make)


def open_latest(interaction: Interaction) -> Reply:
    db = interaction.db
    reply_id = people_replies.latest_to(db, interaction.value) or 0
    return later.placeholder(views.TITLE, lambda view_id: jobs.Adopt(view_id, reply_id).request(db))


def search_entries(interaction: Interaction) -> Reply:
    titles, wanted = answers.titles(interaction.db), interaction.query.casefold().split()
    return [
        kit.option(titles[intent], kit.token(intent))
        for intent, text in answers.by_intent(interaction.db).items()
        if all(word in f"{titles[intent]} {text}".casefold() for word in wanted)
    ]


def publish(interaction: Interaction) -> Reply:
    workspace, db, inputs = interaction.workspace, interaction.db, interaction.inputs
    title, text = one_line(inputs["title"] or ""), (inputs["text"] or "").strip()
    with db.transaction():
        if (proposal := publishing.proposal(workspace, interaction.value)) is None:
            return interaction.error("text", views.GONE)
        questions = [m for m in proposal.questions if m.text_id in inputs.get("questions", ())]
        if not questions:
            return interaction.error("text", "No ticked question is left to give this answer to.")
        if errors := _fault_in(interaction, title, text):
            return errors
        same = kit.name_of(inputs["same"] or "", answers.by_intent(db))
        answer = None if same else text
        if left := proposal.made_up_in(answer or ""):
            made_up = kit.clip(", ".join(left), 150)
            return interaction.error("text", f"Replace or delete what is made up: {made_up}")
        publishing.publish(
            workspace, proposal.reply.id, questions, same or title, answer, interaction.user
        )
        shown = answers.titles(db)[same or title]
    get = count(len(questions), "question gets", "questions get")
    done = f"Published. {get} {widgets.quoted(shown)} from now on."
    return _proposals(interaction, 0, widgets.remark(done, kit.button("History", "history")))


def _fault_in(interaction: Interaction, title: str, text: str) -> Errors | None:
    if same := interaction.inputs["same"]:
        if kit.name_of(same, answers.by_intent(interaction.db)) is None:
            return interaction.error("same", "That answer no longer exists.")
        return (
            interaction.error("title", "Give a title or choose an answer, not both.")
            if title
            else None
        )
    if not title:
        return interaction.error("title", "Give the new entry a title, or choose an answer above.")
    if publishing.is_taken(interaction.workspace, title):
        return interaction.error("title", "Another entry has this title.")
    return interaction.error("text", fault) if (fault := markup.fault_in(text)) else None


def dismiss(interaction: Interaction) -> Reply:
    db = interaction.db
    with db.transaction():
        if (proposal := publishing.proposal(interaction.workspace, interaction.value)) is None:
            return _proposals(interaction, 0, widgets.remark(views.GONE))
        shown = [member.text_id for member in proposal.questions]
        settled = people_replies.settle(db, proposal.reply.id, shown, interaction.user)
    undo = kit.button("Undo", "proposal_reopen", [proposal.reply.id, *settled[:200]])
    return _proposals(interaction, 0, widgets.remark("Left out of the FAQ.", undo))


def reopen(interaction: Interaction) -> Reply:
    people_replies.reopen(interaction.db, interaction.value)
    jobs.Propose().request(interaction.db)
    return _proposals(interaction, 0, widgets.remark("Undone: the reply waits again."))


def _proposals(interaction: Interaction, page: int, above: Sequence[Block] = ()) -> Block:
    ranked = people_replies.proposed(interaction.db)
    shown = widgets.Page(page, views.PAGE, len(ranked))
    found = (publishing.proposal(interaction.workspace, reply) for reply in ranked[shown.rows])
    return views.proposals(list(filter(None, found)), shown, above)


def _form(interaction: Interaction, reply_id: int) -> Block:
    db = interaction.db
    if (proposal := publishing.proposal(interaction.workspace, reply_id)) is None:
        return _proposals(interaction, 0, widgets.remark(views.GONE))
    return views.proposal_form(proposal, answers.titles(db), answers.by_intent(db))
