from bot.sandbox import Post, escape
from bot.sandbox.simulation import choose, is_review
from storage.db import review_batches
from storage.db.values import key_of
from storage.formats.slack_markup import plain_text
from storage.rasa.datasets import read_examples
from tests.bot.review.test_review import save


def send_curekart(make_bot, shared):
    """A bot on HINT3's Curekart with its real traffic, and the right answer for each text."""
    folder = shared / "data/intents/hint3-curekart"
    bot = make_bot(folder / "train.jsonl", threshold=0.7, slack={"messages_per_minute": 10**6})
    traffic = read_examples(folder / "test.jsonl").examples
    asker = bot.slack.member
    bot.slack.say_all(Post(asker, asker.dm, escape(row.text)) for row in traffic)
    bot.work()
    right = {key_of(plain_text(escape(row.text))): row.intent for row in traffic}
    return bot, {key: None if name == "out_of_scope" else name for key, name in right.items()}


def test_a_hundred_messages_with_one_mistake_in_ten_take_at_most_25_presses(make_bot, shared):
    bot, right = send_curekart(make_bot, shared)
    screen, read, corrected = bot.open("/autolf review 100"), 0, 0
    while is_review(screen):
        shown = review_batches.find(
            bot.db, int(screen.data["private_metadata"]), bot.maintainer.id
        ).items
        read += len(shown)
        mistakes = [i for i in shown if i.intent != right[i.key] and not i.is_spot_check]
        for item in mistakes[: read // 10 - corrected]:
            screen = choose(bot.maintainer, screen, item.text_id, right[item.key])
            corrected += 1
        screen = save(bot, screen)
    assert (read, corrected) == (100, 10)
    assert bot.maintainer.presses <= 25
