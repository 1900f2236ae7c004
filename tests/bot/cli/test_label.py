import os
import shutil
import signal
import socket
import subprocess
import sys
from itertools import product

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from bot.bulk import files, stream
from labeling.intents import Labeler
from tests.support import ROOT, autolf, parse_jsonl, write_jsonl

pytestmark = pytest.mark.xdist_group("label")

REQUESTS = {
    "password": ["reset my password", "I forgot my password", "change my login password"],
    "printer": ["the printer is jammed", "the printer has no toner", "I cannot print"],
    "leave": ["book a holiday", "I want a day off", "request vacation days"],
}
OPENINGS = ["", "hi", "hello", "hey", "please", "ok", "so", "well", "sorry", "team", "um", "also"]
CLOSINGS = ["", "thanks", "today", "now", "again", "please", "soon", "asap"]
PHRASES = [phrase for phrases in REQUESTS.values() for phrase in phrases]
TRAFFIC = [" ".join(parts).strip() for parts in product(OPENINGS, PHRASES, CLOSINGS)]
NEW = TRAFFIC[::7]
HISTORY = [text for text in TRAFFIC if text not in NEW]


def pool_of(folder, texts, name="pool.jsonl"):
    return write_jsonl(folder / name, [{"text": text} for text in texts])


def label(*arguments):
    result = autolf("label", *arguments)
    assert result.exit_code == 0, result.output
    return parse_jsonl(result.stdout)


@pytest.fixture(scope="module")
def seed(tmp_path_factory):
    rows = [{"text": text, "intent": name} for name, texts in REQUESTS.items() for text in texts]
    return write_jsonl(tmp_path_factory.mktemp("seed") / "seed.jsonl", rows)


@pytest.fixture(scope="module")
def fitted(seed):
    """The saved labeler's folder, and the rows that fitting gave."""
    folder = seed.parent / "model"
    return folder, label(pool_of(seed.parent, HISTORY), "--train", seed, "--save", folder)


@pytest.fixture
def model(fitted):
    return fitted[0]


def test_each_row_gets_a_label_in_order_and_labels_in_the_pool_change_nothing(seed, tmp_path):
    texts = ["the printer is broken", "", "my password expired", "the printer is broken"]
    rows = label(pool_of(tmp_path, texts), "--train", seed)
    assert [(row["text"], row["intent"]) for row in rows] == list(
        zip(texts, ["printer", None, "password", "printer"], strict=True)
    )
    assert list(rows[0]) == ["text", "intent", "confidence", "status", "votes"]
    assert rows[0]["votes"]
    misleading = write_jsonl(tmp_path / "b.jsonl", [{"text": t, "intent": "leave"} for t in texts])
    assert label(misleading, "--train", seed) == rows


def test_a_saved_labeler_gives_its_pool_the_very_same_rows(fitted, tmp_path):
    model, rows = fitted
    assert label(pool_of(tmp_path, HISTORY), "--model", model) == rows


def test_easy_new_texts_are_settled_by_wording_and_exact_encodes_them(model, tmp_path):
    pool = pool_of(tmp_path, [*NEW, "what is the capital of Peru", ""])
    quick, exact = label(pool, "--model", model), label(pool, "--model", model, "--exact")
    assert sum(row["votes"] == ["wording"] for row in quick) > len(NEW) / 4
    assert not any("wording" in row["votes"] for row in exact)
    assert [row["intent"] for row in quick] == [row["intent"] for row in exact]
    assert quick[-2:] == exact[-2:]


def test_a_row_does_not_depend_on_the_rows_beside_it(model, tmp_path):
    together = label(pool_of(tmp_path, NEW), "--model", model, "--exact")
    (alone,) = label(pool_of(tmp_path, NEW[7:8]), "--model", model, "--exact")
    assert alone == together[7] | {"confidence": pytest.approx(together[7]["confidence"], abs=2e-4)}


def test_a_shortcut_left_by_an_earlier_labeler_is_not_used(model, seed, tmp_path):
    renamed = tmp_path / "renamed.jsonl"
    renamed.write_text(seed.read_text().replace('"intent": "', '"intent": "new_'))
    pool = pool_of(tmp_path, HISTORY[:5])
    label(pool, "--train", renamed, "--save", tmp_path / "new")
    shutil.copy(model / "shortcut.safetensors", tmp_path / "new")
    assert {row["intent"] for row in label(pool, "--model", tmp_path / "new")} == {"new_password"}


def test_the_pool_past_what_fitting_holds_is_labelled_too(seed, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "_SIZE_TO_FIT_ON", 2000)
    rows = label(pool_of(tmp_path, NEW[:20]), "--train", seed, "--save", tmp_path / "model")
    assert [row["text"] for row in rows] == NEW[:20]


