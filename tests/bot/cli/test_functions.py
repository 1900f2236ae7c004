import json

import pytest

from tests.labeling.intents.helpdesk import DATA, POOL
from tests.support import autolf, parse_jsonl, write_jsonl

WRITTEN = {"class_intent": "book_room", "unique_words": ["room"], "lf_type": "ContainsWordLabeller"}


@pytest.fixture
def seed(tmp_path):
    rows = [{"text": example.text, "intent": example.intent} for example in DATA.examples]
    return write_jsonl(tmp_path / "seed.jsonl", rows)


def test_it_lists_the_kept_functions_in_the_papers_fields(seed, tmp_path):
    pool, output = tmp_path / "pool.txt", tmp_path / "functions.json"
    pool.write_text("\n".join(POOL))
    autolf("functions", "--train", seed, "--pool", pool, "--recipe", "paper", "-o", output)
    rows = json.loads(output.read_text())
    assert min(row["empirical_accuracy"] for row in rows) >= 0.7
    printer = next(row for row in rows if row["unique_words"] == ["printer"])
    assert printer["lf_type"] == "ContainsWordLabeller"
    assert (printer["class_intent"], printer["polarity"]) == ("printer_help", 1)
    assert printer["coverage"] > 0
    assert printer["intent_queries"] >= 3


@pytest.mark.parametrize("suffix", [".json", ".csv"])
def test_its_output_is_read_back_as_rules(suffix, seed, tmp_path):
    path = tmp_path / f"functions{suffix}"
    autolf("functions", "--train", seed, "-o", path)
    first = parse_jsonl(autolf("functions", "--train", seed).stdout)
    again = autolf("functions", "--train", seed, "--rules", path, "--set", "min_support=1000")
    assert [row["lf_name"] for row in parse_jsonl(again.stdout)] == [r["lf_name"] for r in first]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"lf_type": "MagicLabeller"}, "MagicLabeller"),
        ({"class_intent": "gone"}, "no intent 'gone'"),
        ({"class_intent": None}, "class_intent"),
        ({"unique_words": [1]}, "list of texts"),
        ({"unique_words": []}, "at least one word"),
        ({"unique_words": ["desk"]}, "called 'LF 1' too"),
        ({"lf_type": "RegexLabeller", "regex": "("}, "regular expression"),
    ],
)
def test_a_bad_rule_is_named_with_its_line(change, cause, seed, tmp_path):
    named = WRITTEN | {"lf_name": "LF 1"}
    rules = write_jsonl(tmp_path / "rules.jsonl", [named, named | change])
    result = autolf("functions", "--train", seed, "--rules", rules)
    assert result.exit_code == 1
    assert "line 2" in result.stderr
    assert cause in result.stderr


def test_a_seed_without_examples_is_refused(tmp_path):
    (seed := tmp_path / "seed.csv").write_text("text,intent\n")
    assert "no examples" in autolf("functions", "--train", seed).stderr
