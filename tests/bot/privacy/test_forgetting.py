import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from random import Random

import pytest

from bot import jobs
from bot.jobs import runner
from bot.labeler import fitting, rules
from bot.nlu.embedded import EmbeddedNLU
from bot.review.saving import decide
from bot.training.data import read_training
from bot.workspace import Workspace
from labeling.intents import Labeler
from storage.db import Database, answers, erasing, functions, messages, sweeping, vectors
from storage.db.decisions import APPROVE, KEEP, Decision
from storage.db.decisions import record as record_decisions
from storage.db.messages import Message
from storage.db.values import key_of
from tests.bot.privacy.traces import traces_under
from tests.running import example_rows
from tests.support import autolf, write_jsonl
from tests.tracker_store import empty_store, save, user

WORD = "zorblat"
THINGS = ("order", "ticket", "fee", "bill", "rent", "deposit")
APPROVED = [f"refund my {WORD} {thing}" for thing in THINGS]
WAITING = [
    f"{opening} the {WORD} kennel {ending}"
    for opening in ("where is", "who runs", "can my dog stay at", "how big is")
    for ending in ("for dogs", "today", "near the office")
]


@pytest.fixture
def bot(make_bot, monkeypatch):
    bot = make_bot()
    monkeypatch.chdir(bot.workspace.folder)
    return bot


def traces_of(bot, *needles):
    return traces_under(bot.workspace.folder, *needles)


def approve(bot, texts):
    wanted = [Decision("query", key_of(text), APPROVE, text, "refund") for text in texts]
    decide(bot.db, wanted, bot.maintainer.id)


def live_a_week(bot):
    """A member's words get into every table and file that can hold text. Returns their messages."""
    answers.put(bot.db, "refund", "Five days.", bot.maintainer.id)
    bot.maintainer.say(bot.maintainer.dm, "please reimburse my taxi")
    sent = bot.ask(*APPROVED, *WAITING)
    approve(bot, APPROVED)
    kept = Decision("example", key_of(APPROVED[0]), KEEP, APPROVED[0], "refund")
    record_decisions(bot.db, [kept], bot.maintainer.id)
    for job in ("generate", "retrain", "discover", "audit"):
        bot.run(job)
    rule = next(f for f in functions.page(bot.db, [WORD], 0, 9) if f.rule)
    functions.choose(bot.db, replace(rule, origin="pinned", maintainer=bot.maintainer.id))
    bot.run("generate")
    assert WORD in bot.open("/autolf review 50").text
    assert "labeler.safetensors" in traces_of(bot, WORD)
    return sent


def purge(bot, user=None):
    result = autolf("purge", "--user", user or bot.slack.member.id)
    assert result.exit_code == 0, result.output
    return result.stdout


def forget_by_command(bot, _):
    assert "Erased 18 messages and 6 approved examples" in purge(bot)


def forget_by_button(bot, _):
    bot.slack.member.open_home()
    home = bot.slack.member.wait_home("holds 18 messages")
    assert "confirm" in home.find("Forget my messages").data
    home.press("Forget my messages")
    assert "holds no messages" in bot.slack.member.wait_home("Erased 18 messages").text
    bot.work()


def forget_by_deleting(bot, sent):
    for message in sent:
        bot.slack.member.delete(message)
    bot.work()


@pytest.mark.parametrize("forget", [forget_by_command, forget_by_button, forget_by_deleting])
def test_erasing_leaves_no_byte_of_the_text_its_vectors_or_its_rules(bot, forget):
    sent = live_a_week(bot)
    keys = [key_of(text) for text in APPROVED + WAITING]
    stored = vectors.fetch(bot.db, bot.workspace.encoder.identity, keys).values()
    needles = [WORD, "kennel", *(vector[:32] for vector in stored)]
    assert len(stored) == len(keys)

    forget(bot, sent)
    assert traces_of(bot, *needles) == set()
    bot.slack.redeliver(sent[0].deliveries[0], retry=1)
    bot.run("label")
    assert traces_of(bot, *needles) == set()
    assert bot.db.column("SELECT text FROM queries") == ["please reimburse my taxi"]


@pytest.mark.parametrize(
    ("job", "owner", "step"), [("generate", Labeler, "save"), ("retrain", EmbeddedNLU, "train")]
)
def test_a_purge_outwaits_a_job_that_read_the_text_before_it(bot, monkeypatch, job, owner, step):
    bot.ask(*APPROVED)
    approve(bot, APPROVED)
    serving, began, real_step = bot.workspace.nlu.serving(), threading.Event(), getattr(owner, step)

    def after_the_erasure(*arguments):
        began.set()
        bot.slack.wait_for(lambda: messages.count(bot.db) == 0)
        time.sleep(0.3)
        return real_step(*arguments)

    monkeypatch.setattr(owner, step, after_the_erasure)
    with ThreadPoolExecutor() as pool:
        running = pool.submit(runner.run_now, bot.workspace, jobs.BY_NAME[job]())
        assert began.wait(60)
        purge(bot)
        running.result()
    assert traces_of(bot, WORD) == set()
    assert bot.workspace.nlu.serving() == serving


def test_answers_suggestions_and_rules_go_on_while_a_message_is_erased(bot, monkeypatch):
    answers.put(bot.db, "refund", "Five days.", bot.maintainer.id)
    sent = bot.ask(WAITING[0], "please reimburse my taxi")
    seen, fit = [], Labeler.fit

    def look():
        started_now = Workspace(bot.workspace.folder)
        [label] = fitting.current(started_now).label(["refund my order"])
        seen.append((label.intent, functions.count(bot.db, []) > 0))

    monkeypatch.setattr(Labeler, "fit", lambda *a, **named: look() or fit(*a, **named))
    bot.slack.member.delete(sent[0])
    runner.run_now(bot.workspace, jobs.Forget())
    look()
    assert traces_of(bot, WORD) == set()
    bot.work()
    assert seen == [("refund", True)] * 2
    assert bot.db.column("SELECT intent FROM suggestions") == ["refund"]


