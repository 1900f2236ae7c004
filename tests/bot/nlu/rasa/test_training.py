import subprocess
import sys
import time

import psutil
import pytest

from bot.nlu.interface import TrainingFailed
from tests.bot.nlu.rasa.edits import ROOM, replace_in
from tests.bot.nlu.rasa.stand_in import model_file
from tests.rasa import git

# A wrapper whose child ignores polite requests.
HANG = """sh -c 'trap "" TERM; echo $$ > {}; sleep 600' & wait; true"""


def train(nlu):
    return nlu.train([*nlu.read_project().examples, ROOM])


def has_ended(pid_file):
    try:
        process = psutil.Process(int(pid_file.read_text()))
        deadline = time.monotonic() + 60
        while process.status() != psutil.STATUS_ZOMBIE and time.monotonic() < deadline:
            time.sleep(0.05)
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_hung_training_is_ended_with_all_that_it_started(connect, project, tmp_path):
    nlu = connect(command=HANG.format(tmp_path / "pid"), train_minutes=0.02)
    with pytest.raises(TrainingFailed, match="stopped after"):
        train(nlu)
    assert has_ended(tmp_path / "pid")
    assert git(project, "status", "--short", "--ignored") == ""


@pytest.mark.faults
def test_training_does_not_outlive_a_killed_autolf(tmp_path):
    script = (
        "import sys, pathlib; from bot.nlu.rasa.process import running\n"
        "with running(sys.argv[1], [], '.', pathlib.Path('log')) as rasa: rasa.process.wait()"
    )
    pid_file = tmp_path / "pid"
    with subprocess.Popen([sys.executable, "-c", script, HANG.format("pid")], cwd=tmp_path) as job:
        while job.poll() is None and not (pid_file.exists() and pid_file.read_text()):
            time.sleep(0.05)
        job.kill()
    assert has_ended(pid_file)


def test_the_reason_for_a_failure_is_rasas_own_without_users_text(connect):
    output = f"noise\\nYamlSyntaxException: cannot read {ROOM.text} in line 4\\n"
    with pytest.raises(TrainingFailed) as failure:
        train(connect(command=f"printf '{output}'; false"))
    assert "status 1: YamlSyntaxException: cannot read … in line 4" in str(failure.value)


def test_a_missing_command_is_named(connect):
    with pytest.raises(TrainingFailed, match="no-such-rasa"):
        train(connect(command="no-such-rasa"))


def test_an_nlu_only_model_of_a_full_assistant_is_a_failure(connect, tmp_path):
    silent = model_file(tmp_path / "silent.tar.gz", "silent", has_dialogue=False).path
    with pytest.raises(TrainingFailed, match="NLU-only"):
        train(connect(command=f"mkdir models; cp {silent} models/candidate.tar.gz; true"))


def test_rasa_gets_a_copy_with_no_endpoints_links_or_secrets(
    connect, project, tmp_path, monkeypatch
):
    monkeypatch.setenv("SLACK_BOT_TOKEN", "xoxb-secret")
    (project / "endpoints.yml").write_text("tracker_store: {type: SQL}")
    (project / "data/nlu.yml").rename(tmp_path / "linked.yml")
    (project / "data/nlu.yml").symlink_to(tmp_path / "linked.yml")
    (project / "autolf.db-shm").touch()
    seen = tmp_path / "seen"
    note = f'echo "$SLACK_BOT_TOKEN:$RASA_TELEMETRY_ENABLED" > {seen}/variables'
    with pytest.raises(TrainingFailed, match="wrote no model"):
        train(connect(command=f'cp -a "$PWD" {seen}; {note}; echo > {seen}/arguments'))

    assert ROOM.text in (seen / "data/nlu.yml").read_text()
    assert ROOM.text not in (tmp_path / "linked.yml").read_text()
    assert not (seen / "endpoints.yml").exists()
    assert not (seen / "autolf.db-shm").exists()
    assert (seen / "variables").read_text() == ":false\n"
    assert "/" not in (seen / "arguments").read_text()


def test_work_in_progress_is_never_trained_for_deployment(connect, project, server):
    replace_in(project / "domain.yml", "office desk", "TODO")
    with pytest.raises(TrainingFailed, match=r"uncommitted edits in domain\.yml"):
        train(connect(server=server.url, deploy="swap"))
