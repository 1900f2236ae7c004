"""Following a change of an intent through the forms that a project's files take."""

from contextlib import suppress
from difflib import ndiff

import pytest
import yaml

from labeling.examples import Example
from storage.rasa.reader import read_rasa
from storage.rasa.reshaping import Reshaping, Unsafe

FILES = {
    "config.yml": "language: en\n",
    "domain.yml": """\
intents:
- "hi"  # hi is the greeting
- hey
- high: {use_entities: false}
- bye
- faq
forms:
  ask_form: {ignored_intents: [hi, hey], required_slots: []}
responses:
  utter_hi:
  - text: hi
    buttons: [{title: hi, payload: '/hi{"loud": true}'}, {title: up, payload: /high}]
  utter_faq/hours:
  - text: From nine.
""",
    "data/nlu.yml": """\
nlu:
- intent: hi
  examples: |
    - hi
    - good morning
- intent: faq/hours
  examples: |
    - when do you open
""",
    "data/more.json": '{"rasa_nlu_data": {"common_examples": [{"text": "hi", "intent": "hi"}]}}',
    "data/rules.yml": """\
rules:
- rule: hi
  steps:
  - or:
    - intent: hi
    - intent: hey
  - action: utter_hi

- rule: bye
  steps: [{intent: bye}, {action: utter_bye}]

- rule: high
  steps:
  - intent: high
    entities: [floor]
  - action: utter_high
stories:
- story: a visit
  steps:
  - intent: hi
  - action: utter_hi
  - intent: bye
  - action: utter_bye
""",
    "tests/test_hi.yml": """\
stories:
- story: hi
  steps:
  - user: good morning all
    intent: hi
  - action: utter_hi
""",
}


@pytest.fixture(params=["\n", "\r\n"], ids=["lf", "crlf"])
def open_project(tmp_path, request):
    def open_project(**replaced):
        for name, text in FILES.items():
            for old, new in replaced.values():
                text = text.replace(old, new)
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_bytes(text.replace("\n", request.param).encode())
        return Reshaping(tmp_path, None)

    return open_project


def changed(files, step, *arguments):
    """The lines that differ, with their signs."""
    first = files.files
    getattr(files, step)(*arguments)
    pairs = [
        (r.old.stored.split("\n"), r.new.stored.split("\n")) for r in files.rewrites_since(first)
    ]
    endings = {line.endswith("\r") for _, new in pairs for line in new[:-1]}
    assert len(endings) == 1
    return {
        line[0] + line[1:].strip() for pair in pairs for line in ndiff(*pair) if line[0] in "+-"
    }


def parsed(files, name):
    return yaml.safe_load(files.files[(files.project / name).resolve()].text)


def test_a_rename_changes_the_name_where_it_is_an_intent_and_nowhere_else(open_project):
    files = open_project()
    assert {line for line in changed(files, "rename", "hi", "hello") if line[0] == "+"} == {
        '+- "hello"  # hi is the greeting',
        "+ask_form: {ignored_intents: [hello, hey], required_slots: []}",
        """+buttons: [{title: hi, payload: '/hello{"loud": true}'}, {title: up, payload: /high}]""",
        "+- intent: hello",
        "+intent: hello",
        '+{"rasa_nlu_data": {"common_examples": [{"text": "hi", "intent": "hello"}]}}',
    }
    assert not files.knows("hi")


def test_a_name_that_yaml_would_misread_is_quoted_and_a_retrieval_response_follows(open_project):
    files = open_project()
    assert "+- 'true'" in changed(files, "rename", "hey", "true")
    assert "+utter_faq/open:" in changed(files, "rename", "faq/hours", "faq/open")


def test_a_merge_leaves_no_repeats(open_project):
    files = open_project()
    files.merge("hey", "hi")
    assert parsed(files, "data/rules.yml")["rules"][0]["steps"][0] == {"intent": "hi"}
    domain = parsed(files, "domain.yml")
    assert domain["intents"][:2] == ["hi", {"high": {"use_entities": False}}]
    assert domain["forms"]["ask_form"]["ignored_intents"] == ["hi"]


