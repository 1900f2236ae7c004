"""`autolf serve` itself, with its own workers."""

import resource
import subprocess
import threading
import time
from contextlib import ExitStack, contextmanager, suppress

import httpx
import psutil
import pytest
from prometheus_client.parser import text_string_to_metric_families

from bot import jobs
from bot.jobs.runner import FAILURES_BEFORE_TELLING
from bot.nlu.rasa.settings import TOKEN_VARIABLE
from bot.review.overview import overview
from bot.sandbox import Post
from bot.sandbox.hosting import secrets_of, serve_process
from bot.slack import notices
from storage.db import job_queue, messages, models, predictions
from tests.bot.curating import approve, everything_stored, log
from tests.bot.nlu.rasa.stand_in import StandIn, listening
from tests.ports import free_address
from tests.rasa import TOKEN, copy_office

pytestmark = pytest.mark.faults

PATIENCE = 240


@pytest.fixture(autouse=True)
def no_hub(encoder, monkeypatch):
    """The encoder has been downloaded, and from then on the hub cannot be reached."""
    monkeypatch.setenv("HF_ENDPOINT", f"http://{free_address()}")
    monkeypatch.setenv("AUTOLF_LOG", "debug")


@contextmanager
def serving(bot):
    """Ends it by SIGTERM, which must leave no process, and no token in the log or the database."""
    with serve_process(bot.workspace, bot.slack, stderr=subprocess.PIPE) as process:
        start = b"".join(iter_until_started(process))
        assert b"Ctrl-C stops it" in start
        yield process
        workers = psutil.Process(process.pid).children()
        process.terminate()
        process.log = (start + process.stderr.read()).decode()
    assert process.returncode == 0, process.log
    assert not any(worker.is_running() for worker in workers)
    for secret in (TOKEN, *secrets_of(bot.slack).values()):
        assert secret not in process.log + everything_stored(bot)


def iter_until_started(process):
    for line in process.stderr:
        yield line
        if b"Ctrl-C" in line:
            return


def without_labelling(bot):
    """While this holds the lane, its worker only waits. That saves seconds of imports."""
    return bot.workspace.lock("labeler")


def wait(bot, condition):
    return bot.slack.wait_for(condition, PATIENCE)


def get(bot, path):
    with suppress(httpx.TransportError):
        return httpx.get(f"http://{bot.workspace.config.health.listen}{path}", timeout=60)


def logged(bot):
    return bot.db.column("SELECT text FROM queries ORDER BY id")


def told(bot, words):
    return [message for message in bot.maintainer.messages() if words in message.text]


def test_two_processes_wake_after_the_weekly_time_and_run_each_job_once(make_bot, slack):
    bot = make_bot(connect=False, health={"listen": free_address()})
    log(bot, ["give me a refund now", "hello friend"])
    bot.run("parse")
    approve(bot, {"hello friend": "greet"})
    assert overview(bot.workspace).tasks
    with ExitStack() as stack:
        stack.enter_context(without_labelling(bot))
        second = stack.enter_context(ExitStack())
        with serving(bot) as first:
            wait(bot, lambda: get(bot, "/health"))
            other = second.enter_context(serving(bot))
            slack.wait_connected(2)
            with bot.db.transaction():
                for job in ("retrain", "summary"):
                    job_queue.note(bot.db, job, scheduled_at=time.time() - 22 * 86_400)
            mentions = (
                Post(slack.member, slack.general, f"{slack.mention} {n}") for n in range(20)
            )
            assert slack.say_all(mentions).acked == 20
            for job in ("retrain", "summary"):
                wait(bot, lambda job=job: job_queue.record_of(bot.db, job).succeeded_at)
            wait(bot, lambda: not job_queue.is_requested(bot.db, ["retrain", "summary", "parse"]))
            wait(bot, lambda: not bot.db.value("SELECT count(*) FROM outbox"))
        # The port that the first had is free now.
        metrics = text_string_to_metric_families(wait(bot, lambda: get(bot, "/metrics")).text)
        values = {family.name: family.samples[0].value for family in metrics}
        assert get(bot, "/health").text == "ok\n"
    assert (values["autolf_queries"], values["autolf_unparsed"]) == (22, 0)
    assert (values["autolf_approved"], values["autolf_connected"]) == (1, 1)
    assert "No health endpoint" in other.log
    both = first.log + other.log
    assert both.count("Finished retraining.") == 1
    assert both.count("Finished sending the weekly summary.") == 1
    assert "Traceback" not in both
    assert len(models.history(bot.db)) == 2
    posts = [call for call in slack.calls if call.method == "chat.postMessage"]
    assert sum(call.arguments["channel"] == slack.maintainer.id for call in posts) == 2


