import errno
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from labeling.errors import InputError
from labeling.examples import Entity, Example, TrainingData
from storage.rasa.markup import as_written
from storage.rasa.reader import read_rasa
from storage.rasa.writer import change, render_nlu, sync
from tests.storage.rasa.forms import (
    BLOCKS,
    EMPTY_FORMS,
    FORMS,
    GREET,
    HELD,
    LINE_FORMS,
    LISTED,
    added,
    book,
    held,
    line_changes,
    snapshot,
    touched,
    write,
)
from tests.support import ROOT

NEW = Example("any room free at three", "book")


@pytest.fixture
def project(tmp_path):
    rules = "".join(
        f"- rule: {name}\n  steps:\n  - intent: {name}\n"
        for name in ("greet", "faq", "thank", "undeclared", "nlu_fallback")
    )
    faq = (
        "nlu:\n- intent: faq/hours\n  examples: |\n    - when open\n    - book [Oak](room) today\n"
    )
    files = {
        "domain.yml": "intents: [book, greet, thank, restart]\nresponses:\n  utter_faq/parking: []",
        "data/nlu.yml": BLOCKS,
        "data/faq.yml": faq,
        "data/rules.yml": f"rules:\n{rules}",
    }
    write(tmp_path, files)
    return tmp_path


def added_lines(path, *examples):
    before = path.read_bytes()
    change(path, examples)
    gone, came = line_changes(before, path.read_bytes())
    assert gone == []
    return came


def move(project, example, intent):
    return change(project, [Example(example.text, intent)], [example])


def test_the_diff_is_one_added_line(tmp_path):
    path = write(tmp_path, {"nlu.yml": BLOCKS})
    change(tmp_path, [NEW])
    assert path.read_text() == BLOCKS.replace("- two\n", "- two\n    - any room free at three\n")


def test_a_list_gains_an_item_after_the_last_ones_metadata(tmp_path):
    path = write(tmp_path, {"nlu.yml": LISTED})
    change(path, [Example("paper tray is stuck", "book"), Example("123", "book")])
    items = "  - text: paper tray is stuck\n  - text: '123'\n"
    assert path.read_text() == LISTED.replace("chat}\n", "chat}\n" + items)


@pytest.mark.parametrize("name", [n for n in FORMS | EMPTY_FORMS if n != "one_line.json"])
def test_adding_only_adds_lines_with_the_files_line_ends(tmp_path, name):
    content = (FORMS | EMPTY_FORMS)[name]
    path = write(tmp_path, {name: content})
    before = held(path)
    examples = [Example("bye", "leave"), NEW, Example("hé", "greet")]

    lines = added_lines(path, *examples)

    assert held(path) == before | {(example.text, example.intent) for example in examples}
    line_end = next(end for end in ("\r\n", "\r", "\n") if end in content)
    assert {line[len(line.rstrip()) :] for line in lines} == {line_end}


@pytest.mark.parametrize("name", LINE_FORMS)
def test_undoing_restores_every_byte(tmp_path, name):
    path = write(tmp_path, {name: FORMS[name]})
    examples = [NEW, Example("hé [a](b)", "greet")]
    assert len(added(change(path, examples))) == 2
    change(path, remove=examples)
    assert path.read_bytes() == FORMS[name].encode()


@pytest.mark.parametrize("name", FORMS)
@pytest.mark.parametrize("texts", ["one", "two", "hi", "one two", "one two hi"])
def test_examples_can_be_removed_from_every_form(tmp_path, name, texts):
    path = write(tmp_path, {name: FORMS[name]})
    kept = {pair for pair in HELD if pair[0] not in texts.split()}
    sync(path, [Example(*pair) for pair in kept])
    assert held(path) == kept
    sync(path, [Example(*pair) for pair in HELD])
    assert held(path) == HELD


def test_removing_an_item_takes_its_metadata_and_leaves_comments(tmp_path):
    path = write(tmp_path, {"nlu.yml": LISTED})
    change(path, remove=[Example("one", "book")])
    gone = ["  - text: one\n", "    metadata:\n", "      source: survey  # 2024\n"]
    assert line_changes(LISTED.encode(), path.read_bytes()) == (gone, [])


@pytest.mark.parametrize("content", ["nlu:", "nlu: []  # none\n", "nlu: null\nrules:\n"])
def test_an_empty_file_takes_its_first_intent(tmp_path, content):
    path = write(tmp_path, {"nlu.yml": content})
    change(path, [NEW])
    assert held(path) == {(NEW.text, "book")}


