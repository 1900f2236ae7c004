import pytest

from storage.db import answers

ANSWERS = {"refund": "Refunds take five days.", "freeze_card": "Freeze it in the app."}


@pytest.fixture
def make_desk(make_bot, slack):
    """A bot with two answers, whose help channel is #general."""

    def make(helpdesk=None, **own):
        own |= {"answer_channels": [slack.general.id]}
        bot = make_bot(threshold=0.7, slack=own, helpdesk=helpdesk or {})
        for intent, text in ANSWERS.items():
            answers.put(bot.db, intent, text, bot.maintainer.id)
        return bot

    return make


@pytest.fixture
def desk(make_desk):
    return make_desk()
