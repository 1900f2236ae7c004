"""What the commands do with paths and options that are not what they expect."""

import json
import shutil
from pathlib import Path

import pytest

from bot.workspace import Workspace
from tests import tracker_store
from tests.support import autolf, parse_jsonl

DIALOGFLOW = {"agent/agent.json": "{}", "agent/intents/hi_usersays_en.json": "[]"}
WATSON = {"intents": [{"intent": "hi", "examples": [{"text": "hello"}]}], "entities": []}
LUIS = {"luis_schema_version": "7.0.0", "utterances": [{"text": "hello", "intent": "hi"}]}
DAY = json.dumps([{"type": "message", "user": "U1", "ts": "1700000000.1", "text": "Q&amp;A"}])
PROJECT = {"bot/config.yml": "language: en\n"}


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(files):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(content)


def logged():
    return [tuple(row) for row in Workspace().db.rows("SELECT text, kind FROM queries")]


@pytest.mark.parametrize(
    ("path", "files", "said"),
    [
        ("bot", PROJECT | {"bot/data/nlu.md": "## intent:hi\n- hello\n"}, "rasa data convert"),
        ("nlu.md", {"nlu.md": "## intent:hi\n- hello\n"}, "old Markdown format"),
        ("agent", DIALOGFLOW, "a Dialogflow agent"),
        ("agent.zip", DIALOGFLOW, "a Dialogflow agent"),
        ("a.json", {"a.json": json.dumps(WATSON)}, "a Watson Assistant export"),
        ("a.json", {"a.json": json.dumps(WATSON, indent=2)}, "a Watson Assistant export"),
        ("a.json", {"a.json": json.dumps(LUIS, indent=2)}, "a LUIS export"),
        ("a.json", {"a.json": '{\n"data": []\n}'}, "found an object with ['data']"),
        ("a.pdf", {"a.pdf": "%PDF"}, "copy its texts into a table"),
        ("tables", {"tables/a.csv": "text,intent\nhi,greet\n"}, "name that file"),
        ("help", {"help/2024-01-01.json": DAY}, "autolf import"),
        ("bot", PROJECT | {"bot/data/rules.yml": "rules: []\n"}, "holds no examples"),
        ("a.csv", {"a.csv": "text,intent\n"}, "holds no examples"),
    ],
)
def test_init_says_what_it_cannot_read_and_writes_nothing(path, files, said):
    write(files)
    if path.endswith(".zip"):
        shutil.make_archive("agent", "zip", "agent")
    result = autolf("init", "--train", path)
    assert result.exit_code == 1
    assert said in result.stderr
    assert not list(Path().glob("autolf.*"))


def test_an_option_that_takes_one_value_is_not_given_twice():
    write({"a.csv": "", "b.csv": ""})
    result = autolf("init", "--train", "a.csv", "--train=b.csv")
    assert result.exit_code == 2
    assert "--train takes one value, but was given 2 times" in result.stderr
    assert "--output takes one" in autolf("audit", "a.csv", "-o", "x", "--output", "y").stderr
    assert autolf("init", "--maintainer", "U1", "--maintainer", "U2").exit_code == 0


@pytest.mark.parametrize(
    "line", ["check --min-accuracy", "search x --min-confidence", "simulate . --slips"]
)
def test_a_share_that_is_no_number_is_refused(line):
    assert "nan is not a number from 0 to 1" in autolf(*line.split(), "nan").stderr


def test_a_text_under_two_intents_is_always_listed():
    write({"a.csv": "text,intent\nstop it,pause\nStop  it,quit\nhello,greet\n"})
    audit = autolf("audit", "a.csv")
    for result in (audit, autolf("init", "--train", "a.csv")):
        assert "'stop it' is an example of pause and quit" in result.stderr
    found = [(row["suggested"], row["score"]) for row in parse_jsonl(audit.stdout)]
    assert found == [("quit", 0.5), ("pause", 0.5), (None, 0)]


def test_a_tracker_store_may_be_given_as_a_file():
    store = tracker_store.empty_store("sqlite:///rasa.db")
    tracker_store.save(store, "a", tracker_store.user("where is my parcel"))
    assert "autolf import" in autolf("discover", "rasa.db").stderr
    autolf("init")
    assert "1 message logged." in autolf("import", "rasa.db").stdout
    assert "0 messages logged" in autolf("import", "sqlite:///rasa.db").stdout
    assert logged() == [("where is my parcel", "tracker")]


def test_one_channel_is_imported_and_a_private_one_only_when_asked():
    write({"help/2024-01-01.json": DAY, "D012/2024-01-01.json": DAY})
    autolf("init")
    assert "1 message logged." in autolf("import", "help/2024-01-01.json").stdout
    assert "1 was not new" in autolf("import", "help").stdout
    assert "Add --private" in autolf("import", "D012").stderr
    assert logged() == [("Q&A", "export")]
    assert "1 message logged." in autolf("import", "D012", "--private").stdout


def test_add_takes_the_projects_spelling_and_skips_spreadsheet_errors():
    nlu = "nlu:\n- intent: greet\n  examples: |\n    - hi\n"
    write({"nlu.yml": nlu, "a.csv": "text,intent\nhello,Greet\nbye,#N/A\n"})
    assert "spreadsheet error #N/A" in autolf("add", "a.csv", "--to", "nlu.yml").stderr
    assert Path("nlu.yml").read_text() == nlu + "    - hello\n"
