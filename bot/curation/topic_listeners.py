"""`/autolf intents`: naming or dismissing what discovery found."""

from collections.abc import Sequence

from bot import jobs
from bot.curation import naming
from bot.curation import topic_views as views
from bot.curation.due import has_news_for_discovery
from bot.curation.naming import Topic
from bot.review.new_intents import intent_name
from bot.slack import kit
from bot.slack.interaction import Interaction, Reply
from bot.slack.kit import Block
from bot.slack.routes import Routes
from bot.slack.widgets import Page, remark, search_intents, stale
from labeling.errors import InputError
from storage.db import examples, topics


def register(routes: Routes) -> None:
    routes.command("intents", command, "Name new intents that people ask for")
    routes.action("topics", lambda interaction: _list(interaction, interaction.value or 0))
    routes.action("topic", open_form)
    routes.action("topic_tick", lambda interaction: None)
    routes.options("intent", search_intents)
    routes.submit("topic_save", save)
    routes.action("topic_dismiss", dismiss)
    routes.action("topics_dismissed", list_dismissed)
    routes.action("topic_restore", bring_back)


def command(interaction: Interaction) -> Reply:
    if has_news_for_discovery(interaction.db):
        jobs.Discover().request(interaction.db)
    return _list(interaction)


def open_form(interaction: Interaction) -> Reply:
    topic_id = _open_topic(interaction)
    if topic_id is None or not (topic := naming.topic(interaction.workspace, topic_id)).members:
        return _list(interaction, above=stale())
    return views.topic_form(topic)


def save(interaction: Interaction) -> Reply:
    db, inputs = interaction.db, interaction.inputs
    ticked = {each for name, held in inputs.items() if name.startswith("ticks") for each in held}
    shown = [text_id for text_id in interaction.value if text_id in ticked]
    if bool(inputs["name"]) == bool(inputs["existing"]):
        return interaction.error("name", "Give a new name or choose an intent, but not both.")
    if not shown:
        return interaction.error("name", "Tick at least one message, or go back and dismiss them.")
    try:
        with db.transaction():
            members = naming.still_open(interaction.workspace, shown)
            intent = kit.name_of(inputs["existing"], examples.intents(db))
            if not members or not (intent or inputs["name"]):
                return _list(interaction, above=stale())
            intent = intent or intent_name(inputs["name"], examples.intents(db))
            recorded = naming.approve(interaction.workspace, members, intent, interaction.user)
    except InputError as error:
        return interaction.error("name", str(error))
    return _list(interaction, above=views.approved(recorded, intent, len(shown) - len(members)))


def dismiss(interaction: Interaction) -> Reply:
    db = interaction.db
    with db.transaction():
        if topic_id := _open_topic(interaction):
            topics.dismiss(db, topics.texts_of(db, topic_id))
    above = views.just_dismissed(interaction.value) if topic_id else stale()
    return _list(interaction, above=above)


def bring_back(interaction: Interaction) -> Reply:
    db = interaction.db
    with db.transaction():
        if topic_id := _open_topic(interaction, dismissed=True):
            topics.bring_back(db, topics.texts_of(db, topic_id))
    return _list(interaction, above=remark("The topic is back.") if topic_id else stale())


def list_dismissed(interaction: Interaction) -> Reply:
    found = topics.still_open(interaction.db, dismissed=True)
    return views.dismissed_view(*_page(interaction, found, interaction.value or 0))


def _open_topic(interaction: Interaction, dismissed: bool = False) -> int | None:
    topic_id = topics.holding(interaction.db, interaction.value)
    return topic_id if topic_id in topics.still_open(interaction.db, dismissed=dismissed) else None


def _list(interaction: Interaction, number: int = 0, above: Sequence[Block] = ()) -> Block:
    db = interaction.db
    shown, page = _page(interaction, topics.still_open(db), number)
    dismissed = len(topics.still_open(db, dismissed=True))
    return views.topics_view(shown, page, jobs.Discover.is_requested(db), above, dismissed)


def _page(interaction: Interaction, found: list[int], number: int) -> tuple[list[Topic], Page]:
    page = Page(number, views.PAGE_SIZE, len(found))
    shown = [naming.topic(interaction.workspace, i, views.TEXTS_IN_LIST) for i in found[page.rows]]
    return [topic for topic in shown if topic.members], page