@pytest.mark.parametrize("intent", ["hi", "high", "faq/hours"])
def test_a_part_merged_again_leaves_every_byte_as_it_was(open_project, intent):
    files = open_project()
    first = files.files
    files.split(intent, f"{intent}2", [])
    assert files.knows(f"{intent}2")
    files.merge(f"{intent}2", intent)
    assert files.rewrites_since(first) == []


def test_a_part_gets_the_replies_the_settings_and_the_tests_that_fit_it(open_project):
    files = open_project()
    files.split("hi", "morning", [Example("hi", "hi"), Example("good morning", "morning")])
    files.split("high", "higher", [])
    files.split("bye", "later", [])
    rules = [rule["steps"][0]["or"] for rule in parsed(files, "data/rules.yml")["rules"]]
    assert [[step["intent"] for step in steps] for steps in rules] == [
        ["hi", "morning", "hey"],
        ["bye", "later"],
        ["high", "higher"],
    ]
    assert rules[2][1]["entities"] == ["floor"]
    assert {"higher": {"use_entities": False}} in parsed(files, "domain.yml")["intents"]
    assert parsed(files, "tests/test_hi.yml")["stories"][0]["steps"][0]["intent"] == "morning"


def test_a_deletion_takes_what_is_about_that_intent_alone(open_project):
    files = open_project(no_button=("payload: /high", "payload: up"))
    lines = changed(files, "delete", "high")
    assert {line[0] for line in lines} == {"-"}
    assert [rule["rule"] for rule in parsed(files, "data/rules.yml")["rules"]] == ["hi", "bye"]
    assert "-- text: From nine." in changed(files, "delete", "faq/hours")


@pytest.mark.parametrize(
    ("step", "replacing", "place"),
    [
        (("rename", "hi", "bye"), ("", ""), "domain.yml, line 5: the name bye is in use"),
        (("rename", "hi", "restart"), ("", ""), "restart is Rasa's own"),
        (("rename", "faq/hours", "hours"), ("", ""), "the same name before the /"),
        (("rename", "hi", "x"), ("language: en", "intents_ignored: [hi]"), "config.yml, line 1"),
        (("rename", "hi", "x"), ("- bye\n", "- bye+hi\n"), "domain.yml, line 5: hi is part of"),
        (("split", "hi", "x", []), ("/high", "/hi+bye"), "domain.yml, line 12: hi is part of"),
        (("merge", "bye", "hi"), ("", ""), "rules.yml, line 10: here the assistant treats bye"),
        (("merge", "hey", "hi"), ("[hi, hey]", "[hi]"), "domain.yml, line 8: a slot or form"),
        (("merge", "hey", "hi"), ("- hey\n", "- hey: {use_entities: []}\n"), "different settings"),
        (("delete", "bye"), ("", ""), "rules.yml, line 22: bye is one turn"),
        (("delete", "high"), ("", ""), "domain.yml, line 12: a button sends high"),
        (("delete", "hey"), ("intents:\n- ", "intents: &all\n- "), None),
    ],
)
def test_an_unsafe_step_names_its_places_and_changes_nothing(open_project, step, replacing, place):
    alias = ("forms:", "again: *all\nforms:") if place is None else ("", "")
    files = open_project(one=replacing, other=alias)
    first = files.files
    with pytest.raises(Unsafe, match=place or "a YAML alias repeats this"):
        getattr(files, step[0])(*step[1:])
    assert files.files == first


def test_every_intent_of_a_public_project_comes_back_from_a_rename_and_a_split(shared):
    project = shared / "data/rasa-projects/helpdesk-assistant"
    done = 0
    for intent in read_rasa(project).intents:
        files = Reshaping(project, None)
        first = files.files
        with suppress(Unsafe):
            files.rename(intent, "first_part")
            files.split("first_part", "second_part", [])
            done += 1
        if files.knows("second_part"):
            files.merge("second_part", "first_part")
            files.rename("first_part", intent)
        assert files.rewrites_since(first) == []
    assert done > 5
