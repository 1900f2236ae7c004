import json
import subprocess
import sys

import pytest

from tests.support import autolf, parse_jsonl, write_jsonl


def dialog(name, text, **more):
    return {"id": name, "messages": [{"author": "ana", "text": text}], **more}


def rows_from(*arguments):
    result = autolf(*arguments)
    assert result.exit_code == 0, result.output
    return parse_jsonl(result.stdout)


def test_dialogs_links_every_message_and_ignores_given_links(tmp_path):
    messages = [
        {"author": "ana", "time": "23:59", "text": "how do I list my disks?"},
        {"author": None, "time": None, "text": "cyd has joined #ubuntu", "system": True},
        {"author": "ben", "time": "00:00", "text": "ana: try lsblk"},
    ]
    logs = [{"id": "a", "messages": messages, "links": [[1, 2]]}, {"id": "b", "messages": []}]
    assert rows_from("dialogs", write_jsonl(tmp_path / "logs.jsonl", logs)) == [
        {"id": "a", "links": [[0, 0], [1, 1], [0, 2]]},
        {"id": "b", "links": []},
    ]


@pytest.mark.parametrize("command", ["dialogs", "reports"])
def test_an_empty_file_gives_no_rows(tmp_path, command):
    assert rows_from(command, write_jsonl(tmp_path / "empty.jsonl", [])) == []


def test_an_empty_and_a_very_long_dialog_get_rows(tmp_path):
    long = [{"author": "ab"[n % 2], "text": f"Run {n} fails."} for n in range(2000)]
    path = write_jsonl(tmp_path / "d.jsonl", [{"messages": []}, {"messages": long}])
    empty, full = rows_from("reports", path)
    parts = {"observed": [], "expected": [], "steps": [], "description": [], "environment": []}
    assert (empty.pop("is_request"), empty.pop("group")) == (False, None)
    assert empty == {"id": 0, "is_bug": False, "confidence": 0, "title": "", **parts}
    assert {m["text"] for m in long[::2]} <= {text for part in parts for text in full[part]}


def test_reports_fits_afresh_on_what_it_is_given(tmp_path):
    crashes = [
        f"The {n} app crashes with an error." for n in ("red", "blue", "old", "new", "big", "tiny")
    ]
    lunches = [f"Lunch is at {n} today." for n in ("noon", "one", "two", "three", "four", "five")]
    # The labels are the reverse of what the shipped weights would say.
    train = [dialog(0, text, is_bug=text in lunches) for text in crashes + lunches]
    sentences = [{"text": t, "label": "OB" if t in lunches else "SR"} for t in crashes + lunches]
    pool = [dialog("a", "The web app crashes."), dialog("b", "Lunch is at six.")]
    crash, lunch = rows_from(
        *("reports", write_jsonl(tmp_path / "pool.jsonl", pool)),
        *("--train", write_jsonl(tmp_path / "train.jsonl", train)),
        *("--sentences", write_jsonl(tmp_path / "sentences.jsonl", sentences)),
    )
    assert (crash["is_bug"], crash["steps"]) == (False, ["The web app crashes."])
    assert (lunch["is_bug"], lunch["observed"]) == (True, ["Lunch is at six."])


def test_triage_gives_a_label_only_when_the_training_file_has_them(tmp_path):
    titles = {"bug": "{} crashes", "feature": "Add {} themes", "question": "How do I use {}?"}
    things = ["export", "login", "search", "upload", "billing", "sync"]
    rows = [{"title": t.format(x), "label": label} for label, t in titles.items() for x in things]
    pool = write_jsonl(tmp_path / "p.jsonl", [{"id": "q", "title": "How do I use maps?"}])
    (row,) = rows_from("triage", pool, "--train", write_jsonl(tmp_path / "t.jsonl", rows))
    assert (row["id"], row["label"], row["is_bug"]) == ("q", "question", False)

    flags = [{"title": row["title"], "is_bug": row["label"] == "bug"} for row in rows]
    (row,) = rows_from("triage", pool, "--train", write_jsonl(tmp_path / "t.jsonl", flags))
    assert list(row) == ["id", "is_bug", "confidence", "confused"]


def test_a_bad_row_leaves_no_output(tmp_path):
    path = write_jsonl(tmp_path / "d.jsonl", [dialog("a", "hi"), {"id": "b", "messages": "hi"}])
    result = autolf("reports", path, "-o", tmp_path / "out.jsonl")
    assert result.exit_code == 1
    assert "d.jsonl" in result.stderr
    assert "'messages' must be a list" in result.stderr
    assert list(tmp_path.iterdir()) == [path]


def test_the_shipped_models_run_without_torch_or_scikit_learn(tmp_path):
    path = write_jsonl(tmp_path / "d.jsonl", [dialog("a", "It crashes.")])
    script = (
        "import sys, json; from bot.cli import main\n"
        "for name in ('dialogs', 'reports'): main([name, sys.argv[1]], standalone_mode=False)\n"
        "print(json.dumps([name for name in ('torch', 'sklearn') if name in sys.modules]))"
    )
    ran = subprocess.run([sys.executable, "-c", script, path], capture_output=True, check=True)
    assert json.loads(ran.stdout.splitlines()[-1]) == []


def test_a_request_is_titled_by_what_it_wants(tmp_path):
    wish = dialog(0, "Hi all! It would be great if we could export the board as a PDF.")
    [row] = rows_from("reports", write_jsonl(tmp_path / "d.jsonl", [wish]))
    assert row["title"] == "Export the board as a PDF"


def test_reports_groups_the_requests_and_nothing_else(tmp_path):
    texts = ["Please add a dark mode", "Lunch?", "Please add CSV export", "I'd love a night theme"]
    rows = rows_from("reports", write_jsonl(tmp_path / "d.jsonl", [dialog(0, t) for t in texts]))
    assert [row["is_request"] for row in rows] == [True, False, True, True]
    assert [row["group"] for row in rows] == [0, None, 1, 0]
