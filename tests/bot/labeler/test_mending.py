"""What can be derived is built again, and the encoders in use are all tried."""

import os
import shutil
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

from bot import jobs
from bot.jobs.runner import run_now
from bot.labeler import fitting
from bot.labeler.state import LABELER_STATE
from bot.sandbox.hosting import secrets_of
from bot.workspace import Workspace
from labeling.encoder import DEFAULT_ENCODER, INT8, hub, load_encoder
from labeling.intents import Labeler
from labeling.intents.frozen import FrozenLabeler
from storage.db import answers, chat, models, vectors
from storage.db.values import key_of
from tests.bot.curating import log
from tests.bot.reports.steps import BUG, REQUESTS
from tests.damage import DAMAGE
from tests.running import Bot
from tests.support import ROOT, autolf

ASKED = "give me a refund now"


@pytest.fixture
def bot(make_bot):
    bot = make_bot(connect=False)
    log(bot, [ASKED])
    bot.run("parse")
    bot.run("generate")
    return bot


def restarted(bot):
    return Bot(Workspace(bot.workspace.folder), bot.slack)


def labeler_file(bot):
    return fitting.folder(bot.workspace) / "labeler.safetensors"


def saved_intent(bot):
    return Labeler.load(fitting.folder(bot.workspace)).label([ASKED])[0].intent


@pytest.mark.parametrize("job", ["generate", "label"])
def test_a_damaged_labeler_is_fitted_again(bot, job):
    for harm in DAMAGE.values():
        for process in (bot, restarted(bot)):
            harm(labeler_file(bot))
            assert "nothing has changed" not in run_now(process.workspace, jobs.BY_NAME[job]())
            assert saved_intent(bot) == "refund"
    assert "nothing has changed" in restarted(bot).run("generate")


def test_a_labeler_that_the_database_does_not_know_is_fitted_again(bot, encoder):
    other = fitting.gather(bot.workspace).data
    other = type(other)(tuple(e for e in other.examples if e.intent != "refund"))
    Labeler.fit(other, [], encoder).save(fitting.folder(bot.workspace))
    restarted(bot).run("label")
    assert saved_intent(bot) == "refund"


def test_a_labeler_from_before_checksums_serves_until_it_is_fitted_again(bot):
    state = LABELER_STATE.get(bot.db)
    released = ("setting", "pool", "generated", "fitted", "encoder")
    LABELER_STATE.put(bot.db, {name: state[name] for name in released})
    assert fitting.current(restarted(bot).workspace).intents
    assert "rules from" in restarted(bot).run("generate")


def test_a_member_gets_a_reply_while_the_labeler_and_the_model_are_damaged(make_bot):
    bot = make_bot(threshold=0.3)
    answers.put(bot.db, "refund", "Five days.", bot.maintainer.id)
    bot.run("generate")
    DAMAGE["flipped"](labeler_file(bot))
    DAMAGE["flipped"](bot.workspace.folder / models.latest(bot.db, "serving").path)
    bot.slack.member.say(bot.slack.member.dm, ASKED)
    run_now(restarted(bot).workspace, jobs.Parse())
    assert bot.db.value("SELECT count(*) FROM replies") == 1
    restarted(bot).work()
    assert saved_intent(bot) == "refund"


def test_a_damaged_labeler_that_a_user_names_is_refused(bot, tmp_path):
    (pool := tmp_path / "pool.txt").write_text(ASKED)
    for name, harm in DAMAGE.items():
        folder = shutil.copytree(fitting.folder(bot.workspace), tmp_path / name)
        harm(folder / "labeler.safetensors")
        result = autolf("label", pool, "--model", folder)
        assert result.exit_code == 1 and str(folder) in result.stderr
        assert "damaged" in result.stderr or "no saved labeler" in result.stderr


def test_a_damaged_model_is_trained_again_as_it_was(bot):
    path = bot.workspace.folder / models.latest(bot.db, "serving").path
    [expected] = bot.workspace.nlu.parse([ASKED])
    for harm in DAMAGE.values():
        harm(path)
        [found] = restarted(bot).workspace.nlu.parse([ASKED])
        assert (found.intent, found.model) == (expected.intent, expected.model)
        assert found.confidence == pytest.approx(expected.confidence, abs=1e-4)
        assert FrozenLabeler.load(path).encoder


