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
from bot.insight.report import Accuracy, Confusion, IntentOnTraffic, Report, WeekOfTraffic
from bot.review.overview import Overview
from bot.sandbox import validate_blocks, validate_view
from bot.slack import outbox as slack_outbox
from labeling.evaluation.accuracy import Estimate
from storage.db import outbox
from storage.db.traffic import Deployment
from tests.bot.slack.test_block_limits import PING, marked_up, texts
from tests.bot.spot_checking import TRUTH, checked_bot


def open_home(user):
    user.open_home()
    return user.wait_home()


def test_a_maintainer_sees_the_queue_the_weeks_and_that_there_is_no_figure_yet(bot, slack):
    slack.member.say(slack.member.dm, "refund me", ts=f"{time.time() - 14 * 86400:.6f}")
    bot.ask("refund my payment", "hello friend")

    screen = open_home(bot.maintainer)
    for expected in (
        "3 messages wait",
        "too early to say",
        "more spot checks would give a useful figure",
        "too few spot checks",
        "no messages",
        "▲ new model",
        "Refund\n2 messages · no spot check yet",
        "The next retraining is on",
    ):
        assert expected in screen.text
    screen.press(screen.find_all("Review")[0])
    bot.maintainer.wait_modal("refund my payment")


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


def test_the_chart_follows_the_summary_which_quotes_nobody(make_bot, slack):
    bot = checked_bot(make_bot)
    bot.run("summary")
    slack_outbox.deliver(bot.workspace, bot.client)
    summary, chart = bot.maintainer.messages()
    assert "The bot understands about" in summary.text
    assert not any(text in summary.text for text in TRUTH)
    assert chart.as_json()["files"][0]["mimetype"] == "image/png"


@pytest.mark.parametrize("fault", ["scope", "crash"])
def test_the_summary_arrives_once_without_its_chart(make_bot, slack, fault):
    bot = checked_bot(make_bot)
    if fault == "scope":
        slack.scopes.discard("files:write")
    else:
        slack.faults.crash("files.getUploadURLExternal", times=9)
    bot.run("summary")
    for _ in range(4):
        bot.db.write("UPDATE outbox SET not_before = 0")
        slack_outbox.deliver(bot.workspace, bot.client)
    slack.refusals.clear()
    assert (len(bot.maintainer.messages()), outbox.count(bot.db)) == (1, 0)
    bot.maintainer.wait_message("messages wait").press("Review")
    bot.maintainer.wait_modal("wait for review")


@settings(max_examples=25)
@given(texts, texts, st.sampled_from([1, 16, 2000]), st.integers(0, 200))
def test_every_screen_fits_and_pings_nobody(text, name, size, page):
    intents = [f"{name[:300]}{number}" for number in range(size - 1)] + [name]
    saved = text if markup.fits(text) else text[:100]
    ids = {"maintainers": ["U012AB3CD"] * size, "channels": [f"C{n}" for n in range(size)]}
    accuracy = Accuracy(10**6, Estimate(0.5, 0.1, 0.9), 10**3)
    report = Report(
        name,
        accuracy,
        Overview(dict.fromkeys(intents, 5), 0, 0),
        datetime.now(UTC),
        accuracy.estimate,
        [WeekOfTraffic(date(2026, 1, 5), 10**9, accuracy, [Deployment(name, 0, False)] * size)]
        * 12,
        [IntentOnTraffic(intent, 10**9, 2, 1) for intent in intents],
        [Confusion(intent, name, 2, [text, text]) for intent in intents],
        has_offer=True,
        without_answer=size,
    )
    views = [
        answers.listing(
            intents,
            dict.fromkeys(intents, name),
            dict.fromkeys(intents, saved),
            intents,
            page,
            text,
        ),
        answers.form(name, name, saved, text, page, saved),
        answers.adoption(markup.as_typed(text)),
        home.report_view(report),
        home.view(
            home.for_maintainers(report),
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
