"""Search, context and a second opinion, as a browser shows them."""

import pytest

from bot.slack import outbox
from tests.bot.curating import intents_by_text
from tests.bot.test_week_in_a_browser import finish, look, me  # noqa: F401

pytestmark = pytest.mark.browser


def test_a_maintainer_searches_labels_and_asks_for_help(make_bot, slack, me, look):  # noqa: F811
    adviser = slack.add_user("adviser")
    bot = make_bot(slack={"maintainers": [slack.maintainer.id, adviser.id]})
    bot.ask("my parcel is late", "parcel lost, mail kim@corp.io", "the package never arrived")
    me.page.goto(slack.url)
    me.say("/autolf search parcel")
    finish(bot, "search")
    look("the package never arrived")
    me.press("Select this page")
    me.see("3 selected")
    me.pick(me.modal.get_by_label("Label the selected as…"), "New intent: delivery", "delivery")
    look("Labelled 3 messages as “Delivery”.")
    assert intents_by_text(bot)["the package never arrived"] == "delivery"
    me.pick(me.modal.get_by_label("Any channel"), "general")
    finish(bot, "search")
    look("None was found.")

    bot.client.chat_postMessage(channel=slack.member.dm.id, text="By post, or to a locker?")
    bot.ask("yes, the second one")
    me.say("/autolf review 5")
    me.press("Context")
    look("By post, or to a locker?")
    me.press("Back")
    me.press("More")
    me.page.get_by_text("Ask another maintainer…").click()
    me.modal.get_by_label("Note").fill("Is this ours?")
    look("The message is skipped for now")
    me.press("Send")
    look("was asked, and has not answered yet")
    outbox.deliver(bot.workspace, bot.client)
    adviser.wait_message("asks for your opinion").press("Answer")
    form = adviser.wait_modal("Is this ours?")
    form.fill("Comment", "It is about the locker.")
    form.submit()
    outbox.deliver(bot.workspace, bot.client)
    me.go_to("autolf")
    me.press("Read it", me.page.locator("body"))
    look("It is about the locker.")
