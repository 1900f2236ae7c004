import pytest

from tests.bot.nlu.rasa.edits import PARKING, ROOM, TONER, changed_lines, replace_in
from tests.rasa import commit, git


@pytest.fixture
def nlu(connect):
    return connect()


def add(nlu, *examples):
    return nlu.write([*nlu.read_project().examples, *examples], "The report.")


def test_its_own_uncommitted_lines_do_not_block_the_second_week(nlu, project):
    nlu.add_answer("parking", "Behind the building.")
    add(nlu, ROOM, PARKING)
    # Somebody commits another change to the same file, around those lines.
    git(project, "stash", "--include-untracked")
    replace_in(project / "data/nlu.yml", "- hello\n", "- hello\n      - howdy\n")
    commit(project)
    git(project, "stash", "pop")

    add(nlu, TONER)
    assert {ROOM, PARKING, TONER} < set(nlu.read_project().examples)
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
def test_peoples_uncommitted_edits_are_not_touched(nlu, project, file, old, edit):
    add(nlu, ROOM)
    replace_in(project / file, old, edit)
    before = git(project, "diff")
    assert f"uncommitted edits in {file}" in add(nlu, TONER).detail
    assert git(project, "diff") == before


def test_edits_to_files_that_train_nothing_are_not_in_the_way(nlu, project):
    (project / "notes.yml").write_text("todo: more examples\n")
    (project / "data/.nlu.yml.swp").write_text("")
    add(nlu, ROOM)
    assert changed_lines(project) == [f"+{ROOM.text}"]


def test_edits_committed_since_the_last_reading_stand(nlu, project):
    examples = [*nlu.read_project().examples, ROOM]
    replace_in(project / "data/nlu.yml", "- hi\n", "- howdy\n")
    commit(project)
    nlu.write(examples, "The report.")
    assert changed_lines(project) == [f"+{ROOM.text}"]


def test_a_new_intent_waits_until_something_answers_it(nlu, project):
    assert nlu.trainable([ROOM, PARKING]) == [ROOM]
    nlu.add_answer("parking", "Behind the building.")
    assert nlu.trainable([ROOM, PARKING]) == [ROOM, PARKING]

    add(nlu, PARKING)
    assert "Behind the building." in (project / "domain.yml").read_text()
    nlu.read_project()
    git(project, "restore", ".")
    nlu.read_project()
    assert nlu.trainable([PARKING]) == []
