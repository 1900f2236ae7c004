import shutil

import pytest

from tests.rasa import OFFICE
from tests.storage.rasa.forms import line_changes, snapshot
from tests.support import autolf, parse_jsonl, write_jsonl


@pytest.fixture
def project(tmp_path):
    return shutil.copytree(OFFICE, tmp_path / "office")


@pytest.fixture
def add(tmp_path, project):
    """Runs the command on rows, and gives its result and the lines it added."""

    def run(rows, *options):
        before = snapshot(project)
        rows = [
            row if isinstance(row, dict) else {"text": row[0], "intent": row[1]} for row in rows
        ]
        path = write_jsonl(tmp_path / "rows.jsonl", rows)
        result = autolf("add", path, "--to", project, *options)
        after = snapshot(project)
        gone, came = line_changes(before.pop("data/nlu.yml"), after.pop("data/nlu.yml"))
        assert (gone, after) == ([], before)
        return result, [line.strip() for line in came]

    return run


def test_it_says_what_it_added_and_why_it_skipped_each_other_row(add, project):
    result, lines = add(
        [
            ("any room free at three", "book_room"),
            ("book Oak today", "book_room"),
            ("hello", "book_room"),
            ("I lost my badge", "lost_badge"),
            ("what is this", None),
            ("", "greet"),
            {"text": "the weather", "intent": "greet", "status": "unknown"},
        ]
    )
    assert (result.exit_code, result.stdout, lines) == (0, "", ["- any room free at three"])
    assert result.stderr.splitlines() == [
        "line 1: added under book_room: any room free at three",
        "line 2: skipped 'book Oak today': it is already there with entities annotated",
        "line 3: skipped 'hello': it is already there under `greet`, "
        "and one text cannot have two intents",
        "line 4: skipped 'I lost my badge': no rule or story handles `lost_badge`, "
        "so the assistant would fall silent on it",
        "line 5: skipped 'what is this': it has no intent",
        "line 6: skipped '': the text is empty",
        "line 7: skipped 'the weather': its status is `unknown`: it fits no intent",
        f"Added 1 of 7 to {project / 'data/nlu.yml'}; skipped 6.",
    ]


def test_a_second_run_adds_nothing(add):
    rows = [("mail a@corp.example about D:\\uploads", "report_fault"), ("get Elm", "book_room")]
    assert len(add(rows)[1]) == 2
    assert add(rows)[1] == []


def test_private_details_are_masked_unless_that_is_declined(add):
    rows = [("badge B-417 of a@corp.example broke", "report_fault")]
    result, lines = add(rows, "--mask-pattern", r"B-\d+")
    assert lines == ["- badge X-000 of name@example.com broke"]
    assert "(masked)" in result.stderr
    assert add(rows, "--no-mask")[1] == ["- badge B-417 of a@corp.example broke"]
    assert add(rows)[1] == []


def test_known_entities_are_annotated_where_the_intent_annotates_them(add):
    own = {"text": "get Ash", "intent": "book_room"}
    own["entities"] = [{"start": 4, "end": 7, "entity": "room"}]
    rows = [("is Birch free", "book_room"), own, ("the Birch lamp broke", "report_fault")]
    assert add(rows)[1] == [
        "- is [Birch](room) free",
        "- get [Ash](room)",
        "- the Birch lamp broke",
    ]
    assert add([("is Oak free", "book_room")], "--no-annotate")[1] == ["- is Oak free"]


def test_it_points_out_a_missing_entity_that_the_intent_usually_has(tmp_path):
    target = tmp_path / "nlu.yml"
    target.write_text("nlu:\n- intent: book\n  examples: |\n    - book [Oak](room)\n")
    rows = tmp_path / "rows.csv"
    rows.write_text("query,label\nbook Ash,book\nbye,leave\n")
    said = autolf("add", rows, "--to", target).stderr
    assert "book Ash (no `room` found" in said
    assert "bye (a new intent)" in said


def test_a_dry_run_prints_the_diff_and_the_report_can_be_a_file(add, tmp_path):
    report = tmp_path / "report.jsonl"
    result, lines = add([("howdy", "greet"), ("hi", "greet")], "--dry-run", "-o", report)
    assert lines == []
    assert "+      - howdy\n" in result.stdout
    assert [(row["written"], row["skipped"]) for row in parse_jsonl(report.read_text())] == [
        ("howdy", None),
        (None, "it is already there"),
    ]


def test_a_bad_row_stops_it_before_anything_is_written(add):
    result, lines = add([("howdy", "greet"), {"text": "x", "intent": "greet", "entities": [1]}])
    assert (result.exit_code, lines) == (1, [])
    assert "rows.jsonl, line 2" in result.stderr


def test_a_folder_that_is_no_project_is_refused(tmp_path):
    rows = write_jsonl(tmp_path / "rows.jsonl", [{"text": "hi", "intent": "greet"}])
    result = autolf("add", rows, "--to", tmp_path)
    assert result.exit_code == 1
    assert "no Rasa training data" in result.stderr
    assert list(tmp_path.iterdir()) == [rows]


def test_the_mask_patterns_of_a_config_in_the_current_folder_apply(add, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "autolf.toml").write_text("[privacy]\nmask = ['EMP-\\d+']\n")
    _, lines = add([("hello from EMP-48213", "greet")])
    assert lines == ["- hello from XXX-00000"]
