import pytest

from labeling.patterns.corpus import match
from labeling.patterns.parser import parse
from tests.labeling.patterns.corpora import reviews
from tests.support import autolf, parse_jsonl, write_jsonl


def rows_of(texts, labels):
    return [{"text": text, "wish": label} for text, label in zip(texts, labels, strict=True)]


@pytest.fixture
def train(tmp_path):
    return write_jsonl(tmp_path / "train.jsonl", rows_of(*reviews(60, 0)))


def test_each_row_gets_its_matches_and_label_and_the_patterns_are_printed(tmp_path, train):
    texts, labels = reviews(20, 1)
    texts, labels = [*texts, texts[0], ""], [*labels, labels[0], False]
    # The pool's own labels are the wrong way round, and must not matter.
    pool = write_jsonl(tmp_path / "pool.jsonl", rows_of(texts, [not one for one in labels]))
    result = autolf("patterns", pool, "--train", train, "--field", "wish")
    rows = parse_jsonl(result.stdout)
    assert [(row["text"], row["label"]) for row in rows] == list(zip(texts, labels, strict=True))
    assert [bool(row["matches"]) for row in rows] == labels
    assert "precision  recall" in result.stderr
    for row in rows:
        assert all(source in result.stderr for source in row["matches"])
        assert match([parse(source) for source in row["matches"]], [row["text"]]).all()


def test_an_intent_of_a_rasa_project_is_learnt_with_its_lookups(tmp_path):
    towns = ["Oslo", "Lima", "Pune", "Graz", "Cork", "Lyon", "Kobe", "Bern"]
    blocks = {
        "lookup: town": [*towns, "Turku"],
        "intent: place": towns,
        "intent: other": ["yes", "later", "thanks", "maybe", "hello", "stop", "bye", "no"],
    }
    project = tmp_path / "nlu.yml"
    project.write_text(
        "nlu:\n"
        + "".join(
            f"- {head}\n  examples: |\n" + "".join(f"    - {line}\n" for line in lines)
            for head, lines in blocks.items()
        )
    )
    pool = write_jsonl(tmp_path / "pool.jsonl", [{"text": "Turku"}, {"text": "okay"}])
    result = autolf("patterns", pool, "--train", project, "--field", "place")
    assert [row["matches"] for row in parse_jsonl(result.stdout)] == [["@town"], []]
    assert "@town: Oslo, Lima" in result.stderr


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ([False, False], "no positive example"),
        ([True, None], "no negative example"),
        ([True, "perhaps"], "line 2: 'wish' must be true or false"),
    ],
)
def test_labels_that_cannot_teach_are_refused(tmp_path, labels, message):
    train = write_jsonl(tmp_path / "bad.jsonl", rows_of(["a", "b"], labels))
    output = tmp_path / "out.jsonl"
    result = autolf("patterns", train, "--train", train, "--field", "wish", "-o", output)
    assert result.exit_code == 1
    assert "bad.jsonl" in result.stderr
    assert message in result.stderr
    assert not output.exists()


def test_a_missing_field_or_a_bad_gazetteer_is_named(tmp_path, train):
    result = autolf("patterns", train, "--train", train, "--field", "defect")
    assert result.exit_code == 1
    assert "'defect'" in result.stderr
    bad = write_jsonl(tmp_path / "types.json", [{"device": "phone"}])
    result = autolf("patterns", train, "--train", train, "--field", "wish", "--gazetteer", bad)
    assert result.exit_code == 1
    assert "types.json, line 1" in result.stderr
