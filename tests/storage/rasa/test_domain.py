"""A domain may lie anywhere, and a project whose safeguards cannot work is refused."""

from pathlib import Path

import pytest

from labeling.errors import InputError
from storage.rasa.assistant import read_assistant
from storage.rasa.reader import read_rasa
from tests.storage.rasa.forms import snapshot, write
from tests.storage.rasa.test_assistant import DOMAIN, RESPONSES, RULES, project
from tests.support import autolf, write_jsonl

INTENTS = "intents:\n- greet\n"
FLOWS = "flows:\n  book:\n    description: Book a room\n    steps:\n    - collect: room\n"


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "assistant"


@pytest.fixture
def add(tmp_path):
    rows = [{"text": "howdy", "intent": "greet"}, {"text": "lost badge", "intent": "lost_badge"}]
    return lambda *options: autolf("add", write_jsonl(tmp_path / "rows.jsonl", rows), *options)


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"domain": DOMAIN}, "domain.yml"),
        ({"domain": DOMAIN, "old__domain": DOMAIN, "data__copy": DOMAIN}, "domain.yml"),
        (
            {
                "domain": DOMAIN,
                "data__fallback": RULES.replace("greet", "nlu_fallback"),
                "old__domain": "intents:\n- nlu_fallback\n",
            },
            "domain.yml",
        ),
        ({"data__domain": DOMAIN.replace("\n", "\r").replace("intents", "#\rintents")}, "data"),
        ({"domains__a": INTENTS, "domains__b": RESPONSES}, "domains"),
        ({"data__a__domain": INTENTS, "data__b__domain": RESPONSES}, "data"),
        ({"data__domain": DOMAIN, "old__domain": DOMAIN}, "data"),
        ({"data__domain": DOMAIN, "domain__notes": "owner: facilities\n"}, "data"),
        ({"office": DOMAIN, "chart__values": "a: {{ b }\n"}, "office.yml"),
        ({"bot__a__x": INTENTS, "bot__b__y": "slots: {}\n", "bot__z": RESPONSES}, "bot"),
        ({"bot__x": DOMAIN, ".rasa__domain": DOMAIN, "node_modules__domain": DOMAIN}, "bot"),
    ],
)
def test_the_domain_is_found_and_guards_new_intents(folder, add, files, expected):
    assistant = read_assistant(project(folder, config="", **files))
    assert assistant.domain == folder / expected
    assert assistant.answers("greet")
    account = add("--to", folder).stderr
    assert "no rule or story handles `lost_badge`" in account
    assert "Added 1 of 2" in account


def test_new_intents_are_guarded_also_with_no_config_beside_the_data(folder, add):
    project(folder, data__domain=DOMAIN)
    assert "no rule or story handles `lost_badge`" in add("--to", folder).stderr


@pytest.mark.parametrize("target", ["", "data", "data/nlu.yml"])
@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "no domain was found"),
        ({"config": ""}, "no domain was found"),
        ({"config": "", "data__faq": RESPONSES}, "no domain was found"),
        ({"config": "", "bots__en": DOMAIN, "bots__de": DOMAIN}, "bots/de.yml, bots/en.yml"),
        ({"domain": RESPONSES, "data__intents": INTENTS}, "domain.yml, data/intents.yml"),
        ({"domain": DOMAIN, "data__flows": FLOWS}, "CALM flows"),
    ],
)
def test_a_project_that_cannot_be_checked_gets_no_line(folder, add, files, cause, target):
    before = snapshot(project(folder, **files))
    result = add("--to", folder / target)
    assert result.exit_code != 0
    assert cause in result.stderr
    assert snapshot(folder) == before


@pytest.mark.parametrize("named", ["bots/en.yml", "assistant/bots/en.yml", "english.yml"])
def test_a_named_domain_is_used(folder, add, tmp_path, monkeypatch, named):
    english = DOMAIN.replace("- greet\n", "- greet\n- lost_badge\n", 1)
    rules = RULES + RULES.removeprefix("rules:\n").replace("greet", "lost_badge")
    project(folder, config="", bots__en=english, bots__de=DOMAIN, data__rules=rules)
    write(tmp_path, {"english.yml": english})
    monkeypatch.chdir(tmp_path)
    assert "does not list" in add("--to", folder, "--domain", "bots/de.yml", "--dry-run").stderr
    assert "Added 2 of 2" in add("--to", folder, "--domain", named).stderr


def test_add_takes_the_domain_from_the_config_of_that_project(folder, add, tmp_path, monkeypatch):
    project(folder, config="", bots__en=DOMAIN, bots__de=DOMAIN)
    write(tmp_path, {"autolf.toml": 'train = "assistant"\n[rasa]\ndomain = "bots/en.yml"\n'})
    monkeypatch.chdir(tmp_path)
    assert "Added 1 of 2" in add("--to", folder).stderr


@pytest.mark.parametrize(("named", "cause"), [("gone", "not there"), ("data", "holds no")])
def test_a_named_domain_must_be_one(folder, named, cause):
    with pytest.raises(InputError, match=cause):
        read_assistant(project(folder, domain=DOMAIN), Path(named))


def test_the_whole_project_may_be_the_domain_without_autolfs_copy_of_it(folder):
    stale = {".autolf__rasa__scratch__domain": "intents:\n- stale\n"}
    project(folder, domain=RESPONSES, data__intents=INTENTS, **stale)
    assistant = read_assistant(folder, Path())
    assert (assistant.declared_intents, assistant.responses) == ({"greet"}, {"utter_greet"})


def test_a_project_of_flows_is_refused_by_name(folder, tmp_path, monkeypatch):
    write(folder, {"config.yml": "", "domain.yml": RESPONSES, "data/flows/book.yml": FLOWS})
    with pytest.raises(InputError, match=r"book\.yml: .* CALM flows"):
        read_rasa(folder)
    write(folder, {"data/nlu.yml": "nlu:\n- intent: greet\n  examples: |\n    - hi\n"})
    monkeypatch.chdir(tmp_path)
    assert "CALM flows" in autolf("init", "--train", folder).stderr
    assert list(tmp_path.iterdir()) == [folder]
