import json

import pytest

from bot.slack import acks
from bot.training.retrain import LAST_VERDICT
from bot.workspace import Workspace
from labeling.encoder import DEFAULT_ENCODER
from tests.bot.training.test_retraining import NEW_FORMS, OLD_FORMS, texts
from tests.ports import free_address
from tests.running import example_rows
from tests.support import autolf, parse_jsonl, write_jsonl


def test_simulate_reads_no_more_than_it_may_and_gives_traffics_own_text_and_labels(tmp_path):
    seed = {name: some[:2] for name, some in texts(OLD_FORMS).items()}
    odd = {"printer": ["*toner* <low> & _out_"], "weather": ["will it rain", "is it sunny"]}
    traffic = [*example_rows(texts(NEW_FORMS)), *example_rows(odd), *example_rows(odd)]
    result = autolf(
        "simulate",
        write_jsonl(tmp_path / "traffic.jsonl", traffic),
        *("--train", write_jsonl(tmp_path / "seed.jsonl", example_rows(seed))),
        *("--test", write_jsonl(tmp_path / "test.jsonl", example_rows(texts(OLD_FORMS)))),
        *("--reads", 25),
    )
    *approved, counts = parse_jsonl(result.stdout)
    assert (counts["sent"], counts["logged"], counts["read"]) == (106, 106, 25)
    assert counts["approved"] == len(approved)
    read = [{"text": row["text"], "intent": row["intent"]} for row in approved if row["read"]]
    assert 20 <= len(read) <= 25
    assert all(row in traffic and row["intent"] != "weather" for row in read)
    assert counts["accuracy_after"] >= counts["accuracy_before"] > 0.25


def simulate_a_week(tmp_path, reads, *options):
    seed = {name: some[:2] for name, some in texts(OLD_FORMS).items()}
    traffic = write_jsonl(tmp_path / "traffic.jsonl", example_rows(texts(NEW_FORMS)))
    train = write_jsonl(tmp_path / "seed.jsonl", example_rows(seed))
    keep = ("--keep", tmp_path / "week")
    return autolf("simulate", traffic, "--train", train, "--reads", reads, *keep, *options)


def test_a_maintainer_slips_and_the_workspace_is_kept(tmp_path, monkeypatch):
    *approved, counts = parse_jsonl(simulate_a_week(tmp_path, 60, "--slips", 0.5).stdout)
    truth = {row["text"]: row["intent"] for row in example_rows(texts(NEW_FORMS))}
    read = [row["intent"] != truth[row["text"]] for row in approved if row["read"]]
    assert 0.3 < sum(read) / len(read) < 0.7
    assert counts["verdict"] == LAST_VERDICT.get(Workspace(tmp_path / "week").db) is not None
    assert "is not empty" in simulate_a_week(tmp_path, 1).stderr
    monkeypatch.chdir(tmp_path / "week")
    assert 0 < json.loads(autolf("report", "--json").stdout)["checked"] <= 12
    assert len(parse_jsonl(autolf("ask", tmp_path / "traffic.jsonl").stdout)) == len(truth)


@pytest.fixture
def behind_a_proxy(encoder, monkeypatch):
    """It takes no connection, so the sandbox must be reached without it."""
    for name in ("HTTPS_PROXY", "http_proxy"):
        monkeypatch.setenv(name, f"http://{free_address()}")
    monkeypatch.setenv("no_proxy", "intranet.example")


def test_a_careless_maintainer_leaves_no_evidence(tmp_path, monkeypatch, behind_a_proxy):
    counts = parse_jsonl(simulate_a_week(tmp_path, 10, "--reviewer", "careless").stdout)[-1]
    assert counts["read"] == 10
    monkeypatch.chdir(tmp_path / "week")
    report = json.loads(autolf("report", "--json").stdout)
    assert (report["checked"], report["accuracy"]) == (0, None)


def test_a_test_file_that_shares_no_intent_with_the_examples_is_named(tmp_path):
    seed = write_jsonl(tmp_path / "seed.jsonl", example_rows({"printer": ["no toner"]}))
    test = write_jsonl(tmp_path / "test.jsonl", example_rows({"weather": ["will it rain"]}))
    result = autolf("simulate", seed, "--train", seed, "--test", test, "--reads", 1)
    assert result.exit_code == 1
    assert f"{test}: no row has an intent of the examples" in result.stderr


def simulate_in_japanese(tmp_path):
    topics = ["カードを止めてください", "返金をお願いします", "残高を教えて", "住所を変えたい"]
    # Each message asks for everything, so that the NLU is unsure of it.
    rows = [
        {"text": f"{chr(0x4E00 + number) * 9}{''.join(topics) * 6}", "intent": topics[number % 4]}
        for number in range(30)
    ]
    traffic = write_jsonl(tmp_path / "traffic.jsonl", rows)
    examples = {topic: [topic, f"{topic}ね"] for topic in topics}
    seed = write_jsonl(tmp_path / "seed.jsonl", example_rows(examples))
    return autolf("simulate", traffic, "--train", seed, "--reads", 20, "--encoder", DEFAULT_ENCODER)


def test_screens_too_large_for_an_ack_are_reviewed_to_the_end(tmp_path):
    assert parse_jsonl(simulate_in_japanese(tmp_path).stdout)[-1]["read"] == 20


def test_simulate_fails_when_slack_refuses_something(tmp_path, monkeypatch):
    monkeypatch.setattr(acks, "fits", lambda payload: True)
    result = simulate_in_japanese(tmp_path)
    assert result.exit_code == 1
    assert "Slack would refuse" in result.stderr and "message_too_big" in result.stderr


def test_on_real_traffic_reviewing_improves_the_nlu(shared, tmp_path):
    folder = shared / "data/intents/banking77"
    rows = parse_jsonl((folder / "train.jsonl").read_text())[::5]
    result = autolf(
        *("simulate", write_jsonl(tmp_path / "traffic.jsonl", rows), "--reads", 100),
        *("--train", folder / "train_5.jsonl", "--test", folder / "test.jsonl"),
        *("-o", tmp_path / "approved.csv"),
    )
    counts = json.loads(result.stdout)
    assert counts["logged"] == len(rows)
    assert counts["accuracy_after"] > counts["accuracy_before"] + 0.01