def test_parquet_goes_in_and_out(model, tmp_path):
    pq.write_table(pa.table({"query": NEW[:5]}), tmp_path / "in.parquet")
    label(tmp_path / "in.parquet", "--model", model, "-o", tmp_path / "out.parquet")
    expected = label(pool_of(tmp_path, NEW[:5]), "--model", model)
    assert pq.read_table(tmp_path / "out.parquet").to_pylist() == expected


def test_an_empty_pool_gives_no_rows_and_still_a_labeler(seed, tmp_path):
    assert label(pool_of(tmp_path, []), "--train", seed, "--save", tmp_path / "model") == []
    (row,) = label(pool_of(tmp_path, ["printer jam"]), "--model", tmp_path / "model")
    assert row["intent"] == "printer"


def test_the_recipe_and_its_thresholds_are_chosen_and_saved(seed, tmp_path):
    options = ["--recipe", "paper", "--set", "min-accuracy=0.9", "--set", 'kinds=["words"]']
    pool = pool_of(tmp_path, ["capital of Peru"])
    assert label(pool, "--train", seed, *options, "--save", tmp_path)[0]["intent"] is None
    recipe = Labeler.load(tmp_path).recipe
    assert (recipe.name, recipe.min_accuracy, recipe.kinds) == ("paper", 0.9, ("words",))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("", "give either --train"),
        ("--train SEED --model MODEL", "give either --train"),
        ("--model MODEL --set sure=0.5", "give either --train"),
        ("--model MODEL --recipe paper", "was fitted with the recipe default"),
        ("--model HERE", "there is no saved labeler here"),
        ("--train SEED --set sure", "is not NAME=VALUE"),
        ("--train SEED --set sure=2", "sure cannot be 2"),
        ("--train EMPTY", "holds no examples"),
        ("--model MODEL -o POOL", "is also an input"),
    ],
)
def test_bad_options_give_one_message(model, seed, tmp_path, options, message):
    pool, empty = pool_of(tmp_path, ["hi"]), pool_of(tmp_path, [], "empty.jsonl")
    paths = {"SEED": seed, "MODEL": model, "HERE": tmp_path, "EMPTY": empty, "POOL": pool}
    result = autolf("label", pool, *(paths.get(word, word) for word in options.split()))
    assert (result.exit_code in (1, 2), result.stdout) == (True, "")
    assert message in result.stderr


def test_a_bad_line_late_in_the_pool_leaves_no_file(model, tmp_path):
    pool = pool_of(tmp_path, [*HISTORY * 15, ["not", "text"]])
    result = autolf("label", pool, "--model", model, "-o", tmp_path / "out.csv")
    assert f"pool.jsonl, line {len(HISTORY) * 15 + 1}: 'text' must be text" in result.stderr
    assert list(tmp_path.iterdir()) == [pool]


def test_a_saved_labeler_needs_no_heavy_library(model, tmp_path):
    arguments = ["label", pool_of(tmp_path, ["no toner left"]), "--model", model]
    command = [sys.executable, "-X", "importtime", "-m", "bot", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=True, cwd=ROOT)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "onnxruntime" in imported
    assert not imported & {"torch", "sklearn", "pandas", "pyarrow", "distributed", "onnx"}


@pytest.mark.faults
def test_every_row_comes_once_when_a_dask_worker_is_killed(model, tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr(stream, "_PARTITION_SIZE", 8000)
    texts = [f"{text} ticket {number}" for number, text in enumerate(NEW * 4)] + NEW[:1] * 3
    pool, output, killed = pool_of(tmp_path, texts), tmp_path / "out.jsonl", []

    class Killer(distributed.SchedulerPlugin):
        """Once results flow, kills a worker that has just been given a partition."""

        finished = 0

        def transition(self, key, start, finish, *args, **kwargs):
            self.finished += finish == "memory"
            if finish == "processing" and self.finished >= 3 and not killed:
                name = cluster.scheduler.tasks[key].processing_on.name
                killed.append(cluster.workers[name].pid)
                os.kill(killed[0], signal.SIGKILL)

    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    quiet = {"scheduler_kwargs": {"dashboard": False}, "local_directory": tmp_path}
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, **loopback, **quiet
    ) as cluster:
        cluster.scheduler.add_plugin(Killer())
        label(pool, "--model", model, "--dask", cluster.scheduler_address, "-o", output)
        assert not [name for name in cluster.scheduler.worker_plugins if "autolf" in name]
    assert len(killed) == 1
    assert parse_jsonl(output.read_text()) == label(pool, "--model", model)


def test_an_absent_scheduler_is_named(model, tmp_path, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr("bot.bulk.cluster._CONNECT_SECONDS", 0.2)
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unanswered.getsockname()[1]}"
        result = autolf("label", pool_of(tmp_path, ["hi"]), "--model", model, "--dask", address)
    assert result.exit_code == 1
    assert f"{address}: no Dask scheduler answers there" in result.stderr