def test_a_folder_without_a_usable_file_gets_a_new_one(tmp_path):
    write(tmp_path, {"nlu.yml": 'version: "4.0"\nnlu:\n'})
    assert touched(change(tmp_path, [NEW, Example("hi", "greet")])) == [tmp_path / "nlu_2.yml"]
    assert len(held(tmp_path)) == 2


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("need two things\n- a projector", "need two things - a projector"),
        ("cannot open D:\\uploads", "cannot open D:\\ uploads"),
        ("see [map](floor2)", "see [map] (floor2)"),
        ("a[0][1]{x}", "a[0] [1] {x}"),
        (" a\x00b\u2028c\\\x1bu ", "ab c\\ u"),
        ("🎉 [x] \\n ${X} # a: 'b'", "🎉 [x] \\n ${X} # a: 'b'"),
    ],
)
def test_text_is_written_as_shown_and_has_no_entities(tmp_path, text, written):
    path = write(tmp_path, {"nlu.yml": BLOCKS})
    assert as_written(text) == written
    assert added_lines(path, Example(text, "book")) == [f"    - {written}\n"]
    assert Example(written, "book") in read_rasa(path).examples


@given(st.text("[](){}\\uU a\x00\x1f\n\ufeff") | st.text())
def test_written_text_is_one_line_and_stays_as_it_is(text):
    written = as_written(text)
    assert as_written(written) == written
    assert len(written.splitlines()) <= 1


def test_entities_follow_their_words_into_the_line(tmp_path):
    entities = Entity(9, 12, "room", "Oak"), Entity(16, 19, "room", "elm room", role="to")
    example = Example("a[0](1)\n\nOak to Elm", "book", entities)
    to = '[Elm]{"entity": "room", "role": "to", "value": "elm room"}'
    path = write(tmp_path, {"nlu.yml": BLOCKS})
    assert added_lines(path, example) == [f"    - a[0] (1) [Oak](room) to {to}\n"]


def test_a_new_letter_does_not_change_how_old_escapes_are_read(tmp_path):
    path = write(tmp_path, {"nlu.yml": book(" |\n    - caf\\u00e9")})
    change(path, [Example("thé 🎉", "book")])
    assert held(path) == {("café", "book"), ("thé 🎉", "book"), ("hi", "greet")}


def test_removing_the_last_accent_does_not_break_a_backslash(tmp_path):
    path = write(tmp_path, {"nlu.yml": book(" |\n    - C:\\users\n    - café")})
    change(path, remove=[Example("café", "book")])
    assert held(path) == {("C:\\users", "book"), ("hi", "greet")}


@pytest.mark.parametrize(
    ("example", "reason"),
    [
        (Example(" ONE ", "book"), "it is already there"),
        (Example("book Oak today", "faq/hours"), "already there with entities annotated"),
        (Example("hi", "book"), "already there under `greet`"),
        (Example(" \x00\n", "book"), "empty"),
        (Example("x" * 40_001, "book"), "over the limit"),
        (Example('/book_room{"size": 4}', "book"), "names its intent"),
        (Example("new", "faq"), "give a full name"),
        (Example("new", "faq/wifi"), "no response `utter_faq/wifi`"),
        (Example("new", "greet/again"), "plain intent"),
        (Example("new", "a/b/c"), "cannot load"),
        (Example("new", "a\nb"), "cannot load"),
        (Example("new", "nlu_fallback"), "takes no examples"),
        (Example("new", "restart"), "no rule or story handles `restart`"),
        (Example("new", "undeclared"), "the domain does not list"),
        (Example("[ Oak", "book", (Entity(2, 5, "room", "Oak"),)), "bracket"),
        (Example("a b", "book", (Entity(0, 3, "x", "a b"), Entity(2, 3, "y", "b"))), "overlap"),
    ],
)
def test_a_skipped_example_has_a_reason_and_changes_nothing(project, example, reason):
    before = snapshot(project)
    ((skipped, why),) = change(project, [example]).skipped
    assert skipped == example
    assert reason in why
    assert snapshot(project) == before


def test_a_text_given_twice_is_written_once(project):
    outcome = change(project, [NEW, NEW, Example(NEW.text, "greet")])
    assert (added(outcome), len(outcome.skipped)) == ([NEW], 2)


def test_an_answered_new_intent_goes_beside_its_kin(project):
    assert touched(change(project, [Example("park", "faq/parking")])) == [project / "data/faq.yml"]
    assert touched(change(project, [Example("thanks", "thank")])) == [project / "data/nlu.yml"]


def test_writing_to_one_file_still_minds_the_whole_project(project):
    examples = [Example("when open", "book"), Example("again", "restart")]
    assert added(change(project / "data/nlu.yml", examples)) == []


def test_a_backup_beside_the_file_is_not_the_one_written(project):
    write(project, {"data/nlu.bak.yml": BLOCKS})
    assert touched(change(project, [NEW])) == [project / "data/nlu.yml"]


def test_a_move_keeps_the_annotations(project):
    move(project, Example("book Oak today", "faq/hours"), "book")
    assert "- two\n    - book [Oak](room) today\n" in (project / "data/nlu.yml").read_text()
    assert "Oak" not in (project / "data/faq.yml").read_text()


