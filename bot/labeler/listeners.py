"""`/autolf rules`: reading, switching, pinning and writing labeling functions."""

from collections.abc import Sequence

from bot import jobs
from bot.labeler import rules
from bot.labeler.rules import TypedRule
from bot.labeler.views import LONGEST_QUERY, PAGE_SIZE, TITLE, fingerprint_of, rule_form, rules_view
from bot.slack import kit, later
from bot.slack.interaction import Interaction, Reply
from bot.slack.kit import Block
from bot.slack.routes import Routes
from bot.slack.widgets import Page, remark, stale
from labeling.errors import InputError
from storage.db import Database, examples, functions, training_data
from storage.db.functions import Function
from storage.formats.slack_markup import plain_text

_DONE = {
    "off": "Switched off",
    "on": "Switched on",
    "pin": "Pinned",
    "unpin": "Unpinned",
    "delete": "Deleted",
    "write": "Saved",
    "undo": "As it was before",
}


def register(routes: Routes) -> None:
    routes.command(
        "rules [WORDS]", command, "Read, switch off or write the rules behind the suggestions"
    )
    routes.action("rules", lambda interaction: _list(interaction.db, *interaction.value or ()))
    routes.submit("rules_search", lambda i: _list(i.db, i.inputs["query"] or ""))
    routes.action("rule", change)
    routes.action("rule_undo", undo)
    routes.action("rule_new", lambda interaction: rule_form())
    routes.submit("rule_save", preview_or_save)


def command(interaction: Interaction) -> Reply:
    return _list(interaction.db, plain_text(interaction.argument))


def change(interaction: Interaction) -> Reply:
    db = interaction.db
    query, number, function_id, what = interaction.value
    with db.transaction():
        function = functions.find(db, function_id)
        if not (function and rules.change(db, function, what, interaction.user)):
            return _list(db, query, number, stale())
        replaced_id = rules.keep_for_undo(db, function, interaction.user)
    button = kit.button("Undo", "rule_undo", [query, number, replaced_id])
    return _list(db, query, number, _done(what, function.description, button))


def undo(interaction: Interaction) -> Reply:
    query, number, replaced_id = interaction.value
    function = rules.undo(interaction.db, replaced_id, interaction.user)
    above = _done("undo", function.description) if function else stale()
    return _list(interaction.db, query, number, above)


def preview_or_save(interaction: Interaction) -> Reply:
    db, inputs = interaction.db, interaction.inputs
    if (intent := kit.name_of(inputs["intent"], examples.intents(db))) is None:
        return interaction.error("intent", "That intent no longer exists.")
    draft = TypedRule(intent, inputs["kind"], inputs["source"])
    try:
        rule = rules.rule_of(db, draft)
    except InputError as error:
        return interaction.error("source", kit.clip(str(error), 300))
    if interaction.value != fingerprint_of(draft):
        return later.placeholder(
            TITLE,
            lambda view_id: jobs.Preview(view_id, draft.intent, draft.kind, draft.source).request(
                interaction.db
            ),
        )
    rules.write(db, rule, interaction.user)
    return _list(db, above=_done("write", rule.description))


def _done(what: str, description: str, undo: Block | None = None) -> list[Block]:
    return remark(
        f"{_DONE[what]}: {kit.clip(description, 300)}. The suggestions will change in a moment.",
        undo,
    )


def _list(db: Database, query: str = "", number: int = 0, above: Sequence[Block] = ()) -> Block:
    query = query.strip()[:LONGEST_QUERY]
    page = Page(number, PAGE_SIZE, functions.count(db, query.split()))
    found = functions.page(db, query.split(), page.rows.start, PAGE_SIZE)
    shown = [(function, _examples(db, function)) for function in found]
    return rules_view(shown, page, query, examples.intents(db), above)


def _examples(db: Database, function: Function) -> list[str]:
    """They are looked up now, so one that was erased or taken back is not among them."""
    return [e.text for key in function.example_keys if (e := training_data.confirmed(db, key))]
