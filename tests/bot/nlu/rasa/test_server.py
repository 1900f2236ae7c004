import logging
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from bot import jobs
from bot.jobs import runner
from bot.nlu.interface import NLUUnavailable
from bot.nlu.rasa.server import RasaServer
from bot.nlu.rasa.settings import TOKEN_VARIABLE
from storage.db import job_queue, messages, predictions
from tests.bot.nlu.rasa.stand_in import model_file
from tests.rasa import TOKEN, unused_port


def test_the_token_is_in_no_log_line_or_error(server, caplog):
    caplog.set_level(logging.DEBUG)
    assert RasaServer(server.url, TOKEN).parse(["hi"])[0].intent == "greet"
    with pytest.raises(NLUUnavailable, match="AUTOLF_RASA_TOKEN") as refused:
        RasaServer(server.url, f"wrong-{TOKEN}").parse(["hi"])
    with pytest.raises(NLUUnavailable, match="does not answer") as down:
        RasaServer(f"http://127.0.0.1:{unused_port()}", TOKEN).parse(["hi"])
    assert "/model/parse" in caplog.text
    assert TOKEN not in f"{caplog.text} {refused.value} {down.value}"


def test_predictions_are_never_put_down_to_the_wrong_model(server):
    def swap_meanwhile(text):
        server.model_id = "new"
        return 200

    server.on_parse = swap_meanwhile
    with pytest.raises(NLUUnavailable, match="changed its model"):
        RasaServer(server.url, TOKEN).parse(["hi"])
    assert RasaServer(server.url, TOKEN).parse(["hi"])[0].model == "new"


def test_one_text_that_breaks_rasa_holds_up_no_other(server):
    server.on_parse = lambda text: 500 if text == "bad" else 200
    parsed = RasaServer(server.url, TOKEN).parse(["bad", "good"])
    assert [prediction.intent for prediction in parsed] == [None, "greet"]


def test_texts_wait_while_rasa_fails_on_all_of_them(server):
    server.on_parse = lambda text: 500
    with pytest.raises(NLUUnavailable, match="500"):
        RasaServer(server.url, TOKEN).parse(["good"])


def test_with_no_server_every_text_is_unsure(connect):
    assert connect().parse(["hi"])[0].is_unsure(threshold=0.1)


def test_a_query_that_arrives_while_a_swap_stalls_is_logged_once(
    make_bot, project, server, connect, tmp_path, monkeypatch
):
    """Loading blocks the whole server, for longer than autolf waits for a parse."""
    stalling, loaded = threading.Event(), threading.Event()
    answer = server.answer

    def answer_once_loaded(path, body):
        if path == "/model":
            stalling.set()
        if stalling.is_set():
            loaded.wait(120)
        return answer(path, body)

    server.answer = answer_once_loaded
    monkeypatch.setenv(TOKEN_VARIABLE, TOKEN)
    bot = make_bot(project, rasa={"server": server.url})
    deploying = connect(server=server.url, deploy="swap")
    with ThreadPoolExecutor() as pool:
        swap = pool.submit(deploying.deploy, model_file(tmp_path / "new.tar.gz", "new"))
        try:
            assert stalling.wait(120)
            assert bot.slack.member.say(bot.slack.member.dm, "is anyone there").acked
            with monkeypatch.context() as scaled_down:
                impatient = RasaServer(server.url, TOKEN, timeout=0.05)
                scaled_down.setattr(bot.workspace.nlu, "_server", impatient)
                for _ in range(2):
                    job_queue.hurry(bot.db, ["parse"])
                    assert runner.run_requested(bot.workspace, "live")
            assert jobs.Parse.record(bot.db).failures == 2
            assert predictions.count_unparsed(bot.db) == 1
        finally:
            loaded.set()
        assert swap.result().serving

    bot.work()
    assert messages.count(bot.db) == 1
    logged = bot.db.rows("SELECT text, intent FROM queries")
    assert list(map(tuple, logged)) == [("is anyone there", "greet")]
    assert bot.db.column("SELECT model FROM predictions") == ["new"]
