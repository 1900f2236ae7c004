"""SIGKILL at seeded moments. `KILLS=200 pytest --timeout 0 -s THIS_FILE` is the long version."""

import os
import random
import re
import signal
from collections import Counter
from contextlib import ExitStack, contextmanager
from itertools import count, cycle

import pytest

from bot import jobs
from bot.nlu.rasa.models import read_archive
from bot.nlu.rasa.settings import TOKEN_VARIABLE
from bot.review.saving import decide
from bot.sandbox import Sandbox
from bot.sandbox.hosting import sandbox_workspace, secrets_of
from bot.sandbox.simulation import is_review
from bot.training.data import read_training
from labeling.intents.frozen import FrozenLabeler
from storage.db import (
    decisions,
    job_queue,
    maintenance,
    models,
    predictions,
    review_batches,
)
from storage.db.decisions import APPROVE, Decision
from storage.db.values import key_of
from storage.rasa.reader import read_rasa
from tests.bot.curating import everything_stored
from tests.bot.faults.victim import Fuse, started
from tests.bot.nlu.rasa.edits import changed_lines
from tests.bot.nlu.rasa.stand_in import StandIn, listening, model_file
from tests.rasa import TOKEN, copy_office

pytestmark = pytest.mark.faults

KILLS = int(os.environ.get("KILLS", "24"))
PATIENCE = 180
SERVED = ("serving", "retired")
FORMS = {
    "printer_help": "the printer on floor {} is jammed",
    "book_room": "book a meeting room for {} people",
    "reset_password": "reset my password for account {}",
}


class Ordeal:
    """Each activity runs until it is done or a process has died, and notes what was promised."""

    def __init__(self, workspace, slack, project):
        self.workspace, self.db, self.slack, self.project = workspace, workspace.db, slack, project
        self.sent, self.confirmed = [], set()
        self._numbers, self._intents = count(2), cycle(FORMS)
        self._processes = []

    @contextmanager
    def running(self, lanes, fuse):
        environment = secrets_of(self.slack) | {TOKEN_VARIABLE: TOKEN}
        with started(self.workspace.folder, environment, lanes, fuse) as self._processes:
            self.until(lambda: self.slack.connections)
            yield
        assert {process.exitcode for process in self._processes} == {-signal.SIGKILL}
        self.slack.wait_for(lambda: not self.slack.connections, PATIENCE)

    def until(self, condition):
        """False if a death came first."""
        self.slack.wait_for(lambda: self._has_died() or condition(), PATIENCE)
        return not self._has_died()

    def finish(self, *names):
        def is_done():
            job_queue.hurry(self.db, names)
            assert not [r for name in names if (r := job_queue.record_of(self.db, name)).failures]
            return not job_queue.is_requested(self.db, names)

        return self.until(is_done)

    def traffic(self):
        member, general = self.slack.member, self.slack.general
        new = [member.say(member.dm, self._text()[0], wait=False) for _ in range(2)]
        new.append(member.say(general, f"{self.slack.mention} {self._text()[0]}", wait=False))
        self.sent += new
        return self.until(lambda: all(message.acked for message in new)) and self.finish("parse")

    def labelling(self):
        if self.traffic():
            jobs.Label().request(self.db)
            self.finish("label")

    def approval(self):
        self.labelling()
        maintainer = self.slack.maintainer
        while maintainer.modal:
            maintainer.modal.close()
        maintainer.command("/autolf review 3")
        screen = maintainer.wait_modal(timeout=PATIENCE)
        assert is_review(screen), screen.text
        batch = review_batches.find(self.db, int(screen.data["private_metadata"]), maintainer.id)
        keys = {item.key for item in batch.items if item.is_answered}
        if screen.submit().acked:
            self.confirmed |= keys
        decided = keys & set(self.db.column("SELECT subject FROM decisions"))
        assert decided in (keys, set())

    def retraining(self):
        text, intent = self._text()
        [approval] = decide(self.db, [Decision("query", key_of(text), APPROVE, text, intent)], "U1")
        self.confirmed.add(approval.subject)
        jobs.Retrain().request(self.db)
        if self.finish("retrain", "deploy") and (offered := models.latest(self.db, "offered")):
            jobs.Deploy(model=offered.id).request(self.db)
            self.finish("deploy")

    def rollback(self):
        self.retraining()
        [*_, earlier, left] = (m for m in models.history(self.db) if m.state in SERVED)
        self.rolled_back = left.id, earlier.id
        jobs.Rollback(model=left.id).request(self.db)
        self.finish("rollback")

    def check_rollback(self):
        """After a restart it is whole: the model, the decisions, the files and the report."""
        left, earlier = self.rolled_back
        assert self.finish("rollback")
        assert self.workspace.nlu.serving() == models.latest(self.db, "serving").id == earlier
        training = read_training(self.workspace)
        known = {example.text for example in models.examples_of(self.db, earlier)}
        assert {example.text for example in training.data.examples} >= known
        held = {a.text for a in decisions.approvals(self.db) if a.held}
        assert held == {example.text for example in models.examples_of(self.db, left)} - known
        assert not held & {example.text for example in training.files.examples}
        assert "Rolled back." in everything_stored(self) + str(self.slack.calls)
        decisions.release_held(self.db)

    def check(self):
        assert maintenance.damage(self.db) is None
        assert self.db.rows("PRAGMA foreign_key_check") == []
        acked = [message for message in self.sent if message.acked]
        stored = Counter(self.db.column("SELECT ts FROM messages WHERE text IS NOT NULL"))
        assert all(stored[message.ts] == 1 for message in acked)
        assert self.db.value("SELECT max(asked) FROM texts") in (None, 1)
        decided = Counter(self.db.column("SELECT subject FROM decisions"))
        assert self.confirmed <= decided.keys()
        assert set(decided.values()) <= {1}

        assert sum(model.state == "serving" for model in models.history(self.db)) <= 1
        for path in self.workspace.state.glob("models/[!.]*"):
            FrozenLabeler.load(path)
        for folder in (self.workspace.state / "rasa", self.project):
            for path in folder.glob("models/*.tar.gz"):
                read_archive(path)
        lines = changed_lines(self.project)
        assert len(set(lines)) == len(lines)
        assert set(lines) <= {f"+{text}" for text in self.approved()}
        assert {line[1:] for line in lines} <= {e.text for e in read_rasa(self.project).examples}

    def approved(self):
        return {v.text for v in decisions.of_kind(self.db, "query") if v.action == APPROVE}

    def _text(self):
        intent = next(self._intents)
        return FORMS[intent].format(next(self._numbers)), intent

    def _has_died(self):
        return not all(process.is_alive() for process in self._processes)


