"""Every route, tried by those who may not use it."""

import json
from types import SimpleNamespace

import pytest

from bot import features
from bot.config import Config
from bot.slack.client import Identity
from bot.slack.dispatch import REFUSAL
from bot.slack.interaction import Interaction
from tests.bot.curating import everything_stored

SECRET = "refund the zanzibar order"
ROUTES = features.routes().table
PUBLIC = {
    ("command", "help"),
    ("event_callback", "app_home_opened"),
    ("view_closed", ""),
    ("block_actions", "meant"),
    ("block_actions", "forget_me"),
    # These check for the asker or the team themselves; see the help desk's tests.
    ("block_actions", "helped"),
    ("block_actions", "hand_over"),
    ("command", "questions"),
    ("block_actions", "questions"),
    ("block_actions", "handover_take"),
    ("block_actions", "handover_close"),
    ("block_actions", "handover_reply"),
    ("view_submission", "handover_send"),
}


def attempt(slack, user, channel, kind, name, value=1):
    """Returns all that the user gets back."""
    before = len(user.ephemerals(channel))
    element = {"action_id": name, "block_id": "item:1", "value": json.dumps(value)}
    message = {"type": "message", "user": "UMEMBER", "text": "hello", "ts": "1.5"}
    view = {"id": "V1", "type": "modal", "callback_id": name, "state": {"values": {}}}
    fields = {
        "block_actions": {"actions": [element], "container": {"channel_id": channel.id}},
        "block_suggestion": element | {"value": ""},
        "view_submission": {"view": view | {"private_metadata": json.dumps(value)}},
        "message_action": {"callback_id": name, "message": message},
    }
    if kind == "command":
        delivery = user.command(f"/autolf {name} 5", channel)
    else:
        delivery = user.interact(kind, channel, **fields[kind])
    assert delivery.acked
    if kind in ("block_suggestion", "view_submission"):
        return delivery.reply
    told = slack.wait_for(lambda: user.ephemerals(channel)[before:])
    return [(message.text, message.blocks) for message in told]


@pytest.fixture(params=["member", "guest", "guest listed as a maintainer"])
def intruder(request, make_bot, slack):
    listed = [slack.outsider.id] * ("listed" in request.param)
    bot = make_bot(slack={"maintainers": [slack.maintainer.id, *listed]})
    victim = slack.add_user("victim")
    victim.say(victim.dm, SECRET)
    bot.work()
    assert SECRET in bot.open("/autolf review 5").text
    user = slack.member if request.param == "member" else slack.outsider
    return bot, user, slack.add_channel("partners", shared=True)


def test_no_route_but_these_is_public():
    assert {key for key, route in ROUTES.items() if route.is_public} == PUBLIC


def test_nothing_changes_and_no_logged_text_shows(intruder, slack):
    bot, user, channel = intruder
    stored, calls = everything_stored(bot), len(slack.calls)
    for kind, name in sorted(ROUTES.keys() - PUBLIC):
        answer = attempt(slack, user, channel, kind, name)
        if kind == "block_suggestion":
            assert answer == {"options": []}, name
        else:
            assert REFUSAL in str(answer).replace("\\'", "'"), name
            assert "zanzibar" not in str(answer), name
    assert slack.calls[calls:] == []

    shown = [
        attempt(slack, user, channel, "command", "help"),
        attempt(slack, user, channel, "block_actions", "meant", [1, None]),
    ]
    user.open_home()
    home = user.wait_home()
    assert everything_stored(bot) == stored
    assert "zanzibar" not in str([shown, home.data])

    user.interact("block_actions", channel, actions=[{"action_id": "forget_me"}])
    user.wait_home("nothing to erase")
    assert bot.db.column("SELECT text FROM queries") == [SECRET]


def test_the_same_attempts_work_for_a_maintainer(bot, slack):
    options = attempt(slack, bot.maintainer, slack.general, "block_suggestion", "intent")
    assert "refund" in str(options)
    assert "Retraining" in str(
        attempt(slack, bot.maintainer, slack.general, "block_actions", "retrain")
    )


def press(team, **more):
    return {"user": {"id": "U1", "team_id": team}, "team": {"id": "TOURS"}, **more}


ON_GRID = {"enterprise": {"id": "EOURS"}}
IN_CHANNEL, IN_DM, IN_MODAL = {"channel": {"id": "C1"}}, {"channel": {"id": "D1"}}, {"view": {}}


@pytest.mark.parametrize(
    ("organisation", "body", "is_maintainer"),
    [
        (None, {"user_id": "U1", "team_id": "TOURS"}, True),
        (None, {"user_id": "U1", "team_id": "TTHEIRS"}, False),
        (None, press("TOURS", enterprise=None, **IN_CHANNEL), True),
        (None, press("TTHEIRS", enterprise=None, **IN_CHANNEL), False),
        (None, press("TTHEIRS", enterprise=None, **IN_MODAL), False),
        (None, press("ETHEIRS", enterprise={"id": "ETHEIRS"}, **IN_MODAL), False),
        ("EOURS", {"user_id": "U1", "team_id": "TOURS", "enterprise_id": "EOURS"}, True),
        ("EOURS", press("EOURS", **ON_GRID, **IN_CHANNEL), True),
        ("EOURS", press("TSIBLING", **ON_GRID, **IN_MODAL), True),
        ("EOURS", press("TSIBLING", **ON_GRID, **IN_DM), True),
        ("EOURS", press("TTHEIRS", **ON_GRID, **IN_CHANNEL), False),
        ("EOURS", press("TTHEIRS", enterprise={"id": "ETHEIRS"}, **IN_MODAL), False),
    ],
)
def test_a_listed_id_counts_only_from_inside_the_organisation(organisation, body, is_maintainer):
    workspace = SimpleNamespace(config=Config(slack={"maintainers": ["U1"]}))
    identity = Identity("TOURS", "UBOT", "", organisation)
    assert Interaction(workspace, identity, body).is_maintainer == is_maintainer
