"""The encoder follows the language of the traffic."""

from bot.workspace import Workspace
from labeling.encoder import DEFAULT_ENCODER, MULTILINGUAL_ENCODER
from tests.bot.curating import log
from tests.running import Bot

ASKED = ["请把钱退给我", "我想要退款", "可以退钱吗"]


def test_every_process_switches_when_the_traffic_is_not_english(make_bot):
    bot = make_bot(connect=False)
    other = Bot(Workspace(bot.workspace.folder), bot.slack)
    other.workspace.nlu.parse(["hello"])
    assert other.workspace.encoder.name == DEFAULT_ENCODER
    log(bot, ASKED)
    bot.run("parse")
    bot.run("generate")
    other.run("parse")
    assert other.workspace.encoder.name == MULTILINGUAL_ENCODER
    assert {each.intent for each in other.workspace.nlu.parse(ASKED)} == {"refund"}


def test_an_encoder_that_the_config_names_stays(make_bot):
    bot = make_bot(connect=False, encoder="default")
    log(bot, ASKED)
    bot.run("parse")
    bot.run("generate")
    assert bot.workspace.encoder.name == DEFAULT_ENCODER
