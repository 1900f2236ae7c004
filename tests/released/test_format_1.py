"""What the first release stored still opens, whole.

format-1.tar.xz was made by commit 46127a4 from model-written texts. It holds a workspace with three
models, a renamed intent, approvals, a move, an answer, a written rule and a waiting job; a backup
of that; a labeler of each recipe; and what that release exported, parsed and labelled.
"""

import json
import tarfile
from pathlib import Path
from unittest.mock import ANY

import pytest

from bot.jobs import runner
from bot.labeler import fitting
from bot.training.data import read_training
from bot.workspace import Workspace
from storage.db import answers, functions, maintenance, models
from tests.support import autolf, parse_jsonl

# From ONNX Runtime 1.24 to 1.32, these confidences move by up to 0.015, in the first release too.
ROUNDING = 0.02


def unpack(archive, folder):
    with tarfile.open(archive) as opened:
        opened.extractall(folder, filter="data")
    return folder


@pytest.fixture
def released(tmp_path):
    return unpack(Path(__file__).with_name("format-1.tar.xz"), tmp_path)


@pytest.fixture(params=["workspace", "backup"])
def workspace(request, released, monkeypatch):
    if request.param == "backup":
        unpack(released / "backup.tar.gz", released / "backup")
    monkeypatch.chdir(released / request.param)
    return Workspace()


def by_text(rows):
    return sorted(rows, key=lambda row: row["text"])


def test_it_exports_and_parses_as_it_did(workspace, released):
    assert maintenance.damage(workspace.db) is None
    for what in ("training", "approvals", "queries"):
        exported = parse_jsonl(autolf("export", "--what", what).stdout)
        assert by_text(exported) == by_text(parse_jsonl((released / f"{what}.jsonl").read_text()))
    parsed = json.loads((released / "parsed.json").read_text())
    assert [[p.intent, p.confidence] for p in workspace.nlu.parse(list(parsed))] == [
        [intent, pytest.approx(confidence, abs=ROUNDING)] for intent, confidence in parsed.values()
    ]
    assert answers.by_intent(workspace.db) == {"payroll": "Ask the payroll team."}
    assert [rule.name for rule in functions.chosen(workspace.db)] == ["word:toner->printer"]


def test_its_waiting_retraining_runs_and_betters_the_classifier(workspace):
    before = len(models.history(workspace.db))
    assert runner.run_requested(workspace, "slow")
    assert len(models.history(workspace.db)) == before + 1


def test_it_rolls_back_with_the_approvals_and_the_move_of_its_last_week(workspace):
    earlier = models.latest(workspace.db, "retired")
    assert "14 decisions are held back" in autolf("rollback").stdout
    assert workspace.nlu.serving() == earlier.id
    examples = read_training(workspace).data.examples
    assert set(examples) == set(models.examples_of(workspace.db, earlier.id))


def test_the_labeler_of_its_workspace_needs_no_new_fit(released):
    labeler = fitting.current(Workspace(released / "workspace"))
    assert labeler.label(["the toner ran out"])[0].intent == "printer"


@pytest.mark.parametrize("recipe", ["default", "paper"])
def test_a_saved_labeler_labels_as_it_did(released, recipe):
    labelled = autolf("label", released / "unseen.txt", "--model", released / recipe).stdout
    stored = parse_jsonl((released / f"{recipe}.jsonl").read_text())
    for row in stored:
        row["confidence"] = pytest.approx(row["confidence"], abs=ROUNDING)
        if row["confidence"] == 0.5:  # on the line between unknown and unsure
            row["status"] = ANY
    assert parse_jsonl(labelled) == stored
