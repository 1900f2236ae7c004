"""Training and its safeguards, wherever the domain lies, and for Rasa Pro."""

import shutil
import stat
import tarfile

import pytest
import yaml
from pydantic import ValidationError

from bot import jobs
from bot.jobs import runner
from bot.nlu.interface import TrainingFailed
from bot.nlu.rasa.models import KeptModels, fingerprint_of
from bot.nlu.rasa.settings import RasaSettings
from bot.service.backup import back_up
from labeling.errors import InputError
from storage.db import messages
from tests.bot.nlu.rasa.edits import PARKING, ROOM, changed_lines, faults, replace_in
from tests.bot.nlu.rasa.stand_in import model_file, trains
from tests.rasa import commit, git, move_domain_into_data
from tests.tracker_store import empty_store, save, slot, user

ENDPOINTS = """\
defaults: &keys
  api_key: ${LLM_KEY}
tracker_store: {type: SQL, password: store-password}
event_broker: {type: file}
action_endpoint: {url: "http://127.0.0.1:1/webhook"}
nlg: {url: "http://127.0.0.1:1/nlg"}
model_groups:
  - id: embeddings
    models:
      - provider: self-hosted
        <<: *keys
      - api_key: "key-in-the-file"
"""
ENV = "RASA_LICENSE=licence-of-the-tests\nexport SLACK_BOT_TOKEN=ours\nLLM_KEY='key-of-the-tests'\n"


def train(nlu, *examples):
    return nlu.train([*nlu.read_project().examples, ROOM, *examples])


@pytest.fixture
def seen_by_rasa(connect, tmp_path):
    """Trains with a new intent, and gives the folder and the arguments that Rasa got."""

    def run(**settings):
        seen = tmp_path / "seen"
        nlu = connect(command=f'cp -a "$PWD" {seen}; echo > {seen}/arguments', **settings)
        nlu.add_answer("parking", "Park behind the building.")
        with pytest.raises(TrainingFailed, match="wrote no model"):
            train(nlu, PARKING)
        return seen, (seen / "arguments").read_text().split()

    return run


def move_domain(project, place):
    (project / place).parent.mkdir(exist_ok=True)
    (project / "domain.yml").rename(project / place)
    commit(project)


@pytest.mark.parametrize(
    ("place", "settings", "passed"),
    [
        ("data/domain.yml", {}, "data"),
        ("bot/office.yml", {}, "bot"),
        ("bot/office.yml", {"domain": "bot/office.yml"}, "bot/office.yml"),
        (
            "bot/office.yml",
            {"train_options": ["--force", "-d", "bot/office.yml"]},
            "bot/office.yml",
        ),
        ("bot/office.yml", {"train_options": ["--domain=PROJECT/bot"]}, "bot"),
        ("../office.yml", {"domain": "../office.yml"}, "autolf-domain.yml"),
        (".bot/office.yml", {"domain": ".bot"}, "autolf-domain"),
    ],
)
def test_rasa_is_given_a_copy_of_the_domain(project, seen_by_rasa, place, settings, passed):
    move_domain(project, place)
    options = [o.replace("PROJECT", str(project)) for o in settings.get("train_options", [])]
    seen, arguments = seen_by_rasa(**settings | {"train_options": options})

    others = [option for option in options if option == "--force"]
    assert arguments == ["train", "--domain", passed, *others, "--fixed-model-name", "candidate"]
    copy = seen / passed if (seen / passed).is_file() else seen / passed / (project / place).name
    assert "parking" in yaml.safe_load(copy.read_text())["intents"]
    assert "parking" not in (project / place).read_text()


def test_two_domains_in_the_settings_are_refused():
    with pytest.raises(ValidationError, match="keep one"):
        RasaSettings(domain="a", train_options=["--domain", "b"])


@pytest.mark.parametrize("place", ["data/domain.yml", "bot/office.yml", "../office.yml"])
def test_edits_of_the_domain_hold_up_writing_and_outdate_a_model(
    connect, project, server, tmp_path, place
):
    (project / ".git").rename(tmp_path / ".git")
    (tmp_path / ".gitignore").write_text("state/\n*.tar.gz\n")
    move_domain(project, place)
    named = place if ".." in place else None
    nlu = connect(server=server.url, deploy="swap", domain=named)
    model = model_file(tmp_path / "new.tar.gz", "new")
    KeptModels(tmp_path / "state").note_trained(model, fingerprint_of(project, "config.yml", named))
    assert nlu.deploy(model).serving

    replace_in(project / place, "office desk", "TODO")

    writing = nlu.write([*nlu.read_project().examples, ROOM], "")
    assert f"uncommitted edits in {place}" in writing.detail
    assert "changed after its training" in nlu.deploy(model).detail


def test_with_rules_and_no_domain_nothing_is_trained_or_written(connect, project):
    (project / "domain.yml").unlink()
    commit(project)
    nlu = connect(command="true")
    with pytest.raises(InputError, match="no domain was found"):
        nlu.trainable([PARKING])
    with pytest.raises(TrainingFailed, match="no domain was found"):
        train(nlu)
    assert "no domain was found" in nlu.write([*nlu.read_project().examples, ROOM], "").detail
    assert changed_lines(project) == []


