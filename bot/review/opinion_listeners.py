"""A second opinion: passing a message to another maintainer, and their answer."""

from bot.review import opinion_views as views
from bot.review.aids import Aids
from bot.review.batches import claim
from bot.review.choice_listeners import find_item, set_choice
from bot.review.listeners import render
from bot.slack import kit, notices
from bot.slack.interaction import Interaction, Reply
from bot.slack.routes import Routes
from bot.slack.widgets import search_intents
from storage.db import conversations, examples, messages, review_queue, second_opinions
from storage.db.decisions import APPROVE, NO_INTENT
from storage.db.review_batches import SKIP

_GONE = "That message has been erased, and the second opinion with it."


def register(routes: Routes) -> None:
    routes.submit("opinion_ask", ask)
    routes.action("opinion", show)
    routes.options(
        "opinion_intent", lambda i: [*search_intents(i), kit.option("Fits no intent", NO_INTENT)]
    )
    routes.submit("opinion_answer", answer)
    routes.action("opinion_review", review)


def ask(interaction: Interaction) -> Reply:
    db, asker = interaction.db, interaction.user
    review_batch_id, text_id, _ = interaction.value
    adviser, note = interaction.inputs["adviser"], (interaction.inputs["note"] or "").strip()
    if adviser == asker or adviser not in interaction.workspace.config.slack.maintainers:
        return interaction.error("adviser", "Choose another of autolf's maintainers.")
    with db.transaction():
        item = find_item(interaction, review_batch_id, text_id)
        if item is None or conversations.latest(db, text_id) is None:
            return interaction.error("note", "Not sent: that message has left your review.")
        opinion_id = second_opinions.ask(db, text_id, item.text, asker, adviser, note)
        notice = views.notice(asker, "asks for your opinion on a message", "Answer", opinion_id)
        notices.tell(interaction.workspace, notice, to=adviser)
    return set_choice(interaction, review_batch_id, text_id, SKIP, None)


def show(interaction: Interaction) -> Reply:
    db = interaction.db
    if (opinion := second_opinions.find(db, interaction.value)) is None:
        return views.told(_GONE)
    if interaction.user == opinion.adviser:
        has_context = conversations.latest_in_one(db, opinion.text_id) is not None
        return views.answer_form(opinion, Aids([opinion.text_id] * has_context))
    message = conversations.latest(db, opinion.text_id)
    text = message and messages.picked_text(db, message.origin)
    return views.answer_view(opinion, bool(text and text.is_open))


def answer(interaction: Interaction) -> Reply:
    db, chosen = interaction.db, interaction.inputs["intent"]
    comment = (interaction.inputs["comment"] or "").strip()
    intent = kit.name_of(chosen, examples.intents(db))
    if not (chosen or comment):
        return interaction.error("intent", "Choose an intent, or write a comment.")
    if chosen not in (None, NO_INTENT) and intent is None:
        return interaction.error("intent", "That intent no longer exists.")
    with db.transaction():
        if (opinion := second_opinions.find(db, interaction.value)) is None:
            return views.told(_GONE)
        second_opinions.answer(db, opinion.id, APPROVE if intent else chosen, intent, comment)
        review_queue.unskip(db, [opinion.text_id])
        notice = views.notice(interaction.user, "has answered you", "Read it", opinion.id)
        notices.tell(interaction.workspace, notice, to=opinion.asker)
    return views.told("Your answer has been sent.")


def review(interaction: Interaction) -> Reply:
    """With the adviser's choice marked. Saving it is the asker's own decision."""
    db = interaction.db
    opinion = second_opinions.find(db, interaction.value)
    if not (opinion and (message := conversations.latest(db, opinion.text_id))):
        return views.told(_GONE)
    review_batch = claim(interaction.workspace, interaction.user, message.origin)
    if opinion.action and opinion.intent in (None, *examples.intents(db)):
        return set_choice(
            interaction, review_batch.id, opinion.text_id, opinion.action, opinion.intent
        )
    return render(interaction, review_batch)
