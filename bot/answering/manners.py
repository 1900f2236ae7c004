"""The bot's word to a greeting, to thanks, to "help", to a goodbye and to a bare mention."""

import re
import time

from bot.answering.reply_views import KEEPING_OUT
from bot.intake.small_talk import Courtesy
from bot.slack import kit
from bot.slack.client import Identity
from bot.slack.events import Event
from bot.slack.notices import Notice
from bot.slack.outbox import REPLY_WITHIN_SECONDS
from bot.slack.routes import Routes
from bot.workspace import Workspace
from labeling.text import words
from storage.db import Database, answers, examples, handovers, outbox
from storage.db.facts import Fact
from storage.db.messages import slack_origin
from storage.formats.slack_markup import plain_text

_WORDS: dict[Courtesy, str] = {
    "greeting": "Hello! Ask me a question in your own words.",
    "thanks": "You're welcome!",
    "help": "I'm a bot that answers common questions. Ask me one in your own words.",
    "closing": "Ask me whenever you have another question.",
}
_TOPICS_SHOWN = 12
_CALL_FOR_A_PERSON = re.compile(
    r"(?:(?:hi|hello|please|(?:can|could|may) i|let me"
    r"|i (?:need|want|would like|d like)(?: to)?) )*"
    r"(?:(?:talk|speak|chat) (?:to|with) (?:some(?:one|body)|the team|(?:a member of )?staff)"
    r"(?: (?:at|in|from|on) (?:the |your )?\w+)?"
    r"|(?:(?:talk|speak|chat) (?:to|with) )?(?:an? )?(?:(?:real|live) )?(?:human|person|agent))"
    r"(?: please)?"
)

_GREETED = Fact[dict[str, float]]("greeted", {})
"""The latest bare mentions, with their times. They are not logged, and may be delivered twice."""


def register(routes: Routes) -> None:
    routes.on_message.append(_greet_bare_mention)


def calls_for_a_person(text: str) -> bool:
    """Only of a text that is nothing else."""
    return bool(_CALL_FOR_A_PERSON.fullmatch(" ".join(words(re.sub("['’]", " ", text)))))


def word_to(db: Database, courtesy: Courtesy) -> Notice:
    titles = answers.titles(db)
    answered = answers.by_intent(db).keys() - {examples.out_of_scope_intent(db)}
    topics = sorted(kit.clip(titles[intent], 100) for intent in answered)
    if not topics or courtesy == "closing":
        return Notice(_WORDS[courtesy])
    shown, rest = topics[:_TOPICS_SHOWN], len(topics) - _TOPICS_SHOWN
    shown += [f"and {kit.count(rest, 'more topic')}"] if rest > 0 else []
    if courtesy == "thanks":
        offer = kit.note(f"I can also help with: {' · '.join(shown)}")
    else:
        offer = kit.section("\n• ".join(["I can help with:", *shown]))
    return Notice(_WORDS[courtesy], [kit.section(_WORDS[courtesy]), offer])


def _greet_bare_mention(workspace: Workspace, identity: Identity, message: Event) -> None:
    db, text, sent_at = workspace.db, message.get("text", ""), float(message["ts"])
    since = time.time() - REPLY_WITHIN_SECONDS
    is_bare = (
        f"<@{identity.user_id}" in text
        and not plain_text(text, bot_user_id=identity.user_id)
        and not (message.get("attachments") or message.get("edited"))
    )
    if not is_bare or sent_at < since or workspace.nlu.has_own_replies or not answers.by_intent(db):
        return
    channel = message["channel"]
    thread = message.get("thread_ts") or (None if channel.startswith("D") else message["ts"])
    place = {"channel": channel} | ({"thread_ts": thread} if thread else {})
    origin = slack_origin(channel, message["ts"])
    with db.transaction():
        greeted = {known: at for known, at in _GREETED.get(db).items() if at >= since}
        if origin in greeted:
            return
        _GREETED.put(db, greeted | {origin: sent_at})
        if handovers.has_person_joined(db, channel, message.get("thread_ts")):
            said = KEEPING_OUT.as_arguments()
            outbox.put(db, "chat_postEphemeral", **place, user=message["user"], **said)
        else:
            outbox.put(db, "chat_postMessage", **place, **word_to(db, "greeting").as_arguments())
