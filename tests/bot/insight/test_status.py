"""What `/autolf status` says of a job, and what an unknown word gets."""

import re
import subprocess
import sys

import pytest

from bot import jobs
from bot.insight.status import describe, read_status
from bot.jobs import runner
from bot.jobs.wording import ACTIVITIES

STUCK_AUDIT = """
import sys
from pathlib import Path
from bot.curation import audit
from bot.jobs import Audit, runner
from bot.workspace import Workspace

def run(workspace, job):
    print("begun", flush=True)
    sys.stdin.read()

audit.audit_examples = run
runner.run_now(Workspace(Path(sys.argv[1])), Audit())
"""


def audit_line(text):
    return next(line for line in text.splitlines() if "checking the examples" in line)


def test_a_job_is_under_way_while_it_runs_and_not_once_it_is_killed(bot):
    bot.run("audit")
    command = [sys.executable, "-c", STUCK_AUDIT, bot.workspace.folder]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as job:
        assert job.stdout.readline() == b"begun\n"
        bot.maintainer.command("/autolf status")
        running = audit_line(bot.maintainer.wait_message("The live model").text)
        job.kill()
    assert "Under way" in running and "last finished" not in running

    killed = audit_line(describe(bot.workspace))
    assert killed.endswith("stopped before it finished.") and "Under way" not in killed
    bot.run("discover")
    with bot.workspace.lock("curation"):
        assert audit_line(describe(bot.workspace)) == killed

    bot.run("audit")
    assert "last finished" in audit_line(describe(bot.workspace))


def test_the_status_names_no_job_and_no_model_id_but_the_cause_of_a_failure(bot):
    bot.ask("please refund me")
    assert "last finished reading new messages on" in describe(bot.workspace)
    runner.note_failure(bot.workspace, "parse", "the disk is full")
    text = describe(bot.workspace)
    assert re.search(r"failed at reading new messages on .*: the disk is full", text)
    assert "parse" not in text and bot.workspace.nlu.serving() not in text
    assert read_status(bot.workspace)["model"] == bot.workspace.nlu.serving()
    assert ACTIVITIES.keys() <= jobs.BY_NAME.keys()
    runner.note_failure(bot.workspace, "parse", str(TimeoutError()))
    assert "no cause was given" in describe(bot.workspace)


@pytest.mark.parametrize("who", ["maintainer", "member"])
def test_an_unknown_word_is_named_and_the_help_follows(bot, slack, who):
    user = getattr(slack, who)

    def answer(typed):
        before = len(user.ephemerals())
        user.command(f"/autolf {typed}")
        [message] = slack.wait_for(lambda: user.ephemerals()[before:])
        return user.look_at(message).text

    usual = answer("help")
    assert "did not understand" not in usual and answer("") == answer("HELP me") == usual
    puzzled = answer("reveiw 5")
    assert puzzled.startswith("autolf did not understand “reveiw 5”") and usual in puzzled
