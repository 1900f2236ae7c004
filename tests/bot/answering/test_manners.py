"""Small talk, help channels, near repeats and `/autolf why`."""

import pytest

from bot.answering.deciding import decide
from bot.answering.manners import calls_for_a_person
from bot.answering.repeats import keys_repeated_by
from bot.intake.small_talk import courtesy_in, seeks_help
from storage.db import Database, answers, messages, suggestions
from storage.db.values import key_of
from tests.bot.answering.test_answering import ANSWERS, CLEAR, VAGUE, answering, said
from tests.bot.review.test_one_text import filled
from tests.running import EXAMPLES

WITHOUT_GREETINGS = {intent: EXAMPLES[intent] for intent in ANSWERS}


@pytest.mark.parametrize(
    ("text", "courtesy"),
    [
        ("Hiii there!", "greeting"),
        ("good morning", "greeting"),
        ("ok great, thank you so much", "thanks"),
        ("Thank you so much for your help!", "thanks"),
        ("What can you do?", "help"),
        ("hi, where is the printer", None),
        ("help with my VPN", None),
        ("no thanks", None),
        ("What can you help me with?", "help"),
        ("hi, I have a question", "help"),
        ("I have a question about my bill", None),
        ("thanks, that’s all", "closing"),
        ("never mind", "closing"),
        ("that's not it", None),
        ("👍🏽", "closing"),
        ("👋", "greeting"),
        ("👎", None),
        ("printer 🙏", None),
    ],
)
def test_a_courtesy_is_a_text_that_is_nothing_else(text, courtesy):
    assert courtesy_in(text) == courtesy


@pytest.mark.parametrize(
    ("text", "seeks"),
    [
        ("wifi password?", True),
        ("hi all, where do I send receipts", True),
        ("my badge doesn't open the door", True),
        ("FYI: you need a new badge from Monday", False),
        ("@channel please do not print today", False),
        ("The guest wifi changes on Friday.", False),
        ("the printer was broken, but it is fixed", False),
        ("got my new laptop today", False),
    ],
)
def test_news_and_chatter_seek_no_help(text, seeks):
    assert seeks_help(text) == seeks


def test_small_talk_gets_a_fitting_word_and_stays_out_of_the_review(make_bot, slack):
    bot = answering(make_bot(WITHOUT_GREETINGS))
    bot.ask("hello", "thanks!", "help")
    words = ["Hello!", "You're welcome!", "I'm a bot"]
    for reply, word in zip(said(slack), words, strict=True):
        shown = slack.member.look_at(reply).text
        assert word in shown and "Freeze card" in shown and "Refund" in shown
    assert (messages.count(bot.db), suggestions.count_waiting(bot.db)) == (3, 0)


def test_the_projects_own_intent_for_a_greeting_is_reviewed_and_answered(make_bot, slack):
    bot = answering(make_bot())
    bot.ask("hiya")
    assert suggestions.count_waiting(bot.db) == 1
    answers.put(bot.db, "greet", "Welcome to the bank.", bot.maintainer.id)
    bot.ask("hi")
    assert [reply.text[:6] for reply in said(slack)] == ["Hello!", "Welcom"]


def test_a_bare_mention_is_greeted_once_and_not_logged(make_bot, slack):
    bot = answering(make_bot())
    sent = slack.member.say(slack.general, slack.mention)
    slack.redeliver(sent.deliveries[0], retry=1)
    bot.work()
    assert [(m.text[:6], m.thread_ts) for m in said(slack, slack.general)] == [("Hello!", sent.ts)]
    assert messages.count(bot.db) == 0


def test_a_help_channel_hears_no_reply_to_news_or_small_talk(make_bot, slack):
    channel = slack.add_channel("help", id="CHELP")
    bot = answering(make_bot(slack={"answer_channels": [channel.id]}, threshold=0.7))
    answers.put(bot.db, "greet", "Welcome.", bot.maintainer.id)
    news = "FYI I got a refund for my order"
    assert decide(bot.workspace, [(news, *bot.workspace.nlu.parse([news]))])[0].guess.intent
    *_, asked = (slack.member.say(channel, text) for text in (news, "hi", "thanks", CLEAR))
    bot.work()
    assert [reply.thread_ts for reply in said(slack, channel)] == [asked.ts]


def test_a_question_that_nearly_repeats_one_of_the_faq_is_answered(make_bot):
    faq = {
        "cod": ["Is cash on delivery (COD) available?"],
        "mac": ["How do I print (Mac)?"],
        "windows": ["How do I print (Windows)?"],
        "cpp": ["Is there a C++ course?"],
    }
    workspace = make_bot(faq, connect=False).workspace
    expected = {
        "is cash on delivery available": "cod",
        "Hi, how do I print mac please": "mac",
        "is cash on delivery not available": None,
        "how do I print": None,
        "is there a C course": None,
    }
    parsed = zip(expected, workspace.nlu.parse(list(expected)), strict=True)
    assert [reply.guess.intent for reply in decide(workspace, parsed)] == [*expected.values()]


def test_a_near_repeat_is_recognised_in_any_script(tmp_path):
    db, expected = (
        Database(tmp_path / "autolf.db"),
        {
            "где парковка": "Где парковка?",
            "停车场在哪里": "停车场在哪里？",
            "où est la cafétéria": "Où est la cafétéria ?",
            "ou est la cafeteria": "Où est la cafétéria ?",
            "दिन क्या है": "दिन क्या है?",
            "दान क्या है": None,
            "где столовая": None,
            "?": None,
        },
    )
    for text in set(filter(None, expected.values())):
        db.insert("examples", key=key_of(text), text=text, intent="any", entities="[]")
    for asked, example in expected.items():
        assert keys_repeated_by(db, asked) == ({key_of(example)} if example else set()), asked


def test_a_model_learns_from_the_answers_text(make_bot):
    bot = make_bot(connect=False)
    nlu, asked = bot.workspace.nlu, ["where is the padlock under settings"]
    answers.put(bot.db, "refund", "Tap the padlock under Settings.", bot.maintainer.id)
    [before] = nlu.parse(asked)
    [after] = nlu.parse_with(nlu.train(nlu.read_project().examples), asked)
    assert dict(after.likeliest)["refund"] > 2 * dict(before.likeliest)["refund"]


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (CLEAR, ["Refunds take", "[ Helped ]", "takes it for “Refund”", "answer at once"]),
        (VAGUE, ["Did you mean", "[ Refund ]", "So it asks back"]),
        ("thanks", ["You're welcome!", "small talk"]),
    ],
)
def test_why_shows_the_reply_and_its_reasons(make_bot, text, shown):
    bot = answering(make_bot(threshold=0.7))
    bot.open(f"/autolf why {text}")
    screen = filled(bot, "why", "What a member gets")
    assert [part for part in shown if part not in screen.text] == []
    assert not screen.find_all("Helped") + screen.find_all("None of these")


@pytest.mark.parametrize(
    ("text", "calls"),
    [
        ("I want to speak to someone at reception", True),
        ("Can I talk to a member of staff?", True),
        ("can I speak to someone about my bill", False),
    ],
)
def test_a_call_for_a_person_may_say_where_they_work(text, calls):
    assert calls_for_a_person(text) == calls
