from tests.labeling.intents.week import EXAMPLES, TRAFFIC
from tests.support import autolf, parse_jsonl, write_jsonl


def test_audit_scores_each_row_and_writes_the_overlaps(tmp_path):
    rows = [{"text": each.text, "intent": each.intent} for each in EXAMPLES]
    rows += [{"text": e.text, "intent": "printing"} for e in TRAFFIC if e.intent == "printer_help"]
    rows.append({"text": "the VPN keeps disconnecting", "intent": "book_room"})
    data, pairs = write_jsonl(tmp_path / "data.jsonl", rows), tmp_path / "pairs.jsonl"
    result = autolf("audit", data, "--overlaps", pairs)
    found = parse_jsonl(result.stdout)
    assert [{"text": row["text"], "intent": row["intent"]} for row in found] == rows
    assert found[-1]["suggested"] == "vpn_help"
    assert found[-1]["score"] > 0.9
    worst = parse_jsonl(pairs.read_text())[0]
    assert (worst["intent"], worst["other_intent"]) == ("printer_help", "printing")
    assert "printer_help and printing" in result.stderr


def test_one_output_never_replaces_the_other(tmp_path):
    data = write_jsonl(tmp_path / "data.jsonl", [{"text": "hi", "intent": "greet"}])
    result = autolf("audit", data, "-o", tmp_path / "out.csv", "--overlaps", tmp_path / "out.csv")
    assert result.exit_code == 1
    assert not (tmp_path / "out.csv").exists()
