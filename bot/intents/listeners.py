"""`/autolf intent`: the list, an intent's page, and changing its title and examples."""

from collections.abc import Callable, Sequence
from functools import wraps

from bot.insight.report import VOLUME_WEEKS
from bot.intents import editing, views
from bot.intents.page import read_page
from bot.review.undoing import take_back_press
from bot.slack import kit
from bot.slack.interaction import Interaction, Reply
from bot.slack.kit import Block, count
from bot.slack.routes import Listener, Routes
from bot.slack.widgets import (
    INTENT_PAGE,
    Titles,
    intents_matching,
    quoted,
    remark,
    search_intents,
    stale,
)
from labeling.errors import InputError
from labeling.examples import Example
from labeling.text import one_line
from storage.db import answers, examples, intent_changes, traffic, training_data
from storage.db.following import follow_changes
from storage.formats.slack_markup import plain_text


def register(routes: Routes) -> None:
    routes.command("intent [NAME]", command, "See an intent; rename, merge, split or delete it")
    routes.action("intent_list", lambda interaction: show_list(interaction, interaction.value or 0))
    routes.options(INTENT_PAGE, search_intents)
    routes.action(INTENT_PAGE, on_intent(show_page, follows_renames=True))
    routes.action("intent_title", on_intent(open_title))
    routes.submit("intent_title", on_intent(save_title))
    routes.action("example_add", on_intent(lambda _, intent: views.adding_form(intent)))
    routes.submit("example_add", on_intent(add))
    routes.action("example", _on_example(choose))
    routes.submit("example_edit", _on_example(reword))
    routes.submit("example_move", _on_example(move))
    routes.action("example_undo", on_intent(undo, follows_renames=True))


def on_intent(listener: Callable[..., Reply], *, follows_renames: bool = False) -> Listener:
    """For a value that is an intent's token, or a list that begins with one."""

    @wraps(listener)
    def listen(interaction: Interaction) -> Reply:
        db, value = interaction.db, interaction.value
        given, *rest = value if isinstance(value, list) else [value]
        follow_changes(db)
        names = examples.renamed_intents(db) if follows_renames else {}
        if (intent := kit.name_of(given, [*examples.intents(db), *names])) is None:
            return show_list(interaction, above=remark("That intent no longer exists."))
        return listener(interaction, names.get(intent, intent), *rest)

    return listen


def command(interaction: Interaction) -> Reply:
    follow_changes(interaction.db)
    if not (typed := plain_text(interaction.argument).strip()):
        return show_list(interaction)
    titles = answers.titles(interaction.db)
    exact = [
        name for name in titles if typed.casefold() in (name.casefold(), titles[name].casefold())
    ]
    found = exact or intents_matching(list(titles), typed, Titles(titles))
    if len(found) == 1 or typed in found:
        return show_page(interaction, typed if typed in found else found[0])
    fitting = f"{count(len(found), 'intent')} fit" if found else "No intent fits"
    return show_list(
        interaction, above=remark(f"{fitting} {quoted(typed, 80)}. Here is the whole list.")
    )


def show_list(interaction: Interaction, number: int = 0, above: Sequence[Block] = ()) -> Block:
    db = interaction.db
    asked = traffic.by_intent(db, VOLUME_WEEKS)
    changes = [change for change in intent_changes.history(db) if change.stands]
    return views.listing(answers.titles(db), asked, changes, number, above)


def show_page(
    interaction: Interaction, intent: str, number: int = 0, above: Sequence[Block] = ()
) -> Block:
    if not examples.has_intent(interaction.db, intent):
        return show_list(interaction, above=above)
    return views.page_view(read_page(interaction.workspace, intent), number, above)


def open_title(interaction: Interaction, intent: str) -> Reply:
    return views.title_form(intent, answers.titles(interaction.db)[intent])


def save_title(interaction: Interaction, intent: str) -> Reply:
    title = one_line(interaction.inputs["title"] or "")
    answers.set_title(interaction.db, intent, "" if title == answers.title_from(intent) else title)
    return show_page(interaction, intent, above=remark("The title is saved."))


def add(interaction: Interaction, intent: str) -> Reply:
    lines = interaction.inputs["text"].splitlines()
    try:
        batch = editing.add(interaction.workspace, intent, lines, interaction.user)
    except InputError as error:
        return interaction.error("text", str(error))
    return _done(interaction, intent, 0, "Added. The bot learns it at the next retraining.", batch)


def choose(interaction: Interaction, example: Example, number: int, what: str) -> Reply:
    place = interaction.value[:3]
    if what == "Move":
        return views.moving_form(example, place)
    if what == "Edit" and kit.clip(example.text, kit.MAX_TEXT) == example.text:
        return views.rewording_form(example, place)
    if what == "Edit":
        above = remark("That example is too long to edit in Slack.")
        return show_page(interaction, example.intent, number, above)
    batch = editing.move(interaction.db, example, None, interaction.user)
    return _done(interaction, example.intent, number, f"Removed {quoted(example.text)}.", batch)


def reword(interaction: Interaction, example: Example, number: int) -> Reply:
    if (text := interaction.inputs["text"]) == example.text:
        return show_page(interaction, example.intent, number)
    try:
        batch = editing.add(
            interaction.workspace, example.intent, [text], interaction.user, example
        )
    except InputError as error:
        return interaction.error("text", str(error))
    return _done(interaction, example.intent, 0, f"Reworded {quoted(example.text)}.", batch)


def move(interaction: Interaction, example: Example, number: int) -> Reply:
    target = kit.name_of(interaction.inputs["to"], examples.intents(interaction.db))
    if target is None or target == example.intent:
        return interaction.error("to", "Choose another intent.")
    batch = editing.move(interaction.db, example, target, interaction.user)
    text = f"Moved {quoted(example.text)} to {Titles.read(interaction.db).quoted(target)}."
    return _done(interaction, example.intent, number, text, batch)


def undo(interaction: Interaction, intent: str, number: int, batch: int) -> Reply:
    taken = take_back_press(interaction.db, batch, interaction.user)
    return show_page(interaction, intent, number, remark("Undone.") if taken else stale())


def _on_example(listener: Callable[..., Reply]) -> Listener:
    @wraps(listener)
    def listen(interaction: Interaction, intent: str, key: str, number: int, *rest: str) -> Reply:
        found = [e for e in training_data.with_key(interaction.db, key) if e.intent == intent]
        if not found:
            return show_page(interaction, intent, number, stale())
        return listener(interaction, found[0], number, *rest)

    return on_intent(listen)


def _done(interaction: Interaction, intent: str, number: int, text: str, batch: int) -> Block:
    button = kit.button("Undo", "example_undo", [kit.token(intent), number, batch])
    return show_page(interaction, intent, number, remark(text, button))
