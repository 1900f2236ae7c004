import pytest

from bot.answering import particulars
from bot.answering.deciding import decide
from bot.answering.policy import Guess
from labeling.examples import Prediction
from storage.db import answers

FRIDAY, FLOOR = "Can I work from home on Friday?", "Where is the printer on floor 2?"


@pytest.mark.parametrize(
    ("text", "questions", "answer", "differs"),
    [
        ("home office on mondays?", [FRIDAY], "Yes.", True),
        ("home office on fridays?", [FRIDAY], "Yes.", False),
        ("home office?", [FRIDAY], "Yes.", False),
        ("home office on Monday?", [FRIDAY], "On Friday and Monday.", False),
        ("home office on Monday?", [FRIDAY, "remote on Tuesday?"], "Ask.", False),
        ("home office on Monday?", [FRIDAY, "can I work remotely", "wfh?"], "Ask.", False),
        ("3rd floor printer", [FLOOR], "By the kitchen.", True),
        ("2nd floor printer for 10 pages", [FLOOR], "By the kitchen.", False),
        ("printer for 10 pages", [FLOOR], "By the kitchen.", False),
        ("where is order 7654321", ["where is order 1234567"], "See your account.", False),
        ("are you open in May", ["may I come in August"], "No.", True),
        ("may I come", ["are you open in August"], "No.", False),
    ],
)
def test_an_entry_about_one_day_or_number_is_not_about_another(text, questions, answer, differs):
    assert particulars.differ(text, questions, answer) == differs


def test_a_sure_model_asks_back_about_another_day(make_bot):
    bot = make_bot({"remote": [FRIDAY], "printer": [FLOOR]}, connect=False, threshold=0.7)
    answers.put(bot.db, "remote", "Yes, you can.", bot.maintainer.id)
    sure = Prediction("remote", 0.99, "test")
    texts = ["Can I work from home on Monday?", "Could I work from home Friday?"]
    replies = decide(bot.workspace, [(text, sure) for text in texts])
    assert [reply.guess for reply in replies] == [Guess(choices=("remote",)), Guess("remote")]
