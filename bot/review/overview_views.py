"""The review's first screen, and its last."""

import math
from collections.abc import Sequence

from bot.jobs.wording import yet_to_read
from bot.review.batches import WITHOUT_INTENT
from bot.review.overview import SECONDS_A_MESSAGE, SITTING, Overview, Task
from bot.slack import kit
from bot.slack.kit import Block, count
from bot.slack.widgets import intent_links
from storage.db.topics import Size

_INTENTS_SHOWN = 8
_UNPARSED_WORTH_A_WORD = 50


def headline(overview: Overview) -> str:
    if not overview.total:
        is_reading = overview.unparsed >= _UNPARSED_WORTH_A_WORD
        return "Nothing is ready for review yet." if is_reading else "Nothing waits for review."
    waiting = f"{count(overview.total, 'message waits', 'messages wait')} for review."
    if overview.total <= SITTING:
        return f"{waiting} That takes {duration(overview.total)}."
    return f"{waiting} Reading the {SITTING} that teach the bot most takes {duration(SITTING)}."


def duration(messages: int) -> str:
    return _minutes(messages * SECONDS_A_MESSAGE)


def first_screen(overview: Overview, above: Sequence[Block] = ()) -> Block:
    blocks = list(above)
    if not overview.total:
        blocks.append(kit.section(headline(overview)))
    if reading := still_reading(overview):
        blocks += [*reading, kit.actions(kit.button("Look again", "review"))]
    if len(overview.tasks) > 1:
        blocks.append(kit.note("Most worth doing first:"))
    blocks += task_blocks(overview)
    if overview.by_intent and overview.has_intents:
        blocks += [kit.DIVIDER, kit.note("Or review one intent at a time:")]
        blocks += [
            _intent_row(overview, intent) for intent in list(overview.by_intent)[:_INTENTS_SHOWN]
        ]
    if (more := len(overview.by_intent) - _INTENTS_SHOWN) > 0:
        blocks.append(kit.note(f"For the other {more:,}, type /autolf review and the intent."))
    blocks += intent_links(overview.by_intent)
    if overview.skipped:
        text = f"{count(overview.skipped, 'skipped message comes', 'skipped messages come')} back"
        review = kit.button("Review now", "review_skipped")
        blocks += [kit.DIVIDER, kit.section(f"{text} within six days.", review)]
    elsewhere = kit.actions(kit.button("History", "history"), kit.button("Rules", "rules"))
    return kit.modal("Review", [*blocks, kit.DIVIDER, elsewhere])


def still_reading(overview: Overview) -> list[Block]:
    if overview.unparsed < _UNPARSED_WORTH_A_WORD:
        return []
    left = yet_to_read(overview.unparsed)
    return [kit.note(f"{left} It takes the newest and the most asked first.")]


def task_blocks(overview: Overview) -> list[Block]:
    """Each task with its button. They work in a message and on the Home tab too."""
    blocks = []
    for rank, task in enumerate(overview.tasks):
        text, detail, label, action = task_wording(overview, task)
        button = kit.button(label, action, None, None if rank else "primary")
        blocks += [*([kit.DIVIDER] if rank else []), kit.section(text)]
        blocks += [*([kit.note(detail)] if detail else []), kit.actions(button)]
    return blocks


def task_wording(overview: Overview, task: Task) -> tuple[str, str, str, str]:
    """Its sentence, its small print, its button's label and its action."""
    return _WORDING[task.kind](overview, task)


def _review(overview: Overview, task: Task) -> tuple[str, str, str, str]:
    detail = ""
    if overview.sample:
        detail = (
            f"You first read a random sample of {overview.sample}. If its suggestions are right, "
            f"{count(overview.unread, 'more message is', 'more messages are')} approved unread."
        )
    label = f"Review {count(min(SITTING, task.count), 'message')}"
    return headline(overview), detail, label, "review_start"


def _topics(overview: Overview, task: Task) -> tuple[str, str, str, str]:
    text = f"autolf found {count(task.count, 'possible new intent')}."
    text += f" Naming one takes {_minutes(task.seconds)}."
    detail = (
        who_asked(overview.largest_topic, "the first of them") if overview.largest_topic else ""
    )
    return text, detail, "Name new intents", "topics"


def _suspects(overview: Overview, task: Task) -> tuple[str, str, str, str]:
    text = f"{count(task.count, 'example')} may have the wrong intent."
    return f"{text} Checking takes {_minutes(task.seconds)}.", "", "Check examples", "suspects"


def _drafts(overview: Overview, task: Task) -> tuple[str, str, str, str]:
    text = f"autolf wrote {count(task.count, 'draft')} of bug reports and requests."
    return f"{text} Reading takes {_minutes(task.seconds)}.", "", "Read drafts", "bugs"


def _questions(overview: Overview, task: Task) -> tuple[str, str, str, str]:
    text = f"{count(task.count, 'question waits', 'questions wait')} for a person."
    return text, "", "Open questions", "questions"


def _replies(overview: Overview, task: Task) -> tuple[str, str, str, str]:
    text = f"{count(task.count, 'reply', 'replies')} from people could go into the FAQ."
    return f"{text} Reading takes {_minutes(task.seconds)}.", "", "Read replies", "proposals"


def _rewrites(overview: Overview, task: Task) -> tuple[str, str, str, str]:
    return f"{count(task.count, 'answer')} may need rewriting.", "", "Look at answers", "rewrites"


_WORDING = {
    "questions": _questions,
    "replies": _replies,
    "rewrites": _rewrites,
    "drafts": _drafts,
    "review": _review,
    "topics": _topics,
    "suspects": _suspects,
}


def _minutes(seconds: float) -> str:
    return f"about {count(math.ceil(seconds / 60), 'minute')}"


def _intent_row(overview: Overview, intent: str | None) -> Block:
    review = kit.button("Review", "review_start", kit.token(intent or WITHOUT_INTENT))
    title = overview.titles.of(intent) if intent else "Seem to fit no intent"
    return kit.section(f"{title}\n{count(overview.by_intent[intent], 'message')}", review)


def who_asked(size: Size, what: str = "this") -> str:
    times = count(size.askings, "time")
    if not size.people:
        return f"Something like {what} was asked {times}."
    people = ("At least " if size.anonymous else "") + count(size.people, "person", "people")
    in_all = f", {times} in all" if size.askings != size.people else ""
    return f"{people} asked something like {what}{in_all}."
