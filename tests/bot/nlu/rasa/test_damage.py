"""autolf's own files about a Rasa project, damaged."""

import pytest

from bot.nlu.rasa.models import KeptModels, fingerprint_of
from tests.bot.nlu.rasa.edits import PARKING, ROOM, TONER, changed_lines
from tests.bot.nlu.rasa.stand_in import model_file
from tests.rasa import commit

damaged_json = pytest.mark.parametrize("damage", [b"", b'["ab', b"\xff\0", b"null", b'{"a": 1}'])
damaged_model = pytest.mark.parametrize(
    "damage", [lambda _: b"junk", lambda whole: whole[:-4], lambda whole: whole[:-8] + bytes(8)]
)


@pytest.fixture
def nlu(connect, server):
    return connect(server=server.url, deploy="swap", deploy_minutes=0.02)


def add(nlu, example):
    return nlu.write([*nlu.read_project().examples, example], "").detail


@damaged_json
def test_a_lost_record_of_written_lines_is_mended_by_a_commit(nlu, project, tmp_path, damage):
    add(nlu, ROOM)
    (tmp_path / "state/written-lines.json").write_bytes(damage)
    assert "is damaged; look them over and commit them" in add(nlu, TONER)
    commit(project)
    add(nlu, TONER)
    nlu.add_answer("parking", "Behind the building.")
    add(nlu, PARKING)
    assert {f"+{TONER.text}", f"+{PARKING.text}"} < set(changed_lines(project))


def test_what_is_left_of_that_record_still_counts(nlu, tmp_path):
    add(nlu, ROOM)
    ledger = tmp_path / "state/written-lines.json"
    ledger.write_bytes(ledger.read_bytes()[:-2])
    assert "are updated" in add(nlu, TONER)


@damaged_json
def test_an_intent_whose_response_was_lost_waits_for_another(nlu, tmp_path, damage):
    (tmp_path / "state/answers.json").write_bytes(damage)
    assert nlu.trainable([ROOM, PARKING]) == [ROOM]
    assert "are updated" in add(nlu, ROOM)
    nlu.add_answer("parking", "Behind the building.")
    assert nlu.trainable([PARKING]) == [PARKING]


@damaged_json
def test_a_model_that_cannot_be_checked_waits_for_a_training(nlu, project, tmp_path, damage):
    model = model_file(tmp_path / "new.tar.gz", "new")
    (tmp_path / "state/last-trained.json").write_bytes(damage)
    assert "`autolf run retrain`" in nlu.deploy(model).detail
    KeptModels(tmp_path / "state").note_trained(model, fingerprint_of(project, "config.yml", None))
    assert nlu.deploy(model).serving


@damaged_model
def test_a_rollback_installs_only_an_intact_model(nlu, server, project, damage):
    original = model_file(project / "models/theirs.tar.gz", "old").path
    whole = original.read_bytes()
    old = nlu.keep_serving()
    old.path.write_bytes(damage(whole))
    assert nlu.keep_serving().path.read_bytes() == whole

    server.model_id = "new"
    old.path.write_bytes(damage(whole))
    original.unlink()
    assert "is damaged" in nlu.deploy(old, rolling_back=True).detail
    assert not list((project / "models").iterdir())

    original.write_bytes(whole)
    assert nlu.deploy(old, rolling_back=True).serving
    assert (project / "models/autolf-old.tar.gz").read_bytes() == whole