def test_an_example_that_cannot_move_stays(project):
    outcome = move(project, Example("one", "book"), "restart")
    assert (outcome.rewrites, len(outcome.skipped)) == ([], 1)
    assert ("one", "book") in held(project)


def test_sync_leaves_lines_that_differ_only_in_case_or_annotations(project):
    before = snapshot(project)
    same = [Example(text.upper(), intent) for text, intent in held(project)]
    assert touched(sync(project, same)) == []
    assert snapshot(project) == before


def test_a_dry_run_shows_the_diff_and_writes_nothing(project):
    before = snapshot(project)
    (rewrite,) = change(project, [NEW], dry_run=True).rewrites
    assert "+    - any room free at three\n" in rewrite.diff()
    assert snapshot(project) == before


def test_examples_that_an_alias_repeats_are_not_changed_for_both(tmp_path):
    content = book(" &both |\n    - one", "- lookup: room\n  examples: *both\n")
    path = write(tmp_path, {"nlu.yml": content})
    with pytest.raises(InputError, match="would change other examples"):
        change(path, remove=[Example("one", "book")])
    assert path.read_text() == content
    change(path, [NEW])
    assert read_rasa(path).lookups == {"room": ("one",)}


def test_permissions_and_links_are_kept(project):
    real = (project / "data/nlu.yml").rename(project / "kept_elsewhere.yml")
    real.chmod(0o640)
    (project / "data/nlu.yml").symlink_to(real)
    change(project, [NEW])
    assert (project / "data/nlu.yml").is_symlink()
    assert NEW.text in real.read_text()
    assert real.stat().st_mode & 0o777 == 0o640


def test_data_on_another_mount_is_written_too(project, monkeypatch):
    replace, names = Path.replace, set(snapshot(project))

    def only_within_a_folder(file, target):
        if file.parent != target.parent:
            raise OSError(errno.EXDEV, "Invalid cross-device link")
        return replace(file, target)

    monkeypatch.setattr(Path, "replace", only_within_a_folder)
    change(project, [NEW])
    assert (NEW.text, "book") in held(project)
    assert set(snapshot(project)) == names


def test_an_edit_made_meanwhile_is_not_overwritten(project, monkeypatch):
    edited = snapshot(project) | {"data/faq.yml": b"nlu:\n# mine\n"}
    monkeypatch.setattr(os, "fsync", lambda _: write(project, edited))
    with pytest.raises(InputError, match="edited meanwhile"):
        change(project, [NEW, Example("what hours", "faq/hours")])
    assert snapshot(project) == edited


def test_a_full_disk_leaves_every_file_as_it_was(project, monkeypatch):
    before, written = snapshot(project), []

    def room_for_one(descriptor):
        written.append(descriptor)
        if len(written) > 1:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", room_for_one)
    with pytest.raises(InputError, match="No space left"):
        change(project, [NEW, Example("what hours", "faq/hours")])
    assert snapshot(project) == before


def test_writers_at_once_lose_nothing(project):
    examples = [Example(f"room {number}", "book") for number in range(12)]
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda example: change(project, [example]), examples))
    assert set(examples) <= set(read_rasa(project).examples)


KILLED_MOVE = """
import os, pathlib, signal, sys
from labeling.examples import Example
from storage.rasa.writer import change

calls, real = [], getattr(os, sys.argv[2])
def dying(*arguments):
    calls.append(arguments)
    if len(calls) == int(sys.argv[3]):
        os.kill(os.getpid(), signal.SIGKILL)
    return real(*arguments)
setattr(os, sys.argv[2], dying)
change(pathlib.Path(sys.argv[1]), [Example("one", "faq/hours")], [Example("one", "book")])
"""


@pytest.mark.faults
@pytest.mark.parametrize("moment", [("fsync", "2"), ("replace", "1"), ("replace", "2")])
def test_a_kill_leaves_nothing_under_data_and_loses_no_example(project, moment):
    names, data_names = set(snapshot(project)), set(snapshot(project / "data"))
    killed = subprocess.run([sys.executable, "-c", KILLED_MOVE, project, *moment], cwd=ROOT)

    assert killed.returncode == -signal.SIGKILL
    assert set(snapshot(project / "data")) == data_names
    assert ("one", "book") in held(project)
    move(project, Example("one", "book"), "faq/hours")
    assert {intent for text, intent in held(project) if text == "one"} == {"faq/hours"}
    assert set(snapshot(project)) == names


def test_an_export_has_each_text_once_and_says_what_it_left_out(caplog):
    examples = Example("hi", "greet"), Example("Hi", "greet"), Example("hi", "book")
    assert render_nlu(TrainingData(examples)) == f'version: "3.1"\n\nnlu:\n{GREET}'
    assert [record.args[:2] for record in caplog.records] == [("hi", "book")]