def test_what_was_said_while_it_was_down_or_cut_off_is_caught_up(make_bot, slack):
    bot = make_bot(connect=False, slack={"channels": ["CGENERAL"]})
    with without_labelling(bot), bot.workspace.lock("live"):
        with serve_process(bot.workspace, slack) as process:
            slack.wait_connected(timeout=PATIENCE)
            workers = wait(bot, psutil.Process(process.pid).children)
            process.kill()
        wait(bot, lambda: not any(map(is_alive, workers)))
        with slack.outage():
            slack.member.say(slack.general, "while it was down")
        with serving(bot):
            wait(bot, lambda: logged(bot) == ["while it was down"])
            for number, reason in enumerate(["refresh_requested", None], 2):
                with slack.outage():
                    slack.member.say(slack.general, f"before {reason}")
                slack.disconnect(reason)
                wait(bot, lambda number=number: len(logged(bot)) == number)
            assert slack.member.say(slack.general, "and live again").acked


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE


def test_on_a_full_disk_nothing_is_acked_or_posted_twice_and_it_recovers(make_bot, slack):
    http = {"mode": "http", "listen": free_address()}
    bot = make_bot(None, connect=False, slack=http, health={"listen": free_address()})
    with without_labelling(bot), bot.workspace.lock("live"), serving(bot) as process:
        slack.deliver_to(f"http://{http['listen']}/slack/events")
        assert slack.member.say(slack.member.dm, "before").acked
        room = resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))
        notices.tell(bot.workspace, "the news")
        sent = slack.member.say(slack.member.dm, "while it is full")
        assert not sent.acked
        health = wait(bot, lambda: get(bot, "/health"))
        assert (health.status_code, health.text) == (503, "the last write to the database failed\n")
        slack.wait_delivered()
        assert not told(bot, "the news")

        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, room)
        assert slack.redeliver(sent.deliveries[0], retry=3).acked
        wait(bot, lambda: told(bot, "the news"))
        assert get(bot, "/health").status_code == 200
    assert logged(bot) == ["before", "while it is full"]
    assert len(told(bot, "the news")) == 1
    assert "disk may be full" in process.log
    slack.refusals.clear()


def test_a_stalled_then_failing_nlu_holds_up_nothing_and_is_reported_once(
    make_bot, slack, tmp_path, monkeypatch
):
    def stall(_):
        stalled.set()
        released.wait(PATIENCE)
        return 503

    def failures():
        job_queue.hurry(bot.db, ["parse"])
        return jobs.Parse.record(bot.db).failures

    rasa, stalled, released = StandIn(), threading.Event(), threading.Event()
    rasa.on_parse = stall
    monkeypatch.setenv(TOKEN_VARIABLE, TOKEN)
    with listening(rasa.handler()) as url:
        project, health = copy_office(tmp_path / "office"), {"listen": free_address()}
        bot = make_bot(project, connect=False, rasa={"server": url}, health=health)
        with without_labelling(bot), serving(bot):
            slack.wait_connected()
            slack.member.say(slack.member.dm, "the first")
            assert stalled.wait(PATIENCE)
            queries = (Post(slack.member, slack.member.dm, f"query {n}") for n in range(8))
            assert slack.say_all(queries).acked == 8
            assert bot.open("/autolf review")
            assert predictions.count_unparsed(bot.db) == 9

            released.set()
            wait(bot, lambda: failures() > FAILURES_BEFORE_TELLING + 2)
            wait(bot, lambda: told(bot, "keeps failing"))
            assert "the parse job keeps failing" in get(bot, "/health").text
            rasa.on_parse = lambda _: 200
            wait(bot, lambda: not failures())
    assert (messages.count(bot.db), predictions.count_unparsed(bot.db)) == (9, 0)
    assert len(told(bot, "keeps failing")) == 1
