"""Backups, errors on the command line, secrets in errors, and shell completion."""

import os
import resource
import sqlite3
import subprocess
import sys
import tarfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from bot import jobs
from bot.jobs import runner
from bot.sandbox import Post
from bot.training.data import read_training
from bot.workspace import Workspace
from storage.db import connection, maintenance, messages
from tests.bot.curating import approve, everything_stored
from tests.running import Bot
from tests.support import autolf


def test_a_backup_made_during_traffic_restores_a_working_bot(
    make_bot, slack, tmp_path, monkeypatch
):
    bot = make_bot(connect=False, slack={"messages_per_minute": 1000})
    monkeypatch.chdir(bot.workspace.folder)
    with bot.connected(), ThreadPoolExecutor() as pool:
        bot.ask("give me a refund now", "hello friend")
        approve(bot, {"hello friend": "greet"})
        posts = (Post(slack.member, slack.member.dm, f"order {n}") for n in range(150))
        traffic = pool.submit(slack.say_all, posts, 1)
        before = slack.wait_for(lambda: (n := messages.count(bot.db)) > 5 and n)
        archive = Path(autolf("backup", tmp_path).stdout.strip())
        assert traffic.result().acked == 150
    assert archive.stat().st_mode & 0o777 == 0o600

    (tmp_path / "restored").mkdir()
    subprocess.run(["tar", "xzf", archive], cwd=tmp_path / "restored", check=True)
    restored = Bot(Workspace(tmp_path / "restored"), slack)
    assert restored.db.path.stat().st_mode & 0o777 == 0o600
    assert restored.db.value("PRAGMA journal_mode") == "wal"
    assert maintenance.damage(restored.db) is None
    assert before <= messages.count(restored.db) == restored.db.value("SELECT count(*) FROM texts")
    assert read_training(restored.workspace) == read_training(bot.workspace)
    assert len(list(restored.workspace.state.glob("models/*"))) == 1
    texts = ["money back please"]
    assert restored.workspace.nlu.parse(texts) == bot.workspace.nlu.parse(texts)
    with restored.connected():
        restored.ask("please block my card now")
        assert "block my card" in restored.open("/autolf review freeze_card").text


def test_a_backup_overwrites_nothing_and_leaves_one_file(make_bot, monkeypatch):
    monkeypatch.chdir(make_bot(None, connect=False).workspace.folder)
    assert "overwrites nothing" in autolf("backup", "autolf.db").stderr
    before = set(Path().iterdir())
    autolf("backup")
    [archive] = set(Path().iterdir()) - before
    with tarfile.open(archive) as opened:
        assert sorted(opened.getnames()) == [".autolf", "autolf.db", "autolf.toml"]


def test_a_full_disk_gives_one_message_and_nothing_half_done(make_bot):
    bot = make_bot(None, connect=False)
    folder = bot.workspace.folder
    (folder / "backlog.txt").write_text("".join(f"question {n}\n" for n in range(3000)))
    before = set(folder.rglob("*"))
    for arguments in (["import", "backlog.txt"], ["backup"]):
        result = subprocess.run(
            [sys.executable, "-m", "bot", *arguments],
            cwd=folder,
            capture_output=True,
            text=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000)),
        )
        assert result.returncode == 1
        assert result.stderr.startswith("Error: ") and "disk may be full" in result.stderr
    assert set(folder.rglob("*")) == before
    assert messages.count(bot.db) == 0


def test_a_locked_database_gives_a_message(make_bot, monkeypatch):
    monkeypatch.chdir(make_bot(None, connect=False).workspace.folder)
    monkeypatch.setattr(connection, "_BUSY_SECONDS", 0.01)
    with closing(sqlite3.connect("autolf.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        assert "another program has held it" in autolf("run", "summary").stderr
        assert autolf("status").exit_code == 0


def test_a_token_that_an_error_quotes_is_not_stored_or_printed(make_bot, monkeypatch):
    def fail(*_):
        raise OSError("refused: Bearer xoxb-12-ab for https://x:hunter2hunter2@example.org")

    bot = make_bot(None, connect=False)
    monkeypatch.chdir(bot.workspace.folder)
    monkeypatch.setenv("GITHUB_TOKEN", "hunter2hunter2")
    monkeypatch.setattr("bot.insight.summary.send_summary", fail)
    for _ in range(runner.FAILURES_BEFORE_TELLING):
        printed = autolf("run", "summary").stderr
    assert "Bearer [token] for https://x:[GITHUB_TOKEN]@" in printed
    assert jobs.Summary.record(bot.db).outcome in printed
    assert not any(secret in everything_stored(bot) for secret in ("xoxb-12", "hunter2"))


def test_bash_completes_commands_options_and_choices():
    script = """
    eval "$(_AUTOLF_COMPLETE=bash_source autolf)"
    try() { COMP_WORDS=(autolf "$@"); COMP_CWORD=$#; COMPREPLY=(); _autolf_completion autolf
            echo "${COMPREPLY[@]}"; }
    try doc; try status --j; try run ret
    """
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["bash", "-c", script], env=os.environ | {"PATH": path}, capture_output=True, text=True
    )
    assert done.stdout.split() == ["doctor", "--json", "retrain"]
