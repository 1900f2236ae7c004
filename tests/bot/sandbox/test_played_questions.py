from bot.sandbox.simulation import answer_questions
from storage.db import differences, models
from storage.db.values import key_of
from tests.bot.training.test_verdicts import TRUTH, bot, questions  # noqa: F401


def test_the_played_maintainer_settles_a_dispute_by_the_labels(bot, questions):  # noqa: F811
    offered = models.latest(bot.db, "offered").id
    answers = {key_of(text): intent for text, intent in TRUTH.items()}
    answer_questions(bot.maintainer, differences.questions(bot.db, offered), answers)
    for asked in differences.questions(bot.db, offered):
        is_on_offer = TRUTH[asked.text] in (asked.before, asked.after)
        assert asked.answer == (TRUTH[asked.text] if is_on_offer else differences.NEITHER)
    bot.work()
    assert bot.workspace.nlu.serving() == offered
