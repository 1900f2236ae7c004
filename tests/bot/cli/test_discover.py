from tests.labeling.intents.week import SAMPLE, TRAFFIC
from tests.support import autolf, parse_jsonl


def test_discover_gives_each_row_its_cluster_or_null():
    result = autolf("discover", SAMPLE / "queries.jsonl", "--train", SAMPLE / "nlu.yml")
    rows = parse_jsonl(result.stdout)
    assert [row["text"] for row in rows] == [message.text for message in TRAFFIC]
    assert any("bike" in row["name"] and "bike" in row["text"] for row in rows if row["rank"] == 1)
    assert all((row["cluster"] is None) == (row["name"] is None) for row in rows)
    assert sum(row["cluster"] is None for row in rows) > len(rows) / 2


def test_discover_needs_no_examples(tmp_path):
    pool = tmp_path / "pool.txt"
    topics = ("bike_storage", "printer_help")
    pool.write_text("\n".join(each.text for each in TRAFFIC if each.intent in topics), "utf-8")
    names = " ".join({row["name"] or "" for row in parse_jsonl(autolf("discover", pool).stdout)})
    assert "bike" in names
    assert "print" in names
