"""Cases that have bitten similar tools, where they cross several parts."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from bot.nlu.rasa.settings import TOKEN_VARIABLE
from bot.sandbox import Post
from bot.sandbox.simulation import after
from bot.training.data import read_training, write_training
from storage.db import answers, messages
from tests.bot.nlu.rasa.edits import changed_lines
from tests.bot.nlu.rasa.stand_in import StandIn, listening
from tests.rasa import TOKEN, commit, copy_office
from tests.support import autolf

FAQ = """
nlu:
- intent: faq/ask_hours
  examples: |
    - when are you open
    - what are the opening hours
- intent: faq/ask_parking
  examples: |
    - where can I park
    - is there a car park
responses:
  utter_faq/ask_hours: [{text: Nine to five}]
  utter_faq/ask_parking: [{text: Behind the building}]
"""


def test_a_mention_whose_two_events_come_at_once_gets_one_row_and_one_reply(bot, slack):
    answers.put(bot.db, "freeze_card", "It is frozen.", bot.maintainer.id)
    sent = slack.member.say(slack.general, f"{slack.mention} freeze my card")
    bot.work()
    [reply] = sent.replies

    preview = {"type": "message", "subtype": "message_changed", "channel": slack.general.id}
    unfurled = reply.as_json() | {"attachments": [{"from_url": "https://example.org"}]}
    assert slack.send_event(preview | {"message": unfurled, "ts": "9.0"}).acked
    bot.work()
    assert (messages.count(bot.db), sent.replies) == (1, [reply])


def test_queries_and_two_approvals_of_one_item_arrive_while_labelling_writes(bot, slack):
    bot.ask("give me a refund now")
    screen = bot.open("/autolf review 5")
    save = partial(bot.maintainer.interact, "view_submission", slack.general, view=screen.data)
    with ThreadPoolExecutor() as pool:
        work = [pool.submit(bot.run, "label")]
        work += [pool.submit(save) for _ in range(2)]
        sent = slack.say_all(Post(slack.member, slack.member.dm, f"query {n}") for n in range(20))
        _, *deliveries = [each.result() for each in work]
    assert (sent.acked, messages.count(bot.db)) == (20, 21)
    assert bot.db.column("SELECT text FROM decisions") == ["give me a refund now"]
    assert all("Saved: 1 approved" in str(delivery.reply) for delivery in deliveries)


@pytest.fixture
def project(tmp_path):
    project = copy_office(tmp_path / "office")
    (project / "data/faq.yml").write_text(FAQ)
    commit(project)
    return project


@pytest.fixture
def rasa_bot(make_bot, project, monkeypatch):
    """Its Rasa answers `faq`, whatever is asked."""
    rasa = StandIn()
    rasa.answer = lambda *_: (200, {"model_id": "m", "intent": {"name": "faq", "confidence": 0.5}})
    monkeypatch.setenv(TOKEN_VARIABLE, TOKEN)
    with listening(rasa.handler()) as url:
        yield make_bot(project, rasa={"server": url})


def approve_and_write(bot, screen):
    screen.submit()
    after(bot.maintainer, screen)
    training = read_training(bot.workspace)
    write_training(bot.workspace, training, training.data.examples, "")


def test_only_full_retrieval_names_are_offered_and_written(rasa_bot, project):
    rasa_bot.ask("what hours are you open")
    screen = rasa_bot.open("/autolf review 5")
    assert "faq" not in [element.label for element in screen.elements]
    options = screen.search(screen.find_all("Other…")[-1], "faq")
    assert sorted(each["text"]["text"] for each in options) == ["faq/ask_hours", "faq/ask_parking"]
    approve_and_write(rasa_bot, screen)
    assert changed_lines(project, "data/faq.yml") == ["+what hours are you open"]


def test_two_lines_are_shown_as_the_one_that_is_written(rasa_bot, project):
    rasa_bot.ask("book a room with two things\n- a projector")
    screen = rasa_bot.open("/autolf review 5")
    assert "book a room with two things - a projector" in screen.text
    approve_and_write(rasa_bot, screen)
    assert changed_lines(project) == ["+book a room with two things - a projector"]


def test_the_plain_form_of_an_annotated_example_is_not_added(rasa_bot, project):
    rasa_bot.ask("book the Oak room for today")
    screen = rasa_bot.open("/autolf review 5")
    screen.choose("review_menu", "Edit the text")
    form = after(rasa_bot.maintainer, screen)
    form.fill("value", "book Oak today")
    form.submit()
    approve_and_write(rasa_bot, after(rasa_bot.maintainer, form))
    assert "already, under book_room" in rasa_bot.maintainer.modal.text
    assert changed_lines(project) == []


def test_an_entity_that_only_the_domain_lists_can_be_annotated(rasa_bot, project):
    domain = project / "domain.yml"
    domain.write_text(domain.read_text().replace("entities:\n", "entities:\n  - floor\n", 1))
    rasa_bot.ask("any room on the third floor")
    screen = rasa_bot.open("/autolf review 5")
    screen.choose("review_menu", "Edit the text")
    form = after(rasa_bot.maintainer, screen)
    form.fill("value", "any room on the [third](storey) floor")
    form.submit()
    assert "The entities are floor, room." in str(form.errors)
    form.fill("value", "any room on the [third](floor) floor")
    form.submit()
    assert "“third” as floor" in after(rasa_bot.maintainer, form).text


def test_a_payload_in_a_backlog_is_never_logged(rasa_bot, monkeypatch, tmp_path):
    monkeypatch.chdir(rasa_bot.workspace.folder)
    (tmp_path / "log.txt").write_text('/book_room{"size": 4}\nany room free at three\n')
    autolf("import", tmp_path / "log.txt")
    assert rasa_bot.db.column("SELECT text FROM texts") == ["any room free at three"]
