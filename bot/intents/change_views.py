"""The forms that rename, merge and split an intent, and the preview of any change."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bot.intents.changing import Plan
from bot.intents.plans import Split
from bot.intents.views import back_to, form
from bot.nlu.interface import FileChanges
from bot.slack import kit
from bot.slack.kit import Block, count, token
from bot.slack.widgets import Page, intent_button, new_intent_fields, pager, quoted, short
from labeling.examples import Example

FEWEST_TO_SPLIT = 4
LONGEST_NAME = 100

_MOST_PARTS = 4
_EXAMPLES_A_PART = 8
_SHIFTS_SHOWN = 5
_FILES_SHOWN, _LINES_SHOWN, _PLACES_SHOWN = 12, 12, 20
_VERBS = {"rename": "Rename", "merge": "Merge", "split": "Split", "delete": "Delete"}
_SHOW = "Show what changes"


@dataclass(frozen=True)
class Shift:
    """Latest messages that are read as one intent, and would be read as another."""

    before: str
    after: str
    messages: int
    sample: str


@dataclass(frozen=True)
class Preview:
    plan: Plan
    names: Sequence[str]
    fingerprint: str
    examples: int
    messages: int
    shifts: Sequence[Shift]
    answers: Mapping[str, str]
    titles: Mapping[str, str]
    rules: int
    """That maintainers wrote, pinned or switched off."""
    files: FileChanges


def title_of(kind: str) -> str:
    return f"{_VERBS[kind]} an intent"


def rename_form(intent: str) -> Block:
    fields = new_intent_fields(token(intent), intent)
    return form(title_of("rename"), intent, fields, (_SHOW, "intent_rename"), token(intent))


def merge_form(intent: str) -> Block:
    menu = kit.search("intent", "Search the intents")
    hint = "The intent that you choose keeps its name, and takes over the examples."
    field = kit.field("Merge it into", "into", menu, hint)
    return form(title_of("merge"), intent, [field], (_SHOW, "intent_merge"), token(intent))


def split_form(
    split: Split, parts: Sequence[Mapping[str, Example]], names: Sequence[str], number: int
) -> Block:
    page = Page(number, _EXAMPLES_A_PART, max(map(len, parts)))
    blocks = [
        kit.header(split.intent),
        kit.section(
            "Name each part, and move any example that is in the wrong one. "
            "The examples that autolf is least sure of come first."
        ),
    ]
    for position, (part, name) in enumerate(zip(parts, names, strict=True)):
        alike = count(split.messages[position], "recent message")
        box = kit.text_box(name, max_length=LONGEST_NAME)
        unique = f"{token(split.intent)}{split.number}"
        about = f"It has {count(len(part), 'example')}, and would get {alike}."
        blocks += [
            kit.DIVIDER,
            kit.field(f"Part {position + 1}", f"{position}#{unique}", box, about),
        ]
        for key in list(part)[page.rows]:
            others = [other for other in range(len(parts)) if other != position]
            mover = _mover({other: [split.number, page.number, key, other] for other in others})
            blocks.append(kit.section(kit.clip(part[key].text, 300), mover))
    most = min(_MOST_PARTS, sum(map(len, parts)) // 2)
    recounts = [
        kit.button(f"Propose {wanted} parts", "split_propose", [token(split.intent), wanted])
        for wanted in range(2, most + 1)
        if wanted != len(parts)
    ]
    blocks += [
        kit.DIVIDER,
        *pager(page, "split_move", lambda wanted: [split.number, wanted, None, None]),
        kit.actions(*recounts, intent_button(split.intent, "Back")),
    ]
    return kit.modal(title_of("split"), blocks, submit=(_SHOW, "split_named"), value=split.number)


def preview(shown: Preview) -> Block:
    plan = shown.plan
    blocks = [kit.header(_heading(shown))]
    if places := shown.files.obstacles:
        more = [f"and {len(places) - _PLACES_SHOWN:,} more"] * (len(places) > _PLACES_SHOWN)
        blocks += [
            kit.section(
                "autolf cannot do this safely, so it changes nothing. Look at these places:"
            ),
            *(kit.note(place) for place in [*places[:_PLACES_SHOWN], *more]),
            back_to(plan.old),
        ]
        return kit.modal(title_of(plan.kind), blocks)
    blocks.append(kit.section("\n".join(f"• {line}" for line in _consequences(shown) if line)))
    blocks += [*_choice_of_answer(shown), kit.DIVIDER, *_traffic(shown), *_files(shown)]
    blocks.append(kit.note("Nothing has changed yet, and you can undo it afterwards."))
    value = [plan.kind, token(plan.old), list(shown.names), shown.fingerprint]
    if plan.kind == "merge":
        value[2] = [token(name) for name in shown.names]
    back = back_to(plan.old)
    if plan.kind == "split":
        back = kit.actions(kit.button("Back", "split_again", list(shown.names)))
    submit = _VERBS[plan.kind], "intent_change"
    return kit.modal(title_of(plan.kind), [*blocks, back], submit=submit, value=value)


def answer_choices(plan: Plan, answers: Mapping[str, str]) -> dict[str, str]:
    """What a merged intent could say, if both have an answer and those differ."""
    own, other = answers.get(plan.old), answers.get(plan.new or "")
    if plan.kind != "merge" or not (own and other) or own == other:
        return {}
    both = f"{other}\n\n{own}"
    fits = len(kit.escape(both).encode("utf-16-le")) <= 2 * kit.MAX_TEXT
    return {"theirs": other, "own": own} | ({"both": both} if fits else {})


def _mover(values: Mapping[int, list[object]]) -> Block:
    choices = [(f"To part {part + 1}", value) for part, value in values.items()]
    if len(choices) == 1:
        return kit.button(choices[0][0], "split_move", choices[0][1])
    return kit.overflow("split_move", [kit.option(*choice) for choice in choices])


def _heading(shown: Preview) -> str:
    joint = {"rename": " to ", "merge": " into ", "split": " into ", "delete": ""}[shown.plan.kind]
    return f"{_VERBS[shown.plan.kind]} {shown.plan.old}{joint}{', '.join(shown.names)}"


def _consequences(shown: Preview) -> list[str | None]:
    plan, examples = shown.plan, count(shown.examples, "example")
    old, new = short(plan.old), short(plan.new or plan.old)
    answer, title = shown.answers.get(plan.old), shown.titles.get(plan.old)
    rules = count(shown.rules, "rule") + " that maintainers chose" if shown.rules else None
    if plan.kind == "delete":
        return [
            f"The training data loses {examples}.",
            answer and f"The bot stops giving its answer at once: {quoted(answer)}",
            rules and f"{rules} will no longer be used.",
            "Its decisions stay in the history.",
        ]
    if plan.kind == "split":
        rest = shown.examples - sum(map(len, plan.parts.values()))
        return [
            f"{new} keeps {count(rest, 'example')}, and the title, rules and history.",
            *(
                f"{short(name)} gets {count(len(keys), 'example')}."
                for name, keys in plan.parts.items()
            ),
            answer and "Each part starts with the same answer, until you give it its own.",
        ]
    lines = [
        f"{new} takes over {examples}, with the decisions, spot checks and history.",
        rules and f"{rules} will vote for {new}.",
    ]
    if plan.kind == "rename":
        return [*lines, (answer or title) and "Its answer and title stay as they are."]
    if answer and plan.new not in shown.answers:
        lines.append(f"{new} has no answer, so it takes over this one: {quoted(answer)}")
    return [*lines, title and f"Members no longer see the title {quoted(title)} of {old}."]


def _choice_of_answer(shown: Preview) -> list[Block]:
    plan = shown.plan
    if not (choices := answer_choices(plan, shown.answers)):
        return []
    labels = {
        "theirs": f"That of {plan.new}",
        "own": f"That of {plan.old}",
        "both": "Both, one after the other",
    }
    options = [kit.option(labels[name], name) for name in choices]
    return [
        kit.note(f"{short(plan.new or '')} answers {quoted(choices['theirs'], 1_500)}"),
        kit.note(f"{short(plan.old)} answers {quoted(choices['own'], 1_500)}"),
        kit.field(
            "Which answer will it give?", "answer", {"type": "radio_buttons", "options": options}
        ),
    ]


def _traffic(shown: Preview) -> list[Block]:
    if not shown.messages:
        return [kit.section("No messages are logged, so the effect on them is unknown.")]
    plan, latest = shown.plan, f"Of the latest {count(shown.messages, 'message')}"
    renamed = (plan.old, plan.new) if plan.kind != "merge" else None
    shifts = [shift for shift in shown.shifts if (shift.before, shift.after) != renamed]
    differing = sum(shift.messages for shift in shifts)
    same = sum(shift.messages for shift in shown.shifts) - differing
    text = f"{latest}, {differing:,} ({differing / shown.messages:.0%}) would get another intent."
    blocks = [kit.section(text + f" {same:,} would only get the new name." * bool(same))]
    for shift in shifts[:_SHIFTS_SHOWN]:
        way = f"from {short(shift.before)} to {short(shift.after)}"
        blocks.append(
            kit.note(f"{shift.messages:,} would go {way}, such as {quoted(shift.sample)}")
        )
    return [
        *blocks,
        kit.note("This is an estimate. The retrained model is checked before it goes live."),
    ]


def _files(shown: Preview) -> list[Block]:
    if not (files := shown.files.lines):
        return []
    moves = " The examples' own lines move too." * (shown.plan.kind == "split")
    blocks = [kit.DIVIDER, kit.section(f"The next deployment changes these lines.{moves}")]
    for name, lines in list(files.items())[:_FILES_SHOWN]:
        listed = "\n".join(kit.clip(line, 120) for line in lines[:_LINES_SHOWN])
        listed += f"\n… {len(lines) - _LINES_SHOWN:,} more" * (len(lines) > _LINES_SHOWN)
        blocks += [kit.note(name), kit.markup(f"```{kit.escape(listed).replace('`', 'ˋ')}```")]
    more = len(files) - _FILES_SHOWN
    return blocks + [kit.note(f"And {count(more, 'more file')}.")] * (more > 0)
