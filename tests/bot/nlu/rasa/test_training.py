import subprocess
import sys
import time

import psutil
import pytest
import yaml

from bot.nlu.interface import TrainingFailed
from bot.nlu.rasa.assistant import _without_texts
from labeling.examples import Entity, Example
from tests.bot.nlu.rasa.edits import ROOM, replace_in
from tests.bot.nlu.rasa.stand_in import model_file, trains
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


@pytest.mark.parametrize("ending", ["divorce", "div"])
def test_the_reason_quotes_no_annotated_example_whole_or_cut_short(ending):
    example = Example("book Oak for my divorce", "book_room", (Entity(5, 8, "room", "Oak"),))
    cause = f"cannot read book [Oak](room) for my {ending}"
    assert _without_texts(cause, [example]) == "cannot read …"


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


WRAPPED_ERROR = """\
2027-01-04 11:42:03 INFO     rasa.engine.training.hooks  - Starting to train component 'Counts'.
2027-01-04 11:42:03 WARNING  rasa.nlu.featurizers  - Unable to train CountVectorizer.
Traceback (most recent call last):
  File "graph.py", line 496, in __call__
AttributeError: no attribute 'vocabulary_'.

The above exception was the direct cause of the following exception:

Traceback (most recent call last):
  File "graph.py", line 503, in __call__
rasa.engine.exceptions.GraphComponentException: Error running graph component for node Counts.
"""


def test_a_components_failure_comes_with_its_root_cause(connect, tmp_path):
    (tmp_path / "output").write_text(WRAPPED_ERROR)
    with pytest.raises(TrainingFailed) as failure:
        train(connect(command=f"cat {tmp_path}/output; false"))
    assert (
        "for node Counts. The cause: AttributeError: no attribute 'vocabulary_'. "
        "Rasa's last warning: Unable to train CountVectorizer.\n"
    ) in str(failure.value)


def test_broken_test_stories_are_named_where_they_lie(connect, project, tmp_path, monkeypatch):
    monkeypatch.setattr("bot.nlu.rasa.scratch.ScratchCopy.serve", lambda _: None)
    stories = project / "tests/test_stories.yml"
    stories.write_text('stories:\n- story: "a\n')
    nlu = connect(command=trains(tmp_path))
    for job in (nlu.check_training, lambda: nlu.trial(nlu.read_project().examples, [])):
        with pytest.raises(TrainingFailed, match=f"^{stories}, line"):
            job()


def test_a_broken_config_is_named_where_it_lies(connect, project):
    (project / "other.yml").write_text('language: "en\n')
    with pytest.raises(TrainingFailed, match=f"^{project}/other.yml, line"):
        connect(command="true", config="other.yml").check_training()


@pytest.mark.parametrize(
    ("config", "epochs"),
    [
        ("pipeline: [name: ResponseSelector]\npolicies: [{name: TEDPolicy, epochs: 90}]", [1, 1]),
        ("pipeline: [{name: DIETClassifier, epochs: many}]\npolicies: []", ["many"]),
        ("pipeline:\n", [None, None, 1, None, None]),
    ],
)
def test_doctor_trains_for_one_epoch(connect, project, tmp_path, config, epochs):
    (project / "config.yml").write_text(f"language: no\n{config}")
    connect(command=f"cp config.yml {tmp_path}/seen; {trains(tmp_path)}").check_training()
    seen = (tmp_path / "seen").read_text()
    components = [*yaml.safe_load(seen)["pipeline"], *yaml.safe_load(seen)["policies"]]
    assert [component.get("epochs") for component in components] == epochs
    assert seen.startswith("language: no\n")
