"""The help desk's whole circle in a browser, for its test and for the pictures in the manual."""

import re
from collections.abc import Callable

from playwright.sync_api import Locator, expect

from bot.sandbox.demo import SAMPLE, TEAM_CHANNEL
from tests.visitor import Visitor

QUESTION = "Where can I park my bike?"
REPLY = "The bike store is behind the building. Your badge opens it."


def walk(me: Visitor, next_member: str, look: Callable[[str, Locator], None]) -> None:
    """`look` gets each step's name and the part of the page that shows it."""
    chat = me.page.get_by_role("log")
    latest = chat.locator("article").last

    def become(user: str, place: str) -> None:
        me.close()
        me.page.get_by_label("You are").select_option(label=user)
        me.go_to(place)

    me.say("/autolf faq")
    me.press("Load a sheet")
    me.modal.get_by_label("A CSV or Excel file").set_input_files(SAMPLE / "faq.csv")
    me.see("faq.csv")
    me.press("Preview")
    me.see("3 new entries, 4 new questions")
    look("sheet", me.modal)
    me.press("Publish")
    me.see("Published")

    become("member", "autolf")
    me.say("Where can I have lunch?")
    me.see("Automatic answer · Is there a canteen?", latest)
    look("answer", chat)
    me.press("Helped", latest)
    me.see("Glad that it helped", latest)

    me.say(QUESTION)
    expect(latest).to_contain_text(re.compile("Ask the team|None of these"))
    if "None of these" in latest.inner_text():
        me.press("None of these", latest)
    me.see(f"your question and your name to everybody in #{TEAM_CHANNEL}", latest)
    look("offer", chat)
    me.press("Ask the team", latest)
    me.see("Passed on", latest)

    become("maintainer", TEAM_CHANNEL)
    me.see(QUESTION, latest)
    look("card", chat)
    me.press("Reply", latest)
    me.modal.get_by_label("Your reply").fill(REPLY)
    me.press("Send")
    me.press("Make it an answer")
    me.modal.get_by_label("Or a new entry, titled").fill("Bike parking")
    expect(me.modal.get_by_label("Its answer")).to_have_value(REPLY)
    look("entry", me.modal)
    me.press("Publish")
    me.see("Published")

    become("member", "autolf")
    me.see("@maintainer replied to your question", latest)
    me.see(REPLY, latest)
    look("reply", chat)

    become(next_member, "autolf")
    expect(chat).not_to_contain_text(REPLY)
    me.say(QUESTION.lower())
    me.see("Automatic answer · Bike parking", latest)
    me.see(REPLY, latest)
    look("next", chat)

    become("maintainer", TEAM_CHANNEL)
    me.say("/autolf faq")
    me.see("Askers handed 1 (")
    look("figures", me.modal)
