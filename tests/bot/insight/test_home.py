"""The Home tab and the weekly summary."""

import time
from datetime import UTC, date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.answering import markup, reply_views
from bot.answering import views as answers
from bot.config import Config
from bot.insight import views as home
from bot.insight.trend import Trend
from bot.review.overview import Overview
from bot.sandbox import validate_blocks, validate_view
from bot.slack import outbox as slack_outbox
from storage.db import models, outbox
from storage.db.messages import Week
from storage.db.models import IntentScore, TrainedModel
from tests.bot.slack.test_block_limits import PING, marked_up, texts
from tests.bot.training.test_retraining import OLD_FORMS, approve, honest
from tests.bot.training.test_retraining import texts as in_forms


def open_home(user):
    user.open_home()
    return user.wait_home()


def test_a_maintainer_sees_the_queue_the_weeks_the_models_and_the_weakest_intents(make_bot, slack):
    bot = make_bot(in_forms(OLD_FORMS))
    approve(bot, [*honest(), ("where do I park to print", "payroll")])
    bot.run("retrain")
    slack.member.say(slack.member.dm, "no toner", ts=f"{time.time() - 14 * 86400:.6f}")
    bot.ask("my payslip is late", "the vpn is slow")

    screen = open_home(bot.maintainer)
    [weakest, *_] = models.weakest_intents(bot.db, 5)
    for expected in (
        "3 messages wait",
        "100% of 1\n",
        "no queries",
        "100% of 2",
        "% accurate · serving",
        f"payroll · {weakest.correct} of {weakest.held_out} right",
        "Next retraining: Sunday",
    ):
        assert expected in screen.text
    screen.press(screen.find_all("Review")[0])
    bot.maintainer.wait_modal("my payslip is late")


def test_everybody_else_sees_what_the_config_logs_and_nothing_of_the_queue(make_bot, slack):
    bot = make_bot(slack={"answer_channels": ["CHELP"]}, privacy={"keep_days": 30})
    bot.ask("refund my secret order")
    screen = open_home(slack.member)
    assert all(part in screen.text for part in ("<#CHELP>", "30 days", "holds 1 message from"))
    assert "secret order" not in screen.text
    assert [element.label for element in screen.elements] == ["Forget my messages"]
    screen.press("Forget my messages")
    erased = slack.member.wait_home("Erased 1 message")
    screen.press("Forget my messages")
    slack.member.wait_change(erased)
    assert slack.member.home.text == erased.text
    slack.member.home.press("Forget my messages")
    slack.member.wait_home("nothing to erase")


def test_the_chart_follows_the_summary(bot, slack):
    bot.ask("refund me")
    bot.run("summary")
    slack_outbox.deliver(bot.workspace, bot.client)
    summary, chart = bot.maintainer.messages()
    assert "unsure of 100% of 1 query" in summary.text
    assert chart.as_json()["files"][0]["mimetype"] == "image/png"


@pytest.mark.parametrize("fault", ["scope", "crash"])
def test_the_summary_arrives_once_without_its_chart(bot, slack, fault):
    if fault == "scope":
        slack.scopes.discard("files:write")
    else:
        slack.faults.crash("files.getUploadURLExternal", times=9)
    bot.ask("refund me")
    bot.run("summary")
    for _ in range(4):
        bot.db.write("UPDATE outbox SET not_before = 0")
        slack_outbox.deliver(bot.workspace, bot.client)
    slack.refusals.clear()
    assert (len(bot.maintainer.messages()), outbox.count(bot.db)) == (1, 0)
    bot.maintainer.wait_message("1 message waits").press("Review")
    bot.maintainer.wait_modal("Review 1 message")


@settings(max_examples=25)
@given(texts, texts, st.sampled_from([1, 16, 2000]), st.integers(0, 200))
def test_every_screen_fits_and_pings_nobody(text, name, size, page):
    intents = [f"{name[:300]}{number}" for number in range(size - 1)] + [name]
    saved = text if markup.fits(text) else text[:100]
    ids = {"maintainers": ["U012AB3CD"] * size, "channels": [f"C{n}" for n in range(size)]}
    trend = Trend(
        [Week(date(2026, 1, 5), 10**9, 10**8)] * 8,
        0.7,
        [TrainedModel(1, name, "", 0, "serving", 0.9, text)] * 7,
        [IntentScore(name, 1, 2)] * 5,
        datetime.now(UTC),
    )
    views = [
        answers.listing(intents, dict.fromkeys(intents, saved), intents, page, text),
        answers.form(name, saved, text, page, saved),
        answers.adoption(markup.as_typed(text)),
        home.view(
            home.for_maintainers(Overview(dict.fromkeys(intents, 5), 0, 0), trend, size),
            home.for_everybody(Config(slack=ids), ["C1"] * 300, size, text),
        ),
    ]
    notices = [reply_views.answer(name, saved), reply_views.no_answer(saved)]
    notices.append(reply_views.did_you_mean(10**9, intents[-3:], {it: it for it in intents}))
    messages = [notice.as_arguments() for notice in notices]
    for view in views:
        validate_view(view)
    for message in messages:
        validate_blocks(message["blocks"])
        assert "<" not in message["text"]
    assert not any(PING in source for source in marked_up([views, messages]))


@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        ("<!here> <@U1> <!subteam^S1>", "&lt;!here&gt; &lt;@U1&gt; &lt;!subteam^S1&gt;"),
        ("See https://a.example/?x&y.", "See <https://a.example/?x&amp;y>."),
        ("*Q&A* in <#C12|help>", "*Q&amp;A* in <#C12|help>"),
        ("<https://a.example|<!channel>>", "&lt;<https://a.example>|&lt;!channel&gt;&gt;"),
        ("(see https://a.example/Cards_(lost)).", "(see <https://a.example/Cards_(lost)>)."),
        ("Open https://a.example/k_, then", "Open <https://a.example/k_>, then"),
        ("_Open https://a.example/k_", "_Open <https://a.example/k>_"),
        ("*Now* https://a.example/k*", "*Now* <https://a.example/k*>"),
        ("Use [the form](https://a.example/f_(1)).", "Use <https://a.example/f_(1)|the form>."),
        ("[x](javascript:y)", "[x](javascript:y)"),
        ("<javascript:x|y>", "&lt;javascript:x|y&gt;"),
    ],
)
def test_an_answer_keeps_its_links_and_loses_its_pings(typed, sent):
    assert markup.as_mrkdwn(typed) == sent
