"""The list of intents, an intent's page, and the forms for its title and examples."""

from collections.abc import Mapping, Sequence

from bot.answering.markup import as_mrkdwn
from bot.intents.page import IntentPage
from bot.slack import kit
from bot.slack.kit import Block, count, token
from bot.slack.widgets import INTENT_PAGE, Page, day, intent_button, pager, short
from labeling.examples import Example
from storage.db.intent_changes import Change
from storage.db.values import key_of
from storage.formats.slack_markup import plain_text

INTENTS_A_PAGE = 15
EXAMPLES_A_PAGE = 10

_BAR = 14
_CONFUSIONS_SHOWN = 3
_CHANGES_SHOWN = 5
_FEW_CHECKS = 10


def listing(
    titles: Mapping[str, str],
    asked: Mapping[str, int],
    changes: Sequence[Change],
    number: int,
    above: Sequence[Block] = (),
) -> Block:
    """`asked` counts the latest weeks' messages. `changes` stand, and the latest is last."""
    names = sorted(titles, key=lambda name: (-asked.get(name, 0), name))
    page = Page(number, INTENTS_A_PAGE, len(names))
    blocks = [
        *above,
        kit.section(
            f"The bot has {count(len(names), 'intent')}. "
            "Those asked most in recent weeks come first."
        ),
    ]
    if len(names) > INTENTS_A_PAGE:
        blocks.append(kit.actions(kit.search(INTENT_PAGE, "Find an intent")))
    for name in names[page.rows]:
        about = f"{short(name)} · {count(asked.get(name, 0), 'message')}"
        text = f"{kit.clip(titles[name], 150)}\n{about}"
        blocks.append(kit.section(text, intent_button(name, "Open")))
    blocks += pager(page, "intent_list")
    if changes:
        blocks += [kit.DIVIDER, kit.markup("*Latest changes*")]
    for change in reversed(changes[-_CHANGES_SHOWN:]):
        undo = kit.button("Undo", "intent_change_undo", [change.batch])
        blocks.append(kit.section(change.description, undo))
    return kit.modal("Intents", blocks)


def page_view(shown: IntentPage, number: int, above: Sequence[Block] = ()) -> Block:
    own = token(shown.name)
    changes = [
        kit.button("Edit the title", "intent_title", own),
        kit.button("Rename", "intent_rename", own),
        kit.button("Merge", "intent_merge", own),
        kit.button("Split", "split_propose", own),
        kit.button("Delete", "intent_delete", own),
    ]
    blocks = [
        *above,
        kit.header(shown.title),
        kit.note(f"Its name in the training data is {shown.name}."),
        kit.actions(*changes),
    ]
    # Whoever turns the page is reading examples, and would have to scroll past the rest each time.
    parts = [] if number else [_answer(shown), _weeks(shown), _accuracy(shown), _rules(shown)]
    for part in (*parts, _examples(shown, number)):
        blocks += [kit.DIVIDER, *part]
    return kit.modal(
        "Intent",
        [
            *blocks,
            kit.actions(kit.button("All intents", "intent_list"), kit.button("Review", "review")),
        ],
    )


def title_form(intent: str, title: str) -> Block:
    hint = (
        "Members see the title with the bot's replies. If you leave it empty, "
        "autolf makes one from the name."
    )
    box = kit.text_box(title, max_length=max(150, len(title)))
    field = kit.field("Title", f"title#{token(intent)}", box, hint, optional=True)
    return form("Title", intent, [field], ("Save", "intent_title"), token(intent))


def adding_form(intent: str) -> Block:
    box = kit.text_box(multiline=True)
    field = kit.field("Examples", f"text#{token(intent)}", box, "Write one example on each line.")
    return form("Add examples", intent, [field], ("Add", "example_add"), token(intent))


def rewording_form(example: Example, place: list[object]) -> Block:
    field = kit.field("Text", f"text#{key_of(example.text)}", kit.text_box(example.text))
    return form("Edit an example", example.intent, [field], ("Save", "example_edit"), place)


