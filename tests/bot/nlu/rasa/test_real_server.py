"""One real server, set up as in production: it pulls its model, and logs to PostgreSQL."""

import hashlib
import shutil
from http.server import BaseHTTPRequestHandler
from types import SimpleNamespace

import pytest

from bot.nlu.rasa.assistant import RasaNLU
from bot.nlu.rasa.checks import passed_stories
from bot.nlu.rasa.endpoints import read_endpoints
from bot.nlu.rasa.server import RasaServer
from bot.nlu.rasa.settings import TOKEN_VARIABLE, RasaSettings
from labeling.examples import Entity
from storage.rasa.tracker import Cursor, TrackerStore
from tests.bot.nlu.rasa.stand_in import listening, model_file
from tests.rasa import TOKEN, copy_office, run_rasa

pytestmark = [pytest.mark.rasa, pytest.mark.xdist_group("postgres")]


def web_server(file):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            content = file.read_bytes()
            tag = hashlib.sha256(content).hexdigest()
            is_known = self.headers["If-None-Match"] == tag
            self.send_response(304 if is_known else 200)
            self.send_header("ETag", tag)
            self.end_headers()
            self.wfile.write(b"" if is_known else content)

        def log_message(self, *_):
            pass

    return listening(Handler)


@pytest.fixture(scope="module")
def live(office_model, postgres, tmp_path_factory):
    folder = tmp_path_factory.mktemp("live")
    project = copy_office(folder / "office")
    published = folder / "published.tar.gz"
    shutil.copy(office_model, published)
    address = postgres.removeprefix("postgresql://rasa@").removesuffix("/postgres")
    with web_server(published) as url, pytest.MonkeyPatch.context() as environment:
        environment.setenv(TOKEN_VARIABLE, TOKEN)
        environment.setenv("PGPASSWORD", TOKEN)
        (project / "endpoints.yml").write_text(
            f"models: {{url: '{url}/model', wait_time_between_pulls: 1}}\n"
            f"tracker_store: {{type: SQL, dialect: postgresql, url: '{address}', db: live, "
            f"login_db: postgres, username: rasa, password: {TOKEN}}}\n"
        )
        with run_rasa(project) as rasa:

            def connect(**settings):
                return RasaNLU(RasaSettings(server=rasa.url, **settings), project, folder / "state")

            yield SimpleNamespace(rasa=rasa, project=project, published=published, connect=connect)


def test_parsing_gives_the_real_prediction_with_its_entities_and_model(live):
    sure, unsure = live.connect().parse(["book Oak today", "the toner ran out"])
    assert (sure.intent, sure.fallback, sure.model) == ("book_room", False, live.rasa.model_id())
    assert sure.entities == (Entity(5, 8, "room", "Oak"),)
    assert unsure.fallback
    assert unsure.intent != "nlu_fallback"
    assert unsure.confidence < 0.7


def test_a_form_conversation_is_read_from_postgresql(live):
    for text in ["report a fault", "hello", "the tap is dripping all day", "Oak", "/greet"]:
        live.rasa.say(text, sender="ann")
    replies = live.connect().reply("U1BOB_D1", "I forgot my password", "slack:D1:1.0")

    batch = TrackerStore(read_endpoints(live.project).tracker_url).read(Cursor())

    assert replies == ["Use the reset link on the sign-in page."]
    assert [answer.text for answer in batch.form_answers] == ["the tap is dripping all day"]
    assert [(q.user, q.text, q.question, q.relayed_from) for q in batch.queries] == [
        ("ann", "report a fault", None, None),
        ("ann", "hello", "Describe the fault.", None),
        ("ann", "Oak", "Which room is it in?", None),
        ("U1BOB", "I forgot my password", None, "slack:D1:1.0"),
    ]


def test_a_full_assistant_is_known_to_have_answers(live):
    server = RasaServer(live.rasa.url, TOKEN)
    assert server.has_dialogue()
    assert server.next_action("greet") == "utter_greet"
    assert server.next_action("unheard_of") == "action_default_fallback"


def test_each_test_story_passes_or_fails_by_itself(live):
    assert passed_stories(RasaServer(live.rasa.url, TOKEN), live.project) == {
        "a greeting is answered",
        "a forgotten password gets the link",
    }


def test_a_server_that_pulls_ignores_a_swap_but_takes_a_published_model(
    live, office_model, tmp_path, monkeypatch
):
    monkeypatch.setattr("bot.nlu.rasa.rollout._MINUTES_AFTER_ACCEPTING", 0)
    model = model_file(tmp_path / "second.tar.gz", "second", like=office_model)
    swapping = live.connect(deploy="swap")
    ignored = swapping.deploy(model)
    assert not ignored.serving
    assert 'deploy = "publish"' in ignored.detail

    publishing = live.connect(deploy="publish", publish_to=live.published)
    first = publishing.keep_serving()
    assert publishing.deploy(model).serving
    assert live.rasa.model_id() == "second"
    assert publishing.deploy(first, rolling_back=True).serving
    assert live.rasa.model_id() == first.id
