import pytest

from bot.privacy import members
from bot.review import earlier_examples
from bot.sandbox.simulation import after, save
from bot.training.data import read_training
from bot.training.masking import as_example
from storage.db import decisions
from tests.bot.curating import approve, everything_stored, intents_by_text, press
from tests.browser import PHONE
from tests.running import EXAMPLES, example_rows

ASKED = "refund Anna Kowalski for the parcel, my password is Tr0ub4dor"


def approved(bot):
    return set(intents_by_text(bot)) - {row["text"] for row in example_rows()}


def mask_word(bot, screen, word):
    screen.search("Mask a word…", word)
    screen.choose("Mask a word…", word)
    return after(bot.maintainer, screen)


def test_what_was_replaced_is_shown_and_one_press_puts_it_back_or_masks_more(bot):
    bot.ask(ASKED)
    screen = bot.open("/autolf review 5")
    assert "“Anna Kowalski” → “Robin Doe”" in screen.text
    assert "Tr0ub4dor" not in screen.text
    offered = [option["text"]["text"] for option in screen.search("Mask a word…", "")]
    assert "parcel" in offered and "Robin" not in offered

    screen = mask_word(bot, press(bot, screen, "Put back “Anna Kowalski”"), "parcel")
    assert "refund Anna Kowalski for the robin," in screen.text
    screen = press(bot, screen, "Put back “parcel”")
    screen.close()
    screen = bot.open("/autolf review 5")
    screen.choose("review_menu", "Edit the text")
    form = after(bot.maintainer, screen)
    form.fill("value", f"please {form.value('value')}")
    save(bot.maintainer, save(bot.maintainer, form))
    assert approved(bot) == {"please " + ASKED.replace("Tr0ub4dor", "Examp1e-0nly")}


def test_what_was_put_back_can_be_masked_again(bot):
    bot.ask(ASKED)
    screen = press(bot, bot.open("/autolf review 5"), "Put back “Tr…”")
    save(bot.maintainer, mask_word(bot, screen, "Tr0ub4dor"))
    assert approved(bot) == {"refund Robin Doe for the parcel, my password is Examp1e-0nly"}


def test_the_projects_own_words_stay_but_an_approved_name_is_none_of_them(make_bot):
    text = "refund the Hemnes Brimnes to Zofia Wrobel"
    bot = make_bot(EXAMPLES | {"stock": ["is the Hemnes in stock", "do you sell the Brimnes"]})
    approve(bot, {f"{word} Zofia Wrobel": "refund" for word in ("repay", "refund", "credit")})
    bot.run("retrain")
    bot.run("label")
    assert as_example(bot.workspace, text).text == "refund the Hemnes Brimnes to Robin Doe"


def test_members_names_are_masked_where_the_scope_is_granted_and_are_not_stored(make_bot, slack):
    bot, text = make_bot(connect=False), "sunny field cannot print"
    for name in ("Ola Nordmann", "Sunny Field"):
        slack.add_user(name)
    slack.faults.page_size = 2
    members.refresh(bot.db, bot.client)
    assert as_example(bot.workspace, text).text == "robin doe cannot print"
    assert as_example(bot.workspace, "the field is empty").spans == ()
    assert "sunny" not in everything_stored(bot).lower()

    slack.scopes.discard("users:read")
    members.refresh(bot.db, bot.client)
    assert slack.refusals.pop().error == "missing_scope"
    assert as_example(bot.workspace, text).text == text


def test_earlier_examples_are_offered_once_and_change_only_on_a_press(bot):
    private, meant = "refund Anna Kowalski please", "refund my Harry Potter book"
    approve(bot, dict.fromkeys([meant, private, "refund it"], "refund"))
    bot.run("retrain")
    earlier_examples._ON_OFFER.remove(bot.db)
    for _ in range(2):
        bot.run("label")
    offer = [m for m in bot.maintainer.messages() if "approved earlier" in m.text][-1]
    assert "2 examples" in offer.text and "Anna" not in offer.text
    assert approved(bot) == {private, meant, "refund it"}

    bot.maintainer.look_at(offer).press("Look at them")
    screen = press(bot, bot.maintainer.wait_modal(), "Leave as it is")
    assert "Would become: refund Robin Doe please" in screen.text
    assert "No earlier example waits" in press(bot, screen, "Mask this example").text
    assert approved(bot) == {"refund Robin Doe please", meant, "refund it"}
    assert decisions.count_approved(bot.db) == 3

    told = len(bot.maintainer.messages())
    bot.run("label")
    assert len(bot.maintainer.messages()) == told
    bot.run("retrain")
    assert private not in [e.text for e in read_training(bot.workspace).data.examples]


@pytest.mark.browser
def test_masking_is_changed_in_a_browser(bot, page, tmp_path):
    from tests.visitor import Visitor

    bot.ask(ASKED)
    page.set_viewport_size(PHONE)
    page.goto(bot.slack.url)
    me = Visitor(page)
    me.say("/autolf review 5")
    me.see("Mask a word")
    page.screenshot(path=tmp_path / "masked.png")
    page.get_by_role("button", name="Put back “Anna Kowalski”").click()
    me.see("Put back, and saved as it is")
    me.pick(
        me.modal.get_by_text("Mask a word").or_(me.modal.get_by_placeholder("Mask a word")),
        "parcel",
    )
    me.see("“parcel” → “robin”")
