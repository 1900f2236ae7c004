from bot.slack import outbox
from storage.db import decisions, erasing
from tests.bot.curating import everything_stored, intents_by_text, pick, press, submit

TEXT = "what about my xylophone"


def test_a_message_is_passed_on_answered_decided_and_erased_with_its_notes(make_bot, slack):
    adviser, asker = slack.add_user("adviser"), slack.maintainer
    bot = make_bot(slack={"maintainers": [asker.id, adviser.id]})
    bot.ask(TEXT)
    bot.open("/autolf review 5").choose("review_menu", "Ask another maintainer…")
    form = asker.wait_modal("Second opinion")
    form.fill("Note", "Is a glockenspiel <!here> ours?")
    for nobody in (slack.member, asker):
        form.choose("Maintainer", nobody.id)
        form.submit()
        assert list(form.errors.values()) == ["Choose another of autolf's maintainers."]
    form.choose("Maintainer", adviser.id)
    form.submit()
    review = asker.wait_modal(f"<@{adviser.id}> was asked")
    assert "1 skipped" in submit(bot, review).text
    asker.modal.close()

    outbox.deliver(bot.workspace, bot.client)
    request = adviser.wait_message("asks for your opinion")
    request.press("Answer")
    form = adviser.wait_modal(TEXT)
    assert "Is a glockenspiel <!here> ours?" in form.text
    form.submit()
    assert list(form.errors.values()) == ["Choose an intent, or write a comment."]
    pick(form, "Intent", "refund")
    form.fill("Comment", "a marimba <!channel> is")
    form.submit()
    adviser.wait_modal("has been sent").close()
    assert not decisions.of_kind(bot.db, "query")

    said = f"<@{adviser.id}> says: refund · “a marimba &lt;!channel&gt; is”"
    assert said in bot.open("/autolf review 5").text
    asker.modal.close()
    outbox.deliver(bot.workspace, bot.client)
    reply = asker.wait_message("has answered you")
    reply.press("Read it")
    review = press(bot, asker.wait_modal(said), "Review it now")
    assert review.find_all("✓ refund")
    submit(bot, review)
    assert intents_by_text(bot)[TEXT] == "refund"
    assert [decision.maintainer for decision in decisions.approvals(bot.db)] == [asker.id]

    erasing.purge_user(bot.db, slack.member.id)
    left = everything_stored(bot) + repr([request.data, reply.data])
    assert not any(word in left for word in ("glockenspiel", "marimba", TEXT))
    request.press("Answer")
    adviser.wait_modal("has been erased")


def test_a_lone_maintainer_is_told_that_there_is_nobody_to_ask(bot):
    bot.ask(TEXT)
    bot.open("/autolf review 5").choose("review_menu", "Ask another maintainer…")
    assert TEXT in bot.maintainer.wait_modal("You are the only maintainer").text
