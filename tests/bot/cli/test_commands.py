"""The commands that run the bot, on the command line."""

import json
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from storage.rasa.datasets import read_examples
from tests.running import EXAMPLES, example_rows
from tests.support import autolf, parse_jsonl, write_jsonl

BACKLOG = ["give me a refund now", "what is the weather like", "give me a refund now"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("backlog.txt").write_text("\n".join(BACKLOG))


def init(examples=EXAMPLES):
    return autolf("init", "--train", write_jsonl(Path("seed.jsonl"), example_rows(examples)))


def status():
    return json.loads(autolf("status", "--json").stdout)


def test_init_trains_a_first_model_into_a_private_database():
    assert "15 examples of 3 intents" in init().stdout
    assert status()["model"]
    assert stat.S_IMODE(Path("autolf.db").stat().st_mode) == 0o600


def test_init_never_overwrites_a_config():
    init()
    Path("autolf.toml").write_text("threshold = 0.5\n")
    assert "already" in autolf("init").stderr
    assert Path("autolf.toml").read_text() == "threshold = 0.5\n"


def test_init_on_an_unreadable_file_names_it_and_writes_nothing():
    Path("seed.jsonl").write_text('{"text": "hi", "intent": "greet"}\n{"text": \n')
    result = autolf("init", "--train", "seed.jsonl")
    assert result.exit_code == 1
    assert "seed.jsonl" in result.stderr
    assert sorted(path.name for path in Path().iterdir()) == ["backlog.txt", "seed.jsonl"]


@pytest.mark.parametrize("has_settings", [False, True], ids=["a new bot", "a clone of one"])
def test_init_in_a_repository_keeps_the_database_out_of_git(has_settings):
    subprocess.run(["git", "init", "-q"], check=True)
    if has_settings:
        Path("autolf.toml").write_text("threshold = 0.5\n")
    assert autolf("init").exit_code == 0
    assert status()["queries"] == 0
    untracked = subprocess.run(["git", "status", "-s"], capture_output=True, text=True, check=True)
    assert "autolf.toml" in untracked.stdout
    assert "autolf.db" not in untracked.stdout
    assert ".autolf/" not in untracked.stdout


@pytest.mark.parametrize(
    "examples",
    [EXAMPLES, {**EXAMPLES, "lonely": ["just this one"]}, {"refund": EXAMPLES["refund"]}, None],
    ids=["usual", "an intent with one example", "one intent", "no examples"],
)
def test_every_job_runs_on_an_empty_log_and_on_a_backlog(examples):
    assert (init(examples) if examples else autolf("init")).exit_code == 0
    for has_backlog in (False, True):
        if has_backlog:
            assert "3 messages logged" in autolf("import", "backlog.txt").stdout
        for job in ("generate", "label", "summary", "retrain"):
            assert autolf("run", job).exit_code == 0
    found = status()
    assert (found["queries"], found["approved"]) == (3, 0)
    assert found["waiting"] >= 1
    assert found["jobs"]["label"]["last_success"]


def test_a_file_imported_again_adds_only_what_it_has_gained():
    init()
    autolf("import", "backlog.txt")
    Path("backlog.txt").write_text("\n".join([*BACKLOG, "one more"]))
    autolf("import", "backlog.txt")
    assert status()["queries"] == 4


def test_a_file_with_a_fault_at_its_end_imports_nothing():
    init()
    rows = "".join(json.dumps({"text": f"query {n}"}) + "\n" for n in range(1200))
    Path("log.jsonl").write_text(rows + "{oops\n")
    assert "1201" in autolf("import", "log.jsonl").stderr.replace(",", "")
    assert status()["queries"] == 0


@pytest.mark.parametrize("name", ["out.yml", "out.csv", "out.jsonl"])
def test_exported_training_data_reads_back_the_same(name):
    init()
    assert autolf("export", "-o", name).exit_code == 0
    assert set(read_examples(Path(name)).examples) == set(
        read_examples(Path("seed.jsonl")).examples
    )


def test_export_does_not_overwrite_the_training_file():
    init()
    assert "training files" in autolf("export", "-o", "seed.jsonl").stderr


def test_the_log_can_be_exported_with_its_predictions():
    init()
    autolf("import", "backlog.txt")
    rows = parse_jsonl(autolf("export", "--what", "queries").stdout)
    assert [row["text"] for row in rows] == BACKLOG
    assert rows[0]["intent"] == "refund"


def test_serve_names_the_missing_token():
    init()
    result = autolf("serve")
    assert result.exit_code == 1
    assert "SLACK_BOT_TOKEN is not set" in result.stderr


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ("[slack]\nmaintainer = []", "did you mean maintainers?"),
        ('[slack]\nmaintainers = ["@ada"]', "Slack ids"),
        ('[schedule]\nretrain_day = "someday"', "schedule.retrain_day"),
        ('[schedule]\ntime_zone = "Mars/Base"', "schedule.time_zone"),
        ("threshold = ", "line 1"),
    ],
)
def test_a_mistake_in_the_config_is_named(config, cause):
    init()
    Path("autolf.toml").write_text(config + "\n")
    assert cause in autolf("status").stderr


def test_help_status_and_the_service_import_no_heavy_library():
    init()
    script = """
import sys, bot.cli, bot.service.serve
for arguments in (["--help"], ["status"]):
    bot.cli.main(arguments, standalone_mode=False)
sys.exit(" ".join({"torch", "sklearn", "onnxruntime", "pandas"} & sys.modules.keys()) or None)
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