def moving_form(example: Example, place: list[object]) -> Block:
    menu = kit.search("intent", "Search the intents")
    blocks = [kit.section(example.text), kit.field("Move it to", "to", menu)]
    return form("Move an example", example.intent, blocks, ("Move", "example_move"), place)


def form(
    title: str, intent: str, blocks: list[Block], submit: tuple[str, str], value: object
) -> Block:
    blocks = [kit.header(intent), *blocks, back_to(intent)]
    return kit.modal(title, blocks, submit=submit, value=value)


def back_to(intent: str) -> Block:
    return kit.actions(intent_button(intent, "Back"))


def _answer(shown: IntentPage) -> list[Block]:
    if shown.has_own_replies:
        return [
            kit.markup("*Answer*"),
            kit.note("Your assistant's own rules and responses give the answer."),
        ]
    label = "Edit the answer" if shown.answer else "Write an answer"
    heading = kit.markup("*Answer*", kit.button(label, "answer_edit", [token(shown.name), 0]))
    text = plain_text(as_mrkdwn(shown.answer)) if shown.answer else "It has no answer yet."
    return [heading, kit.section(kit.clip(text, 600))]


def _weeks(shown: IntentPage) -> list[Block]:
    if not shown.weeks:
        return [kit.markup("*Messages by week*"), kit.section("None came in the last eight weeks.")]
    most = max(shown.weeks.values())
    rows = [
        f"{day(monday):6} {'█' * -(-asked * _BAR // most):{_BAR}} {asked:,}"
        for monday, asked in shown.weeks.items()
    ]
    table = "\n".join(rows)
    meaning = "These are the messages that the bot took for this intent."
    return [kit.markup(f"*Messages by week*\n```{table}```"), kit.note(meaning)]


def _accuracy(shown: IntentPage) -> list[Block]:
    text = "No spot check has had this intent yet. Each review includes a few spot checks."
    if shown.checked:
        text = f"The bot gets {shown.right:,} of its {count(shown.checked, 'spot check')} right"
        is_few = shown.checked < _FEW_CHECKS
        text += (
            ". That is too few to judge by." if is_few else f" ({shown.right / shown.checked:.0%})."
        )
    blocks = [kit.markup("*How often the bot is right*"), kit.section(text)]
    for other, times in shown.taken_for.most_common(_CONFUSIONS_SHOWN):
        text = f"It took {times:,} of them for {shown.titles.quoted(other)}."
        blocks.append(kit.section(text, intent_button(other, "Open")))
    for truth, times in shown.mistaken_for_it.most_common(_CONFUSIONS_SHOWN):
        whose = f"about {shown.titles.quoted(truth)}" if truth else "with no intent"
        text = f"It took {count(times, 'message')} {whose} for this one."
        blocks.append(kit.section(text, intent_button(truth, "Open") if truth else None))
    return blocks


def _rules(shown: IntentPage) -> list[Block]:
    if not shown.rule_count:
        return [kit.markup("*Rules*"), kit.note("It has no rule of its own.")]
    everything = kit.button("All its rules", "rules", [shown.name[:100], 0])
    heading = kit.markup(f"*{count(shown.rule_count, 'rule')}*", everything)
    lines = [rule.description + " (switched off)" * rule.off for rule in shown.rules]
    return [heading, *(kit.note(line) for line in lines)]


def _examples(shown: IntentPage, number: int) -> list[Block]:
    own, page = token(shown.name), Page(number, EXAMPLES_A_PAGE, len(shown.examples))
    add = kit.button("Add examples", "example_add", own)
    blocks = [kit.markup(f"*{count(page.total, 'example')}*, the latest first", add)]
    for key in list(reversed(shown.examples))[page.rows]:
        options = [
            kit.option(label, [own, key, page.number, label])
            for label in ("Edit", "Move", "Remove")
        ]
        text = kit.clip(shown.examples[key].text, 500)
        blocks.append(kit.section(text, kit.overflow("example", options)))
    return blocks + pager(page, INTENT_PAGE, lambda wanted: [own, wanted])