@pytest.mark.parametrize("fault", ["the fit", "the training file", "the functions file"])
def test_nothing_is_left_when_the_labeler_cannot_be_fitted_again(bot, monkeypatch, fault):
    live_a_week(bot)
    own = next(f for f in functions.page(bot.db, ["card"], 0, 9) if f.rule)
    functions.choose(bot.db, replace(own, origin="pinned", maintainer=bot.maintainer.id))
    (fitting.folder(bot.workspace) / ".labeler.safetensors.killed.tmp").write_text(WORD)
    with monkeypatch.context() as broken:
        if fault == "the fit":
            broken.setattr(Labeler, "fit", lambda *_, **__: 1 / 0)
        elif fault == "the training file":
            bot.workspace.train.write_text('{"text": "half sa')
        else:
            broken.setattr(rules, "python_file", lambda workspace: workspace.folder / "gone.py")
        purge(bot)
    assert traces_of(bot, WORD, "kennel") == set()
    assert [function.id for function in functions.chosen(bot.db)] == [own.id]
    write_jsonl(bot.workspace.train, example_rows())
    bot.work()
    assert fitting.current(Workspace(bot.workspace.folder)).intents


def test_a_purge_lists_the_training_lines_and_their_copies_go_when_they_do(bot):
    bot.ask(APPROVED[0], "hello you")
    bot.maintainer.say(bot.maintainer.dm, "Hello you")
    approve(bot, APPROVED[:1])
    bot.run("retrain")
    write_jsonl(bot.workspace.train, [*example_rows(), {"text": APPROVED[0], "intent": "refund"}])

    printed = purge(bot)
    assert f"refund: {APPROVED[0]}" in printed and "same words as 1 of them" in printed
    bot.work()
    told = [m for m in bot.maintainer.messages() if "in the training files" in m.text]
    assert len(told) == 1 and APPROVED[0] in bot.maintainer.look_at(told[0]).text

    write_jsonl(bot.workspace.train, example_rows())
    purge(bot)
    assert traces_of(bot, WORD) == set()


def test_a_purge_covers_tracker_ids_and_survives_new_imports(bot, tmp_path):
    member, past = bot.slack.member.id, time.time() - 60
    export = tmp_path / "export"
    (export / "general").mkdir(parents=True)
    (export / "channels.json").write_text('[{"id": "CGENERAL", "name": "general"}]')
    (export / "users.json").write_text("[]")
    day = [{"type": "message", "user": member, "text": WAITING[0], "ts": f"{past:.6f}"}]
    (export / "general/2026-01-01.json").write_text(json.dumps(day))
    store = empty_store(f"sqlite:///{tmp_path}/rasa.db")
    save(store, f"{member}_CGENERAL_17.5", user(WAITING[1]))
    save(store, "web-42", user(WAITING[2]))
    save(store, "web-42_other", user("somebody else"))
    assert autolf("import", store.url).exit_code == 0

    assert "Erased 1 message" in purge(bot)
    assert "Erased 1 message" in purge(bot, "web-42")
    save(store, f"{member}_DEARLIER", user(WAITING[3], timestamp=past))
    for source in (export, store.url):
        assert autolf("import", source).exit_code == 0
    assert traces_of(bot, WORD) == set()
    bot.ask("a new question")
    assert bot.db.column("SELECT text FROM queries") == ["somebody else", "a new question"]


def test_text_expires_but_for_its_approved_form_which_a_purge_still_finds(bot):
    raw, masked = "refund it to zorblat@example.org", "refund it to someone"
    bot.ask(raw, WAITING[0])
    decide(bot.db, [Decision("query", key_of(raw), APPROVE, masked, "refund")], bot.maintainer.id)
    bot.db.write("UPDATE messages SET logged_at = logged_at - 91 * 86400")
    bot.ask("a fresh question")
    vectors.keep(bot.db, "an earlier encoder", {key_of("a fresh question"): b"outdated vector"})

    assert bot.run("expire") == "Erased 2 old messages."
    assert traces_of(bot, WORD, "outdated vector") == set()
    assert masked in [example.text for example in read_training(bot.workspace).data.examples]
    assert "1 message and 1 approved example" in purge(bot)
    assert traces_of(bot, masked) == set()


def test_no_copy_is_left_where_sqlite_moved_rows_between_pages(tmp_path):
    db, random = Database(tmp_path / "autolf.db"), Random(1)
    senders = [f"U{random.randrange(10)}" for _ in range(3000)]
    messages.log_all(
        db,
        (
            Message(
                str(n), "dm", f"secret of {sender} {n} {'w' * random.randrange(200)}", n, sender
            )
            for n, sender in enumerate(senders)
        ),
    )
    db.write("UPDATE messages SET model = 'a name that makes each row longer'")
    for sender in sorted(set(senders)):
        erasing.purge_user(db, sender)
        sweeping.wipe(db, at_any_cost=True)
        assert f"secret of {sender}".encode() not in db.path.read_bytes()


def test_whoever_waits_for_a_screen_while_text_is_erased_is_told_to_open_it_again(make_bot):
    bot = make_bot()
    bot.open("/autolf why refund my order")
    bot.slack.wait_for(lambda: jobs.Why.is_requested(bot.db))
    runner.run_requested(bot.workspace, "screens")
    runner.run_now(bot.workspace, jobs.Forget())
    bot.work()
    shown = bot.maintainer.modal.text
    assert "Please open it again" in shown and "refund" not in shown.lower()
