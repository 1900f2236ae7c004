import pytest
from playwright.sync_api import expect

from tests.bot.sandbox.slack.bolt import actions, button, connected, modal, option, plain, section
from tests.bot.sandbox.slack.showcase import showcase
from tests.browser import PHONE

pytestmark = pytest.mark.browser


@pytest.fixture
def heard(slack):
    heard = []
    with connected(slack, showcase(slack, heard)):
        yield heard
    assert slack.refusals == []


def send(page, text):
    page.get_by_label("Message #general").fill(text)
    page.keyboard.press("Enter")


def pick(page, label, name, typing=""):
    page.get_by_role("combobox", name=label).click()
    page.keyboard.type(typing)
    page.get_by_role("option", name=name, exact=True).last.click()


def test_a_form_is_filled_in_and_submitted_on_a_phone(slack, heard, page):
    page.set_viewport_size(PHONE)
    page.goto(slack.url)
    send(page, "/autolf review")
    page.get_by_label("Oak").uncheck()
    page.get_by_label("Name").fill("LOUD")
    page.get_by_role("button", name="Why").click()
    expect(page.get_by_role("dialog", name="Why").locator("em")).to_have_text("room")
    page.get_by_label("Previous").click()
    expect(page.get_by_label("Name")).to_have_value("LOUD")
    pick(page, "Intent", "Intent_149", typing="149")
    pick(page, "Floor", "First")
    pick(page, "Days", "Friday")
    pick(page, "Owner", "member")
    page.get_by_label("Large").check()
    page.get_by_label("Since").fill("2026-03-01")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Use lower case.")).to_be_visible()
    assert page.locator(".sheet .scroll").evaluate("box => box.scrollWidth <= innerWidth")
    page.get_by_label("Name").clear()
    page.get_by_label("Name").press_sequentially("quiet one", delay=30)
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    values = heard[0]["view"]["state"]["values"]
    assert {key: list(held[key].values())[1] for key, held in values.items()} == {
        "right": [option("elm")],
        "name": "quiet one",
        "intent": option("intent_149"),
        "floor": option("first"),
        "days": [option("friday")],
        "size": option("large"),
        "since": "2026-03-01",
        "owner": slack.member.id,
    }


def test_a_user_chats_in_threads_and_sees_only_their_own_ephemerals(slack, heard, client, page):
    client.chat_postEphemeral(channel="CGENERAL", user=slack.maintainer.id, text="psst")
    page.goto(slack.url)
    expect(page.get_by_text("psst")).to_be_visible()
    page.get_by_label("You are").select_option("member")
    expect(page.get_by_text("psst")).to_have_count(0)
    send(page, "@autolf any room?")
    page.get_by_text("1 reply").click()
    page.get_by_role("button", name="Book a room").click()
    assert slack.wait_for(lambda: heard)[0]["user"]["id"] == slack.member.id
    question = slack.member.messages(slack.general)[0]
    page.get_by_label("More actions").first.click()
    page.get_by_role("option", name="Edit message").click()
    page.get_by_role("alertdialog").get_by_role("textbox").fill("any desk?")
    page.get_by_role("button", name="Save").click()
    slack.wait_for(lambda: question.text == "any desk?")
    page.goto(client.chat_getPermalink(channel="CGENERAL", message_ts=question.ts)["permalink"])
    page.get_by_label("Thread", exact=True).get_by_label("More actions").first.click()
    page.get_by_role("option", name="Label this message").click()
    expect(page.get_by_role("dialog", name="Review")).to_be_visible()


def test_home_is_drawn_and_a_confirmation_guards_its_button(slack, heard, page):
    page.goto(slack.url)
    page.get_by_role("button", name="autolf").click()
    page.get_by_role("tab", name="Home").click()
    expect(page.get_by_role("heading", name="This week 🎉")).to_be_visible()
    expect(page.get_by_alt_text("A chart")).to_have_js_property("naturalWidth", 1)
    expect(page.locator("#home s")).to_have_text(["gone"])
    expect(page.locator("#home em")).to_have_text(["Ask"])
    for answer in ("Cancel", "Forget"):
        page.get_by_role("button", name="Forget me").click()
        page.get_by_role("button", name=answer, exact=True).click()
    page.get_by_label("More options").click()
    page.get_by_role("option", name="Undo").click()
    slack.wait_for(lambda: len(heard) >= 2)
    assert [body["actions"][0]["action_id"] for body in heard] == ["forget", "more"]


def test_a_double_click_never_presses_the_next_screen(slack, app, client, page):
    def batch(number):
        return modal(actions(button("Approve", "approve", value=str(number)), block_id="batch"))

    approved = []

    @app.action("approve")
    def approve(ack, body, action):
        client.views_update(view_id=body["view"]["id"], view=batch(int(action["value"]) + 1))
        approved.append(action["value"])
        ack()

    app.command("/autolf")(lambda ack: ack())
    client.views_open(
        trigger_id=slack.maintainer.command("/autolf").payload["trigger_id"], view=batch(1)
    )
    page.goto(slack.url)
    page.get_by_role("button", name="Approve").evaluate("node => { node.click(); node.click(); }")
    slack.wait_for(lambda: len(approved) == 2)
    assert approved == ["1", "1"]


def test_text_stays_text_and_nothing_is_loaded_from_elsewhere(slack, heard, client, page):
    markup = '<img src=x onerror="throw 1"> *a* <@UMEMBER>'
    blocks = [
        {"type": "section", "text": plain(markup)},
        section("<javascript:alert(1)|click> <b>x</b>"),
        {"type": "image", "image_url": f"{slack.url}/elsewhere.png", "alt_text": "outside"},
    ]
    client.chat_postMessage(channel="CGENERAL", text="x", blocks=blocks)
    page.goto(slack.url)
    send(page, "<script>throw 1</script> " + "w" * 3000)
    expect(page.get_by_text(markup, exact=True)).to_be_visible()
    expect(page.locator("#messages").get_by_text("<script>throw 1</script>")).to_be_visible()
    expect(page.locator(".content :is(img, script, a, b, .mention)")).to_have_count(0)
    assert page.locator("#messages").evaluate("list => list.scrollWidth <= list.clientWidth")


def test_a_long_channel_opens_at_its_end_and_loads_earlier_messages(slack, page):
    with slack.outage():
        for number in range(100):
            slack.member.say(slack.general, f"query {number}.")
    page.goto(slack.url)
    expect(page.get_by_text("query 99.")).to_be_in_viewport()
    page.get_by_text("Show earlier messages").click()
    expect(page.get_by_role("article")).to_have_count(100)
    expect(page.get_by_text("query 40.")).to_be_in_viewport()
