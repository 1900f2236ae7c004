"""`/autolf answers` and `/autolf why`, adopting a reply, and the asker's choice of topic."""

from bot import jobs
from bot.answering import follow_up, markup, why_views
from bot.answering import views as screens
from bot.answering.replying import answer_to
from bot.slack import kit, later
from bot.slack.dispatch import STALE
from bot.slack.interaction import Interaction, Reply
from bot.slack.kit import Block
from bot.slack.routes import Routes
from bot.slack.widgets import Titles, search_intents
from labeling.text import one_line
from storage.db import answers, examples, outbox, outcomes, replaced, replies, suggestions
from storage.formats.slack_markup import plain_text

_GONE = "That intent no longer exists, so nothing was changed."


def register(routes: Routes) -> None:
    routes.command("why TEXT", explain, "See what the bot would reply to a message, and why")
    routes.command("answers", _listing, "Write what the bot says to each intent")
    routes.action("answers", lambda interaction: _listing(interaction, interaction.value or 0))
    routes.options("answers_find", search_intents)
    routes.action("answers_find", lambda interaction: _form(interaction, interaction.value, 0))
    routes.action("answer_edit", lambda interaction: _form(interaction, *interaction.value))
    routes.submit("answer_save", lambda interaction: _save(interaction, *interaction.value))
    routes.action("answer_remove", remove)
    routes.action("answer_undo", undo)
    routes.shortcut("adopt_answer", offer_adoption)
    routes.submit("answer_adopt", adopt)
    routes.action("meant", choose, public=True)


def remove(interaction: Interaction) -> Reply:
    token, version, page = interaction.value
    with interaction.db.transaction():
        known = answers.by_intent(interaction.db)
        intent = kit.name_of(token, known)
        if intent is None or kit.token(known[intent]) != version:
            return _listing(interaction, page, STALE)
        button = _replace(interaction, intent, known[intent], "", page)
    return _listing(interaction, page, f"Removed {_named(interaction, intent)}.", button)


def undo(interaction: Interaction) -> Reply:
    db = interaction.db
    replaced_id, page = interaction.value
    with db.transaction():
        intent, before, after = replaced.take(db, replaced_id) or (None, "", "")
        if intent not in examples.intents(db) or answers.by_intent(db).get(intent, "") != after:
            return _listing(interaction, page, STALE)
        _put(interaction, intent, before)
    return _listing(interaction, page, f"Undone: {_named(interaction, intent)} is as it was.")


def offer_adoption(interaction: Interaction) -> Reply:
    """Nothing is stored until the maintainer has seen the text and submitted it as their own."""
    if interaction.workspace.nlu.has_own_replies or not examples.intents(interaction.db):
        return _listing(interaction)
    return screens.adoption(markup.as_typed(interaction.body["message"].get("text", "")))


def adopt(interaction: Interaction) -> Reply:
    if _intent(interaction, interaction.inputs["intent"]) is None:
        return interaction.error("intent", _GONE)
    return _save(interaction, interaction.inputs["intent"], kit.token(""), 0)


def choose(interaction: Interaction) -> Reply:
    """The choice votes in the labeler. It approves nothing."""
    db, place = interaction.db, interaction.body["container"]
    message_id, token = interaction.value
    with db.transaction():
        asker, intent = replies.asker_to_choose(db, message_id), _intent(interaction, token)
        if asker is None and replies.has_chosen(db, message_id, interaction.user, intent):
            return None
        if asker is None or (token and intent is None):
            return STALE
        if asker != interaction.user:
            return "Only the person who asked can choose."
        replies.choose(db, message_id, intent)
        if intent:
            jobs.Label().request(db, follow_up.VOTE_WITHIN_SECONDS)
        known = answers.by_intent(db)
        given = intent if intent in known else None
        outcomes.note(db, message_id, None, given)
        notice, config = answer_to(db, intent, known), interaction.workspace.config
        said = follow_up.with_buttons(
            config, notice, message_id, place["channel_id"], bool(given)
        ).as_arguments()
        outbox.put(db, "chat_update", channel=place["channel_id"], ts=place["message_ts"], **said)
    return None


def _listing(
    interaction: Interaction, page: int = 0, remark: str = "", undo: Block | None = None
) -> Reply:
    db = interaction.db
    if interaction.workspace.nlu.has_own_replies:
        return screens.WITH_RASA
    if not (intents := examples.intents(db)):
        return screens.no_intents()
    known, waiting = answers.by_intent(db), suggestions.waiting_by_intent(db)
    intents.sort(key=lambda intent: (intent in known, -waiting.get(intent, 0)))
    unlearnt = set(known) - answers.learnt(db)
    return screens.listing(intents, answers.titles(db), known, unlearnt, page, remark, undo)


def _form(interaction: Interaction, token: str, page: int, proposed: str | None = None) -> Reply:
    db = interaction.db
    if (intent := _intent(interaction, token)) is None:
        return _listing(interaction, page, _GONE)
    saved, title = answers.by_intent(db).get(intent), answers.titles(db)[intent]
    return screens.form(intent, title, saved, answers.example_of(db, intent), page, proposed)


def _save(interaction: Interaction, token: str, version: str, page: int) -> Reply:
    db, text = interaction.db, (interaction.inputs["text"] or "").strip()
    if fault := markup.fault_in(text):
        return interaction.error("text", fault)
    with db.transaction():
        if (intent := _intent(interaction, token)) is None:
            return interaction.error("text", _GONE)
        title = one_line(interaction.inputs.get("title") or "")
        if "title" in interaction.inputs and title != answers.titles(db)[intent]:
            answers.set_title(db, intent, title)
        saved = answers.by_intent(db).get(intent, "")
        if kit.token(saved) != version and saved != text:
            return _form(interaction, token, page, text)
        button = _replace(interaction, intent, saved, text, page) if saved != text else None
    return _listing(interaction, page, f"Saved {_named(interaction, intent)}.", button)


def _named(interaction: Interaction, intent: str) -> str:
    return f"the answer to {Titles.read(interaction.db).quoted(intent)}"


def _replace(interaction: Interaction, intent: str, before: str, after: str, page: int) -> Block:
    """Returns the button that undoes it."""
    _put(interaction, intent, after)
    replaced_id = replaced.keep(interaction.db, interaction.user, [intent, before, after])
    return kit.button("Undo", "answer_undo", [replaced_id, page])


def _put(interaction: Interaction, intent: str, text: str) -> None:
    if text:
        answers.put(interaction.db, intent, text, interaction.user)
    else:
        answers.remove(interaction.db, intent)


def _intent(interaction: Interaction, token: str | None) -> str | None:
    return kit.name_of(token, examples.intents(interaction.db)) if token else None


def explain(interaction: Interaction) -> Reply:
    text = plain_text(interaction.argument, bot_user_id=interaction.identity.user_id)
    if not text.strip():
        return "Add the message to explain, as in /autolf why I lost my card"
    return later.placeholder(
        why_views.TITLE, lambda view_id: jobs.Why(view_id, text=text).request(interaction.db)
    )
