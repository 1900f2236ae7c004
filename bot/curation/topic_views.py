"""Possible new intents: the list, and the form that names one."""

from collections import Counter
from collections.abc import Sequence

from bot.curation.naming import Member, Topic
from bot.review.overview_views import who_asked
from bot.review.views import undo_button
from bot.slack import kit
from bot.slack.kit import Block, count
from bot.slack.widgets import Page, intent_links, new_intent_fields, pager, quoted, remark, short
from storage.db.decisions import DUPLICATE, RecordedDecision

PAGE_SIZE = 5
TEXTS_IN_LIST = 3

_TICKS_A_BLOCK = 10
_LONGEST_OPTION = 75
_ABOUT_TOPICS = (
    "People ask about these topics, and no intent fits. Name one to teach it to the bot."
)


def topics_view(
    topics: Sequence[Topic],
    page: Page,
    is_searching: bool,
    above: Sequence[Block] = (),
    dismissed: int = 0,
) -> Block:
    blocks = [*above, *[kit.note(_ABOUT_TOPICS)] * bool(topics)]
    if not topics:
        blocks += [
            kit.section("autolf has found no new topics."),
            kit.note(
                "A topic appears here once six different messages ask for the same thing and "
                "fit no intent."
            ),
        ]
    for topic in topics:
        anchor = topic.members[0].text_id
        name = kit.button("Name it", "topic", anchor, "primary")
        blocks += _topic_blocks(topic, name, kit.button("Dismiss", "topic_dismiss", anchor))
    blocks += pager(page, "topics")
    if dismissed:
        text = f"{count(dismissed, 'topic was', 'topics were')} dismissed."
        blocks.append(kit.section(text, kit.button("Look", "topics_dismissed")))
    if is_searching:
        blocks.append(kit.note("autolf is looking through newer messages; look again in a minute."))
    return kit.modal("New intents", [*blocks, kit.actions(kit.button("Back to review", "review"))])


def dismissed_view(topics: Sequence[Topic], page: Page) -> Block:
    blocks = [] if topics else [kit.section("No topic is dismissed.")]
    for topic in topics:
        back = kit.button("Bring it back", "topic_restore", topic.members[0].text_id)
        blocks += _topic_blocks(topic, back)
    blocks += [*pager(page, "topics_dismissed"), kit.actions(kit.button("Back", "topics"))]
    return kit.modal("Dismissed topics", blocks)


def just_dismissed(anchor: int) -> list[Block]:
    text = "Dismissed. Its messages can still come up for review."
    return remark(text, kit.button("Undo", "topic_restore", anchor))


def topic_form(topic: Topic) -> Block:
    shown = [member.text_id for member in topic.members]
    [name] = new_intent_fields(shown[0])
    existing = kit.search("intent", "Search the intents")
    others = topic.size.texts - len(shown)
    unseen = f"{count(others, 'more message is', 'more messages are')} not shown, so not approved."
    blocks = [
        kit.section(who_asked(topic.size)),
        name | {"label": kit.plain("Name a new intent"), "optional": True},
        kit.field("Or choose an existing one", f"existing#{shown[0]}", existing, optional=True),
        kit.section("Untick what does not belong. The ticked messages become examples."),
        *_ticks(topic.members),
        *([kit.note(unseen)] if others else []),
        kit.actions(kit.button("Back", "topics")),
    ]
    return kit.modal("New intent", blocks, submit=("Approve ticked", "topic_save"), value=shown)


def approved(recorded: Sequence[RecordedDecision], intent: str, overtaken: int) -> list[Block]:
    known = Counter(decision.action for decision in recorded)[DUPLICATE]
    text = f"{count(len(recorded) - known, 'example')} added to {short(intent)}."
    text += f" {count(known, 'was', 'were')} in the training data already." if known else ""
    text += f" {overtaken:,} had been decided on or erased meanwhile." if overtaken else ""
    marked = (
        f"{quoted(d.text[e.start : e.end])} as {e.entity}" for d in recorded for e in d.entities
    )
    if annotations := ", ".join(dict.fromkeys(marked)):
        text += f"\nautolf marked {annotations}."
    return [*remark(text, undo_button(recorded[0].batch)), *intent_links([intent])]


def _topic_blocks(topic: Topic, *buttons: Block) -> list[Block]:
    return [
        kit.header(_heading(topic.phrases)),
        kit.section(who_asked(topic.size)),
        kit.note("\n".join(quoted(m.text) + " (masked)" * bool(m.masked) for m in topic.members)),
        kit.actions(*buttons),
        kit.DIVIDER,
    ]


def _heading(phrases: str) -> str:
    """Discovery says "unnamed" of texts that share no telling word."""
    return "Similar messages" if phrases in ("", "unnamed") else f"About: {phrases}"


def _ticks(members: Sequence[Member]) -> list[Block]:
    """An option holds 75 characters, so a longer text stands whole above a box of its own."""
    brief = [m for m in members if kit.clip(m.text, _LONGEST_OPTION) == m.text]
    runs = [brief[start : start + _TICKS_A_BLOCK] for start in range(0, len(brief), _TICKS_A_BLOCK)]
    blocks = [_boxes([_option(member, member.text) for member in run], run[0]) for run in runs]
    for member in members:
        if member not in brief:
            blocks += [kit.section(member.text), _boxes([_option(member, "↑ This too")], member)]
    return blocks


def _option(member: Member, label: str) -> Block:
    masked = f"Masked, with stand-ins: {', '.join(member.masked)}" if member.masked else ""
    return kit.option(label, member.text_id, masked)


def _boxes(options: list[Block], first: Member) -> Block:
    boxes = {"type": "checkboxes", "action_id": "topic_tick", "options": options}
    return kit.actions(boxes | {"initial_options": options}, block_id=f"ticks{first.text_id}")
