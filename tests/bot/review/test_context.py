import time

from storage.db import erasing
from storage.db.messages import slack_origin
from tests.bot.curating import everything_stored
from tests.rasa import copy_office
from tests.tracker_store import bot as said_by_bot
from tests.tracker_store import empty_store, save, slot, user

SECOND = "yes, the second one"


def context(bot):
    review = bot.open("/autolf review 10")
    text_id = bot.db.value("SELECT id FROM texts WHERE text = ?", [SECOND])
    [button] = [b for b in review.find_all("Context") if b.data["value"] == str(text_id)]
    review.press(button)
    view = bot.maintainer.wait_modal("when it was last asked")
    view.close()
    assert review.is_current
    return view.text


def mention(bot, channel, thread_ts=None):
    bot_id = bot.client.auth_test()["user_id"]
    bot.slack.member.say(channel, f"<@{bot_id}> {SECOND}", thread_ts)
    bot.work()


def test_a_threads_turns_are_masked_and_not_stored_and_some_are_left_out(bot):
    slack = bot.slack
    channel, gone = slack.add_channel("desk", shared=True), slack.add_user("gone")
    root = slack.member.say(channel, "which xylophone? write to kim@corp.io")
    slack.maintainer.say(channel, "red or blue?", root.ts)
    slack.outsider.say(channel, "a guest's words", root.ts)
    gone.say(channel, "forgotten words", root.ts)
    erasing.purge_user(bot.db, gone.id)
    mention(bot, channel, root.ts)
    slack.maintainer.say(channel, "said afterwards", root.ts)

    shown = context(bot)
    assert shown.index("which xylophone?") < shown.index("red or blue?") < shown.index(SECOND)
    assert shown.count("Not shown") == 2
    assert not any(part in shown for part in ("kim@", "guest's", "forgotten", "afterwards"))
    assert "xylophone" not in everything_stored(bot)

    # Now the channel could be a private one, which the maintainer may not be in.
    slack.scopes.add("groups:history")
    assert "xylophone" not in context(bot)


def test_a_dm_shows_the_bots_turns_and_no_erased_one(bot):
    member = bot.slack.member
    erased, _ = bot.ask("my xylophone", "block my card")
    erasing.delete_message(bot.db, slack_origin(member.dm.id, erased.ts))
    bot.client.chat_postMessage(channel=member.dm.id, text="Debit or credit?")
    bot.ask(SECOND)
    shown = context(bot)
    assert shown.index("block my card") < shown.index("Debit or credit?")
    assert "xylophone" not in shown


def test_a_message_that_opens_its_thread_has_no_button(bot):
    mention(bot, bot.slack.general)
    review = bot.open("/autolf review 5")
    assert SECOND in review.text
    assert not review.find_all("Context")


def test_a_tracker_stores_session_is_shown_without_form_answers_or_else_the_log(make_bot, tmp_path):
    store = empty_store(f"sqlite:///{tmp_path}/rasa.db")
    bot = make_bot(copy_office(tmp_path / "office"), rasa={"tracker_store": str(store.url)})
    sender, slack = "U012AB3CD_D012AB3CD", {"input_channel": "slack"}
    buttons = {"data": {"buttons": [{"title": "Oak"}, {"title": "Elm"}]}}
    save(store, sender, said_by_bot("Goodbye"), {"event": "session_started"})
    save(store, sender, user("I need a room", **slack), slot("requested_slot", "why"))
    save(store, sender, user("my divorce", **slack), slot("why", "my divorce"))
    save(store, sender, slot("requested_slot", None), said_by_bot("Which room?") | buttons)
    save(store, "other", user("another's words"))
    save(store, sender, user(SECOND, timestamp=time.time() + 1, **slack))
    bot.run("ingest")

    shown = context(bot)
    assert shown.index("I need a room") < shown.index("Which room?\n[Oak] [Elm]")
    assert not any(part in shown for part in ("Goodbye", "divorce", "another's", "autolf's log"))

    (tmp_path / "rasa.db").unlink()
    shown = context(bot)
    assert shown.index("I need a room") < shown.index("Which room?") < shown.index("autolf's log")
