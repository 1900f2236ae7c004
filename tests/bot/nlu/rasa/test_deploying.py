import time

import pytest

from labeling.examples import Example
from tests.bot.nlu.rasa.stand_in import model_file
from tests.rasa import commit, git

ROOM = Example("any room free at three", "book_room")
TONER = Example("toner is low", "printer_help")
PARKING = Example("where can I park", "parking")


@pytest.fixture
def new(tmp_path):
    return model_file(tmp_path / "new.tar.gz", "new")


@pytest.fixture
def swapping(connect, server):
    return connect(server=server.url, deploy="swap", deploy_minutes=0.02)


def deploy(nlu, model, *added):
    return nlu.deploy(model, [*nlu.read_project().examples, *added], "The report.")


def changed_lines(project):
    lines = git(project, "diff", "--unified=0").splitlines()
    return [line for line in lines if line[:2] in ("+ ", "- ")]


def replace_in(path, old, new):
    path.write_text(path.read_text().replace(old, new, 1))


def test_a_swap_adds_the_line_and_leaves_the_model_for_a_restart(swapping, server, project, new):
    assert deploy(swapping, new, ROOM).serving
    assert server.model_id == "new"
    assert changed_lines(project) == ["+      - any room free at three"]
    assert [path.name for path in (project / "models").iterdir()] == ["autolf-new.tar.gz"]


def test_a_file_that_the_server_cannot_see_is_named(connect, server, project, new):
    nlu = connect(server=server.url, deploy="swap", models_on_server="/app/models")
    deployment = deploy(nlu, new, ROOM)
    assert not deployment.serving
    assert "/app/models/autolf-new.tar.gz, and the old model still serves" in deployment.detail
    assert not changed_lines(project)
    assert not list((project / "models").iterdir())


def test_a_swap_that_is_accepted_but_ignored_is_not_a_deployment(swapping, server, project, new):
    server.on_swap = lambda path: 204
    assert not deploy(swapping, new, ROOM).serving
    assert not changed_lines(project)


def test_a_swap_that_blocks_the_server_is_not_called_failed(swapping, server, new):
    def load_slowly(path):
        server.blocked_until = time.monotonic() + 0.3
        server.load(path)
        return 504

    server.on_swap = load_slowly
    assert deploy(swapping, new).serving


def test_an_nlu_only_model_never_replaces_a_full_assistant(swapping, server, tmp_path):
    silent = model_file(tmp_path / "silent.tar.gz", "silent", has_dialogue=False)
    assert "would silence" in deploy(swapping, silent).detail
    assert server.swaps == []


def test_with_no_way_chosen_the_model_is_only_offered(connect, server, new):
    deployment = deploy(connect(server=server.url), new, ROOM)
    assert not deployment.serving
    assert str(new.path) in deployment.detail
    assert server.swaps == []


def test_a_published_model_that_is_never_pulled_is_taken_back(connect, server, tmp_path, new):
    published = model_file(tmp_path / "www/model.tar.gz", "old").path
    before = published.read_bytes()
    nlu = connect(server=server.url, deploy="publish", publish_to=published, deploy_minutes=0.001)
    assert not deploy(nlu, new).serving
    assert published.read_bytes() == before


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
    old, examples = swapping.keep_serving(), swapping.read_project().examples
    deploy(swapping, new, ROOM)
    theirs.path.unlink()

    swapping.read_project()
    assert swapping.deploy(old, examples, "Roll back.").serving
    assert server.model_id == "old"
    assert not changed_lines(project)
    assert max((project / "models").iterdir(), key=lambda p: p.stat().st_mtime_ns).name == (
        "autolf-old.tar.gz"
    )


def test_its_own_uncommitted_lines_do_not_block_the_second_week(swapping, project, new):
    swapping.add_answer("parking", "Behind the building.")
    deploy(swapping, new, ROOM, PARKING)
    # Somebody commits another change to the same file, around those lines.
    git(project, "stash", "--include-untracked")
    replace_in(project / "data/nlu.yml", "- hello\n", "- hello\n      - howdy\n")
    commit(project)
    git(project, "stash", "pop")

    deploy(swapping, new, TONER)
    assert {ROOM, PARKING, TONER} < set(swapping.read_project().examples)
    assert len(git(project, "log", "--oneline").splitlines()) == 2


@pytest.mark.parametrize(
    ("file", "old", "edit"),
    [
        ("data/nlu.yml", "- hello\n", "- hello\n      - howdy\n"),
        ("data/nlu.yml", "      - hi\n", ""),
        ("domain.yml", "office desk", "front desk"),
        ("config.yml", "0.7", "0.2"),
    ],
)
def test_peoples_uncommitted_edits_are_not_touched(swapping, project, new, file, old, edit):
    deploy(swapping, new, ROOM)
    replace_in(project / file, old, edit)
    before = git(project, "diff")
    assert f"uncommitted edits in {file}" in deploy(swapping, new, TONER).detail
    assert git(project, "diff") == before


def test_edits_committed_during_training_stand(swapping, project, new):
    examples = [*swapping.read_project().examples, ROOM]
    replace_in(project / "data/nlu.yml", "- hi\n", "- howdy\n")
    commit(project)
    swapping.deploy(new, examples, "The report.")
    assert changed_lines(project) == ["+      - any room free at three"]


def test_a_new_intent_waits_until_something_answers_it(connect, project, new):
    nlu = connect()
    assert nlu.trainable([ROOM, PARKING]) == [ROOM]
    nlu.add_answer("parking", "Behind the building.")
    assert nlu.trainable([ROOM, PARKING]) == [ROOM, PARKING]

    deploy(nlu, new, PARKING)
    assert "Behind the building." in (project / "domain.yml").read_text()
    nlu.read_project()
    git(project, "restore", ".")
    git(project, "clean", "--force")
    nlu.read_project()
    assert nlu.trainable([PARKING]) == []