# Where the fuse burns, what leads there, and the workers that it takes.
EMBEDDED = [
    ("bot.slack.events.store", Ordeal.traffic, ["live"]),
    ("bot.review.planning.label_open_texts", Ordeal.labelling, ["live", "labeler"]),
    ("bot.review.listeners.save_and_go_on", Ordeal.approval, ["live", "labeler"]),
    ("bot.training.retrain.retrain", Ordeal.retraining, ["slow"]),
    ("bot.training.deploy.deploy", Ordeal.retraining, ["slow"]),
    ("bot.training.rollback.roll_back", Ordeal.rollback, ["slow", "rollback"]),
]
RASA = [
    ("bot.answering.parse.parse", Ordeal.traffic, ["live"]),
    ("bot.training.retrain.retrain", Ordeal.retraining, ["slow"]),
    ("bot.training.deploy.deploy", Ordeal.retraining, ["slow"]),
    ("bot.training.rollback.roll_back", Ordeal.rollback, ["slow", "rollback"]),
    *[("bot.nlu.rasa.working_tree:WorkingTree.edit", Ordeal.retraining, ["slow"])] * 2,
]


@pytest.fixture
def ordeal(request, tmp_path, monkeypatch):
    monkeypatch.setenv(TOKEN_VARIABLE, TOKEN)
    project = copy_office(tmp_path / "office")
    settings = {"threshold": 1, "slack": {"messages_per_minute": 10_000}}
    with ExitStack() as stack:
        slack = stack.enter_context(Sandbox(time_limit=PATIENCE, retry_delays=(0, 1, 1)))
        if request.param == "rasa":
            url = stack.enter_context(listening(StandIn().handler()))
            settings["rasa"] = {"server": url, "deploy": "swap", "gate_folds": 1}
            model_file(project / "models/theirs.tar.gz", "old")
        workspace = sandbox_workspace(tmp_path, slack, project, **settings)
        read_training(workspace)
        yield Ordeal(workspace, slack, project)


@pytest.mark.parametrize(
    ("ordeal", "phases"),
    [("embedded", EMBEDDED), ("rasa", RASA)],
    indirect=["ordeal"],
    ids=["embedded", "rasa"],
)
def test_no_kill_loses_doubles_or_half_writes_anything(ordeal, phases):
    chance, lengths, struck = random.Random(0), {}, Counter()
    for function, activity, lanes in cycle(phases):
        # A phase's first run is only measured.
        fuse = Fuse(function, chance.randint(1, lengths[function]) if function in lengths else 0)
        with ordeal.running(lanes, fuse):
            activity(ordeal)
        ordeal.check()
        if activity is Ordeal.rollback:
            with ordeal.running(["rollback"], Fuse()):
                ordeal.check_rollback()
        assert fuse.burnt.value, (function, jobs.Retrain.record(ordeal.db).outcome)
        if 0 < fuse.steps <= fuse.burnt.value:
            struck[function] += 1
        else:
            lengths[function] = fuse.burnt.value
        if struck.total() == KILLS // 2:
            break
    print(dict(struck), len(ordeal.sent), "messages", len(ordeal.confirmed), "decisions")

    with ordeal.running(["live", "slow"], Fuse()):
        ordeal.traffic()
        ordeal.retraining()
    ordeal.check()
    assert predictions.count_unparsed(ordeal.db) == 0
    serving = models.examples_of(ordeal.db, ordeal.workspace.nlu.serving())
    assert ordeal.approved() <= {example.text for example in serving}
    told = everything_stored(ordeal) + str(ordeal.slack.calls)
    deployed = [m for m in models.history(ordeal.db) if m.state not in ("offered", "passed_over")]
    for model in deployed[1:]:
        assert re.search(f"Deployed.{{,400}}{re.escape(model.report[:60])}", told), model
    if ordeal.workspace.config.rasa:
        assert {line[1:] for line in changed_lines(ordeal.project)} == ordeal.approved()
