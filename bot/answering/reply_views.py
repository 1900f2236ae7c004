"""What the bot says to somebody who asked. It never quotes a logged text."""

from collections.abc import Mapping, Sequence

from bot.answering import follow_up
from bot.answering.markup import as_mrkdwn, as_plain
from bot.slack import kit
from bot.slack.notices import Notice
from bot.slack.widgets import quoted

KEEPING_OUT = Notice(
    "A person has joined this thread, so I keep out of it. Ask me in a new message."
)


def answer(title: str, typed: str) -> Notice:
    """It names the topic, so that a misunderstanding shows at a glance."""
    about = kit.note(f"Automatic answer · {kit.clip(title, 100)}")
    return Notice(as_plain(typed) or "An answer", [kit.markup(as_mrkdwn(typed)), about])


def did_you_mean(message_id: int, intents: Sequence[str], titles: Mapping[str, str]) -> Notice:
    choices = [kit.button(titles[name], "meant", [message_id, kit.token(name)]) for name in intents]
    neither = kit.button("None of these", "meant", [message_id, None])
    return Notice("Did you mean…", [kit.section("Did you mean…"), kit.actions(*choices, neither)])


def no_better_answer(message_id: int, intent: str, title: str) -> Notice:
    """It may stand in a channel, so it does not tell what the asker pressed elsewhere."""
    text = f"{quoted(title, 100)} is the only answer that I have for this."
    again = kit.button("Show that answer", "meant", [message_id, kit.token(intent)])
    return Notice(text, [kit.section(text), follow_up.buttons(again, name="again")])


def no_answer(typed: str | None) -> Notice:
    """`typed` is the answer of the project's own out-of-scope intent."""
    text = "I don't know yet."
    return Notice(text, [kit.markup(as_mrkdwn(typed))] if typed else ())
