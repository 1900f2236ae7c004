import logging

import pytest

from bot.nlu.interface import NLUUnavailable
from bot.nlu.rasa.server import RasaServer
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
    predictions = RasaServer(server.url, TOKEN).parse(["bad", "good"])
    assert [prediction.intent for prediction in predictions] == [None, "greet"]


def test_texts_wait_while_rasa_fails_on_all_of_them(server):
    server.on_parse = lambda text: 500
    with pytest.raises(NLUUnavailable, match="500"):
        RasaServer(server.url, TOKEN).parse(["good"])


def test_with_no_server_every_text_is_unsure(connect):
    assert connect().parse(["hi"])[0].is_unsure(threshold=0.1)
