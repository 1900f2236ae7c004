"""On Enterprise Grid, members of the organisation's other workspaces are no outsiders."""

import pytest

from bot.features import routes
from bot.slack.catch_up import CatchUp
from bot.slack.client import identify
from storage.db import answers
from tests.bot.intake.test_logging import logged


@pytest.fixture
def sibling(slack):
    return slack.add_sibling("sibling")


@pytest.mark.parametrize("place", ["dm", "channel", "Slack Connect"])
def test_a_member_of_a_sibling_workspace_is_logged_and_answered(sibling, bot, slack, place):
    answers.put(bot.db, "freeze_card", "It is frozen.", bot.maintainer.id)
    where = sibling.dm if place == "dm" else slack.add_channel("c", shared=place != "channel")
    sibling.say(where, f"{slack.mention} freeze my card")
    bot.work()
    assert logged(bot) == ["freeze my card"]
    sibling.wait_message("It is frozen.", where)


def test_outsiders_stay_out_even_by_an_edit_once_the_channel_is_no_longer_shared(
    sibling, bot, slack
):
    partners = slack.add_channel("partners", shared=True)
    sent = slack.outsider.say(partners, f"{slack.mention} refund me")
    partners.shared = False
    preview = {"type": "message", "subtype": "message_changed", "channel": partners.id}
    assert slack.send_event(preview | {"message": sent.as_json(), "ts": "9.0"}).acked
    assert logged(bot) == []


def test_history_tells_a_known_sibling_from_an_outsider(sibling, make_bot, slack):
    partners = slack.add_channel("partners", shared=True)
    bot = make_bot(slack={"channels": [partners.id]})
    catch_up = CatchUp(bot.workspace, bot.client, identify(bot.client), routes())
    sibling.say(sibling.dm, "hello")
    with slack.outage():
        sibling.say(partners, "freeze my card")
        slack.outsider.say(partners, "refund me")
    catch_up.tick()
    assert logged(bot) == ["hello", "freeze my card"]