def test_the_store_is_not_read_while_the_domains_forms_are_unknown(make_bot, project, tmp_path):
    store = empty_store(f"sqlite:///{tmp_path}/rasa.db")
    move_domain_into_data(project)
    bot = make_bot(project, rasa={"tracker_store": str(store.url)})
    save(store, "ann", user("hello"), slot("requested_slot", "fault"), user("the tap drips"))
    shutil.move(project / "data/desk/domain.yml", tmp_path / "desk")
    shutil.move(project / "data/faults/domain.yml", tmp_path / "faults")
    with pytest.raises(InputError, match="no domain was found"):
        bot.run("ingest")
    assert messages.count(bot.db) == 0
    runner.run_now(bot.workspace, jobs.Label())  # needs no domain

    git(project, "restore", ".")
    bot.run("ingest")
    assert bot.db.column("SELECT text FROM messages") == ["hello"]


@pytest.mark.parametrize(("intents", "cause"), [([], "has no intents"), (["greet"], "book_room")])
def test_a_model_without_the_domains_intents_is_a_failure(connect, tmp_path, intents, cause):
    model = model_file(tmp_path / "empty.tar.gz", "empty", intents=intents).path
    with pytest.raises(TrainingFailed, match=cause):
        train(connect(command=f"mkdir models; cp {model} models/candidate.tar.gz; true"))


def test_a_model_whose_domain_has_no_intents_is_never_deployed(connect, server, tmp_path):
    model = model_file(tmp_path / "empty.tar.gz", "empty", intents=[])
    assert "has no intents" in connect(server=server.url, deploy="swap").deploy(model).detail
    assert server.swaps == []


@pytest.mark.rasa
@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("office desk", "front desk", None),
        ("from_entity", "from_nowhere", "invalid slot mapping of type 'from_nowhere'"),
        ("  - text: The fault is noted.", "  - 7", "Failed to validate"),
        ("utter_room:", "utter_rooms:", "'utter_room'"),
        ("  fault_form:", "  other_form:", "'fault_form'"),
        ("char_wb", "chars", "The cause: AttributeError"),
    ],
)
def test_doctor_gives_rasas_own_reason(
    rasa_command, project, tmp_path, monkeypatch, old, new, reason
):
    monkeypatch.setattr("bot.nlu.rasa.doctor._run_command", lambda *_: None)
    for file in ("domain.yml", "config.yml"):
        replace_in(project / file, old, new)
    commit(project)
    found = dict(faults(RasaSettings(command=str(rasa_command)), project, tmp_path / "state"))
    assert reason in found["Rasa trains the project"] if reason else not any(found.values())
    assert git(project, "status", "--short", "--ignored") == ""


def test_doctor_does_not_wait_for_a_retraining(connect, tmp_path):
    retraining = connect(command="true")
    with retraining._scratch_for([]) as scratch:
        connect(command=trains(tmp_path)).check_training()
        assert (scratch.copy / "domain.yml").exists()


def test_rasa_pro_gets_its_licence_and_models_but_nothing_live(project, seen_by_rasa):
    (project / ".env").write_text(ENV)
    (project / "endpoints.yml").write_text(ENDPOINTS)
    (project / "credentials.yml").write_text("rest:\n")
    seen, _ = seen_by_rasa()

    assert (seen / ".env").read_text() == ENV.replace("export SLACK_BOT_TOKEN=ours\n", "")
    endpoints = (seen / "endpoints.yml").read_text()
    assert yaml.safe_load(endpoints) == {"model_groups": yaml.safe_load(ENDPOINTS)["model_groups"]}
    assert "api_key: ${LLM_KEY}\n" in endpoints
    assert not (seen / "credentials.yml").exists()
    for name in (".env", "endpoints.yml"):
        assert stat.S_IMODE((seen / name).stat().st_mode) == 0o600


def test_rasa_pros_secrets_are_in_no_report_or_backup(make_bot, project, tmp_path):
    (project / ".env").write_text(ENV)
    (project / "endpoints.yml").write_text(ENDPOINTS)
    bot = make_bot(project, rasa={"command": "cat .env endpoints.yml; false"})
    secrets = ["licence-of-the-tests", "key-of-the-tests", "key-in-the-file"]
    with pytest.raises(TrainingFailed, match=r"RASA_LICENSE=\[secret\]") as failure:
        train(bot.workspace.nlu)
    assert not [secret for secret in secrets if secret in str(failure.value)]
    assert not list(bot.workspace.state.rglob(".env"))

    with bot.workspace.nlu._scratch_for([]):
        back_up(bot.workspace, tmp_path / "backup.tar.gz")
    bot.workspace.nlu.close()
    with tarfile.open(tmp_path / "backup.tar.gz") as backup:
        content = b"".join(backup.extractfile(file).read() for file in backup if file.isfile())
    assert not [secret for secret in secrets if secret.encode() in content]
