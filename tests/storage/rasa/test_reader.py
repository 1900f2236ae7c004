import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labeling.errors import InputError
from labeling.examples import Entity, Example
from storage.rasa.layout import is_rasa_project
from storage.rasa.reader import read_nlu_file, read_rasa
from storage.rasa.source import MAX_FILE_BYTES, MAX_LINES, Source
from tests.storage.rasa.forms import (
    BLOCKS,
    EMPTY_FORMS,
    FORMS,
    GREET,
    HELD,
    REFUSED,
    book,
    held,
    write,
)


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_examples(tmp_path, name):
    assert held(write(tmp_path, {name: FORMS[name]})) == HELD


@pytest.mark.parametrize("name", EMPTY_FORMS)
def test_an_intent_without_examples_is_not_among_the_intents(tmp_path, name):
    assert read_rasa(write(tmp_path, {name: EMPTY_FORMS[name]})).intents == ["greet"]


@pytest.mark.parametrize("name", REFUSED)
def test_a_refusal_names_the_file_the_line_and_the_cause(tmp_path, name):
    content, line, cause = REFUSED[name]
    path = write(tmp_path, {"nlu.yml": content})
    with pytest.raises(InputError) as refusal:
        read_rasa(tmp_path)
    assert str(refusal.value).startswith(f"{path}, line {line}: ")
    assert cause in str(refusal.value)


def test_annotations_become_entities_and_synonyms(tmp_path):
    line = '[LA](city:Los Angeles) to [Oslo]{"entity": "city", "role": "to"}'
    data = read_rasa(write(tmp_path, {"nlu.yml": book(f" |\n    - {line}")}))
    entities = Entity(0, 2, "city", "Los Angeles"), Entity(6, 10, "city", "Oslo", role="to")
    assert data.examples[0] == Example("LA to Oslo", "book", entities)
    assert data.synonyms == {"Los Angeles": ("LA",)}


def test_synonyms_regexes_and_lookups_are_not_examples(tmp_path):
    data = read_rasa(write(tmp_path, {"nlu.yml": FORMS["other_items.yml"]}))
    assert data.synonyms == {"suite": ("big room",)}
    assert data.regexes == {"code": (r"[a-z](\d+)",)}
    assert data.lookups == {"room": ("Oak",)}


def test_a_project_is_its_data_folder_and_its_language(tmp_path):
    elsewhere = book(" |\n    - not training data")
    write(tmp_path, {"config.yml": "language: no", "tests/a.yml": elsewhere, "data/a.yml": BLOCKS})
    assert is_rasa_project(tmp_path)
    assert not is_rasa_project(tmp_path / "data")
    for path in (tmp_path, tmp_path / "data", tmp_path / "data/a.yml"):
        assert (held(path), read_rasa(path).language) == (HELD, "no")


def test_links_are_followed_but_not_in_circles(tmp_path):
    write(tmp_path, {"common/a.yml": BLOCKS, "data/empty.txt": ""})
    (tmp_path / "data/common").symlink_to(tmp_path / "common")
    (tmp_path / "data/again").symlink_to(tmp_path / "data")
    (tmp_path / "data/broken.yml").symlink_to(tmp_path / "nothing")
    assert held(tmp_path / "data") == HELD


@pytest.mark.parametrize("start", ["\ufeff", 'version: "4.0"\n'])
def test_a_file_that_rasa_skips_is_skipped_with_a_warning(tmp_path, caplog, start):
    path = write(tmp_path, {"nlu.yml": f"{start}nlu:\n{GREET}"})
    assert held(tmp_path) == set()
    assert f"{path}: skipped" in caplog.text


def one_example(**fields):
    return json.dumps({"rasa_nlu_data": {"common_examples": [fields]}}, indent=1)


def alias_bomb():
    levels = (f"l{n}: &l{n} [{', '.join([f'*l{n - 1}'] * 9)}]\n" for n in range(1, 30))
    return "nlu:\nl0: &l0 x\n" + "".join(levels)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.yml", lambda: "intents: [greet]", "no `nlu:` key"),
        ("a.yml", lambda: "", "no `nlu:` key"),
        ("a.yml", lambda: 'version: "4.0"\nnlu:', "newer than"),
        ("a.json", lambda: '{"rasa_nlu_data":\n{,}}', "line 2: not valid JSON"),
        ("a.json", lambda: "[]", "rasa_nlu_data"),
        ("a.json", lambda: one_example(text=4, intent="a"), "line 4: "),
        ("a.json", lambda: one_example(text="a", intent="a", entities=[{}]), '"start" and "end"'),
        ("a.json", lambda: '{"rasa_nlu_data": {"regex_features": [1]}}', '"name" and "pattern"'),
        ("a.json", lambda: "[" * 100_000, "nested past the limit"),
        ("a.json", lambda: one_example(text="hi \ud83d", intent="a"), "line 5: holds half of a"),
        ("a.yml", lambda: "nlu: " + "[" * 65, "deeper than the limit"),
        ("a.yml", alias_bomb, "line 8: aliases repeat more than the limit"),
        ("a.yml", lambda: "nlu: &self [*self]", "no whole value"),
        ("a.yml", lambda: "#" * (MAX_FILE_BYTES + 1), "over the limit"),
        ("a.yml", lambda: "\n" * (MAX_LINES + 1), "over the limit"),
        ("a.yml", lambda: book(' "' + "-a\\n" * (MAX_LINES + 1) + '"'), "over the limit"),
        ("a.yml", lambda: "\r" * (MAX_LINES + 1), "over the limit"),
    ],
)
def test_other_files_and_those_past_a_limit_are_refused(tmp_path, name, content, cause):
    with pytest.raises(InputError, match=cause):
        read_rasa(write(tmp_path, {name: content()}))


@settings(max_examples=400)
@given(st.sampled_from(sorted(FORMS)), st.integers(0, 200), st.integers(0, 6), st.data())
def test_a_damaged_file_is_read_or_refused_by_name(tmp_path_factory, name, start, length, data):
    damage = data.draw(st.text("[]{}:-|>&*!#'\"\\u,? \n\t1é", max_size=4))
    path = tmp_path_factory.getbasetemp() / name
    try:
        file = read_nlu_file(
            Source(path, FORMS[name][:start] + damage + FORMS[name][start + length :])
        )
    except InputError as error:
        assert str(error).startswith(f"{path}, line ")
    else:
        assert (
            all(entry.example.text and entry.example.intent for entry in file.entries)
            if file
            else True
        )
