import time

import pytest

from tests.bot.nlu.rasa.stand_in import model_file


@pytest.fixture
def new(tmp_path):
    return model_file(tmp_path / "new.tar.gz", "new")


@pytest.fixture
def swapping(connect, server):
    return connect(server=server.url, deploy="swap", deploy_minutes=0.02)


def newest_model(project):
    return max((project / "models").iterdir(), key=lambda path: path.stat().st_mtime_ns).name


def test_a_swap_leaves_the_model_where_a_restart_finds_it(swapping, server, project, new):
    assert swapping.deploy(new).serving
    assert server.model_id == "new"
    assert newest_model(project) == "autolf-new.tar.gz"


def test_a_file_that_the_server_cannot_see_is_named(connect, server, project, new):
    nlu = connect(server=server.url, deploy="swap", models_on_server="/app/models")
    deployment = nlu.deploy(new)
    assert not deployment.serving
    assert "/app/models/autolf-new.tar.gz, and the old model stays live" in deployment.detail
    assert not list((project / "models").iterdir())


def test_a_swap_that_is_accepted_but_ignored_is_not_a_deployment(swapping, server, new):
    server.on_swap = lambda path: 204
    assert not swapping.deploy(new).serving


def test_a_swap_that_blocks_the_server_is_not_called_failed(swapping, server, new):
    def load_slowly(path):
        server.blocked_until = time.monotonic() + 0.3
        server.load(path)
        return 504

    server.on_swap = load_slowly
    assert swapping.deploy(new).serving


def test_an_nlu_only_model_never_replaces_a_full_assistant(swapping, server, tmp_path):
    silent = model_file(tmp_path / "silent.tar.gz", "silent", has_dialogue=False)
    assert "would silence" in swapping.deploy(silent).detail
    assert server.swaps == []


def test_with_no_way_chosen_the_model_is_only_offered(connect, server, new):
    deployment = connect(server=server.url).deploy(new)
    assert not deployment.serving
    assert str(new.path) in deployment.detail
    assert server.swaps == []


def test_a_published_model_that_is_never_pulled_is_taken_back(connect, server, tmp_path, new):
    published = model_file(tmp_path / "www/model.tar.gz", "old").path
    before = published.read_bytes()
    nlu = connect(server=server.url, deploy="publish", publish_to=published, deploy_minutes=0.001)
    assert not nlu.deploy(new).serving
    assert published.read_bytes() == before


def test_a_rollback_leaves_its_model_for_a_server_that_is_down(connect, server, project, new):
    server.blocked_until = time.monotonic() + 600
    common = {"server": server.url, "deploy_minutes": 0.001, "publish_to": "published"}
    for way in ("swap", "publish"):
        assert not connect(deploy=way, **common).deploy(new, rolling_back=True).serving
    assert newest_model(project) == "autolf-new.tar.gz"
    assert (project / "published").read_bytes() == new.path.read_bytes()


def test_a_swap_that_wipes_conversations_is_asked_about(swapping, project):
    model_file(project / "models/theirs.tar.gz", "old")
    assert "erases" in swapping.question_before_deploying()
    (project / "endpoints.yml").write_text("tracker_store:\n  type: redis\n")
    assert swapping.question_before_deploying() is None


def test_a_model_that_people_trained_is_kept_to_roll_back_to(swapping, server, project, new):
    assert swapping.keep_serving() is None
    assert "cannot roll back" in swapping.question_before_deploying()
    theirs = model_file(project / "models/theirs.tar.gz", "old")
    model_file(project / "models/newer-but-unused.tar.gz", "other")
    old = swapping.keep_serving()
    swapping.deploy(new)
    theirs.path.unlink()

    assert swapping.deploy(old, rolling_back=True).serving
    assert server.model_id == "old"
    assert newest_model(project) == "autolf-old.tar.gz"
