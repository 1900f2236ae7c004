import re

from tests.labeling.intents.week import TRAFFIC
from tests.support import autolf, parse_jsonl, write_jsonl


def test_evaluate_scores_both_recipes_and_writes_the_report(tmp_path):
    topics = ("bike_storage", "printer_help", "book_room", "vpn_help")
    rows = [{"text": e.text, "intent": e.intent} for e in TRAFFIC if e.intent in topics]
    data, output = write_jsonl(tmp_path / "data.jsonl", rows), tmp_path / "scores.jsonl"
    assert autolf("evaluate", data, "--runs", 2, "-o", output).exit_code == 0
    default, paper = parse_jsonl(output.read_text())
    assert (default["recipe"], paper["recipe"]) == ("default", "paper")
    assert 1 >= default["auc"] > paper["auc"] > 0.5
    assert 1 >= default["f1"] > paper["f1"]
    assert default["nlu_labelled_f1"] > default["nlu_random_f1"] + 0.2
    assert default["nlu_seed_f1"] == paper["nlu_seed_f1"]
    page = (tmp_path / "scores-report" / "report.md").read_text("utf-8")
    assert f"| The labels | {100 * paper['auc']:.1f} ±" in page
    plots = [tmp_path / "scores-report" / name for name in re.findall(r"\((\w+\.png)\)", page)]
    assert [plot.read_bytes()[1:4] for plot in plots] == [b"PNG"] * 4


def test_the_smallest_data_is_studied_and_less_is_refused(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [{"text": f"text {n}", "intent": f"intent {n}"} for n in range(10)]
    refused = autolf("evaluate", write_jsonl(tmp_path / "data.jsonl", rows[:9]))
    assert refused.exit_code == 1
    assert "data.jsonl: the study needs 10 distinct examples" in refused.stderr
    result = autolf("evaluate", write_jsonl(tmp_path / "data.jsonl", rows), "--runs", 1)
    assert [row["f1"] for row in parse_jsonl(result.stdout)] == [0, 0]
    assert (tmp_path / "data-report" / "report.md").exists()