@pytest.mark.parametrize(
    "damaged", ["x''", "substr(vector, 1, 768)", "zeroblob(1536)", "zeroblob(1537)", "'text'", "7"]
)
def test_a_damaged_vector_is_made_again(bot, encoder, damaged):
    texts, keys = [ASKED, "hi"], [key_of(ASKED)]
    bot.db.write(f"UPDATE vectors SET vector = {damaged} WHERE key = ?", keys)
    assert np.array_equal(bot.workspace.encoder.encode(texts), encoder.encode(texts))
    [stored] = vectors.fetch(bot.db, encoder.identity, keys).values()
    assert stored == encoder.encode([ASKED]).tobytes()


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("import no_such_package", "no_such_package"),
        ("one = LabelingFunction('one', lambda row: row.txt)", "txt"),
        ("one = LabelingFunction('one', lambda row: 7)", "returned 7"),
        ("one = LabelingFunction('one', lambda row: -1)", None),
    ],
)
def test_doctor_runs_the_functions_file(make_bot, slack, monkeypatch, code, cause):
    folder = make_bot(connect=False, labeler={"functions": "lfs.py"}).workspace.folder
    (folder / "lfs.py").write_text(f"from snorkel.labeling import LabelingFunction\n{code}\n")
    monkeypatch.chdir(folder)
    for name, value in secrets_of(slack).items():
        monkeypatch.setenv(name, value)
    [line] = [
        line for line in autolf("doctor").stdout.splitlines() if " Suggesting intents" in line
    ]
    assert line.startswith("FAULT") and cause in line if cause else line.startswith("ok")


@pytest.fixture
def model(encoder, tmp_path):
    """A copy of the default model's folder."""
    cached = hub.model_file(DEFAULT_ENCODER.removeprefix(INT8), "config.json").parent
    return shutil.copytree(cached, tmp_path / "model")


@pytest.fixture
def offline(make_bot, slack, model, tmp_path):
    """A workspace whose encoder is that folder, and a command line with no hub and no cache."""
    bot = make_bot(None, connect=False, encoder=f"{INT8}{model}")
    environment = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
    environment |= {"HF_HOME": str(tmp_path / "empty"), "HF_HUB_OFFLINE": "1"}
    environment |= {"HF_HUB_DISABLE_TELEMETRY": "1", "PYTHONPATH": str(ROOT), **secrets_of(slack)}

    def run(*arguments):
        command = [sys.executable, "-m", "bot", *arguments]
        folder = bot.workspace.folder
        return subprocess.run(command, env=environment, cwd=folder, capture_output=True, text=True)

    return bot, run


def test_reports_are_drafted_with_the_default_model_from_a_folder(offline):
    bot, run = offline
    for number, text in enumerate([BUG, REQUESTS[0]]):
        chat.keep(bot.db, f"C{number}", "1700000000.000100", None, f"U{number}", text, 0)
    checked = run("doctor")
    assert checked.returncode == 0, checked.stdout
    done = run("run", "reports")
    assert "1 new bug report and 1 new request" in done.stdout, done.stderr


def test_doctor_names_the_encoder_that_reports_lack(offline, model):
    weights = load_file(model / "model.safetensors")
    weights["embeddings.LayerNorm.bias"] += 0.5
    save_file(weights, model / "model.safetensors")
    checked = offline[1]("doctor")
    [fault] = [line for line in checked.stdout.splitlines() if not line.startswith("ok")]
    assert checked.returncode == 1
    assert "bug reports" in fault and DEFAULT_ENCODER.removeprefix(INT8) in fault


def test_a_text_that_is_not_logged_is_encoded_once_and_not_stored(bot):
    model, asked = load_encoder(), []
    counting = SimpleNamespace(
        identity=model.identity, encode=lambda texts: asked.extend(texts) or model.encode(texts)
    )
    encoder, texts = vectors.CachingEncoder(counting, bot.db), ["a part of a message", ASKED]
    assert np.array_equal(encoder.encode(texts), encoder.encode(texts))
    assert asked == texts[:1]
    assert list(vectors.fetch(bot.db, model.identity, [*map(key_of, texts)])) == [key_of(ASKED)]
