"""The presses that rename, merge, split and delete an intent, and undo that."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from bot import jobs
from bot.intents import change_views as views
from bot.intents import changing
from bot.intents.listeners import on_intent, show_list, show_page
from bot.intents.plans import Split, fingerprint_of, plan_of, split_of
from bot.slack import kit, later
from bot.slack.interaction import Interaction, Reply
from bot.slack.routes import Routes
from bot.slack.widgets import remark, stale
from labeling.errors import InputError
from storage.db import answers, examples, intent_changes, training_data
from storage.formats.intent_edit import Kind


def register(routes: Routes) -> None:
    routes.action("intent_rename", on_intent(lambda _, intent: views.rename_form(intent)))
    routes.submit("intent_rename", on_intent(rename))
    routes.action("intent_merge", on_intent(lambda _, intent: views.merge_form(intent)))
    routes.submit("intent_merge", on_intent(merge))
    routes.action("intent_delete", on_intent(delete))
    routes.action("split_propose", on_intent(propose))
    routes.action("split_move", move)
    routes.action("split_again", show_split_again)
    routes.submit("split_named", split)
    routes.submit("intent_change", change)
    routes.action("intent_change_undo", undo)


def rename(interaction: Interaction, intent: str) -> Reply:
    try:
        name = changing.free_name(
            interaction.db, interaction.inputs["name"], intent, is_renaming=True
        )
    except InputError as error:
        return interaction.error("name", kit.clip(str(error), 300))
    if name == intent:
        return interaction.error("name", "That is its name now.")
    return _preview(interaction, "rename", intent, [name])


def merge(interaction: Interaction, intent: str) -> Reply:
    into = kit.name_of(interaction.inputs["into"], examples.intents(interaction.db))
    if into is None or into == intent:
        return interaction.error("into", "Choose another intent.")
    return _preview(interaction, "merge", intent, [into])


def delete(interaction: Interaction, intent: str) -> Reply:
    if examples.intents(interaction.db) == [intent]:
        return show_page(interaction, intent, above=remark("The only intent cannot be deleted."))
    return _preview(interaction, "delete", intent, [])


def propose(interaction: Interaction, intent: str, parts: int | None = None) -> Reply:
    db = interaction.db
    if len(training_data.of_intent(db, intent)) < views.FEWEST_TO_SPLIT:
        text = f"An intent needs {views.FEWEST_TO_SPLIT} examples to be split. Add some first."
        return show_page(interaction, intent, above=remark(text))
    job = partial(jobs.ProposeSplit, maintainer=interaction.user, intent=intent, parts=parts)
    return later.placeholder(views.title_of("split"), lambda view_id: job(view_id).request(db))


def move(interaction: Interaction) -> Reply:
    """Without a key, it only turns the page."""
    db = interaction.db
    number, page, key, target = interaction.value
    if (proposal := _proposal(interaction, number)) is None:
        return show_list(interaction, above=stale())
    if key:
        parts = [[each for each in part if each != key] for part in proposal.parts]
        parts[target].insert(0, key)
        (proposal := replace(proposal, parts=parts)).keep(db, interaction.user)
    return views.split_form(
        proposal, proposal.examples(db), _typed_names(interaction, proposal), page
    )


def show_split_again(interaction: Interaction) -> Reply:
    proposal, names = split_of(interaction.db, interaction.user), interaction.value
    if proposal is None or len(proposal.parts) != len(names):
        return show_list(interaction, above=stale())
    return views.split_form(proposal, proposal.examples(interaction.db), names, 0)


def split(interaction: Interaction) -> Reply:
    db, names = interaction.db, list[str]()
    if (proposal := _proposal(interaction, interaction.value)) is None:
        return show_list(interaction, above=stale())
    parts = zip(_typed_names(interaction, proposal), proposal.examples(db), strict=True)
    for position, (typed, part) in enumerate(parts):
        try:
            name = typed.strip()
            if name != proposal.intent:
                name = changing.free_name(db, typed, proposal.intent, is_renaming=False)
            if name.casefold() in map(str.casefold, names):
                raise InputError("Each part needs a name of its own.")
            if not part:
                raise InputError("This part has no example. Move one here, or propose fewer parts.")
        except InputError as error:
            return interaction.error(str(position), kit.clip(str(error), 300))
        names.append(name)
    return _preview(interaction, "split", proposal.intent, names)


def change(interaction: Interaction) -> Reply:
    db, user = interaction.db, interaction.user
    kind, old, names, fingerprint = interaction.value
    with db.transaction():
        intents = examples.intents(db)
        if kind == "merge":
            names = [kit.name_of(names[0], intents) or ""]
        if (plan := plan_of(db, user, kind, kit.name_of(old, intents) or "", names)) is None:
            return show_list(interaction, above=stale())
        if fingerprint_of(db, plan) != fingerprint:
            return _preview(interaction, kind, plan.old, names)
        choices = views.answer_choices(plan, answers.by_intent(db))
        batches = changing.make(db, plan, user, choices.get(interaction.inputs.get("answer", "")))
    made = " ".join(f"{c.description}." for c in intent_changes.history(db) if c.batch in batches)
    text = f"{made} The bot learns it at the next retraining, or now with /autolf retrain."
    above = remark(text, kit.button("Undo", "intent_change_undo", batches))
    if kind == "delete":
        return show_list(interaction, above=above)
    return show_page(interaction, plan.new or plan.old, above=above)


def undo(interaction: Interaction) -> Reply:
    try:
        undone = changing.undo(interaction.db, interaction.value, interaction.user)
    except InputError as error:
        return show_list(interaction, above=remark(str(error)))
    if not undone:
        return show_list(interaction, above=stale())
    text = " ".join(["Undone:", *(f"{change.description}." for change in undone)])
    if any(change.kind in ("merge", "delete") for change in undone):
        text += (
            f" If the bot was retrained since, it cannot recognise {undone[0].old} until the next"
            " retraining, which /autolf retrain starts now."
        )
    return show_page(interaction, undone[0].old, above=remark(text))


def _preview(interaction: Interaction, kind: Kind, intent: str, names: Sequence[str]) -> Reply:
    def request(view_id: str) -> None:
        job = jobs.PreviewChange(view_id, interaction.user, kind, intent, list(names))
        job.request(interaction.db)

    return later.placeholder(views.title_of(kind), request)


def _proposal(interaction: Interaction, number: int) -> Split | None:
    proposal = split_of(interaction.db, interaction.user)
    is_current = (
        proposal
        and proposal.number == number
        and examples.has_intent(interaction.db, proposal.intent)
    )
    return proposal if is_current else None


def _typed_names(interaction: Interaction, proposal: Split) -> list[str]:
    return [interaction.inputs.get(str(position)) or "" for position in range(len(proposal.parts))]
