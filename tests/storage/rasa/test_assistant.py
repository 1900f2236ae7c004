import pytest

from labeling.errors import InputError
from labeling.examples import Example
from storage.rasa.assistant import read_assistant
from storage.rasa.new_intent import add_intent
from storage.rasa.writer import change
from tests.storage.rasa.forms import BLOCKS, added, line_changes, snapshot, write

RULES = "rules:\n- rule: greet\n  steps:\n  - intent: greet\n  - action: utter_greet\n"
RESPONSES = "responses:\n  utter_greet:\n  - text: Hello\n"
DOMAIN = f"intents:\n- greet\n{RESPONSES}"


def project(folder, **files):
    files = {name.replace("__", "/") + ".yml": content for name, content in files.items()}
    write(folder, {"data/nlu.yml": BLOCKS, "data/rules.yml": RULES} | files)
    return folder


def test_an_intent_is_answered_when_the_domain_and_a_dialogue_name_it(tmp_path):
    story = "stories:\n- story: s\n  steps:\n  - or:\n    - intent: book\n    - intent: faq\n"
    project(
        tmp_path,
        domain__intents="intents:\n- greet\n- idle\n- book:\n    use_entities: []\n",
        domain__more__responses=RESPONSES,
        data__stories=story + "  - intent: undeclared\n",
        data__faq="responses:\n  utter_faq/hours:\n  - text: Nine\n",
        tests__test_stories=story + "  - intent: idle\n",
    )
    assistant = read_assistant(tmp_path)
    intents = ["greet", "book", "faq/hours", "faq/wifi", "idle", "undeclared"]
    assert list(filter(assistant.answers, intents)) == ["greet", "book", "faq/hours"]


@pytest.mark.parametrize("files", [{"config": ""}, {"domain": DOMAIN}])
def test_a_project_that_only_classifies_takes_any_intent_and_gains_no_rule(tmp_path, files):
    before = snapshot(project(tmp_path, data__rules="rules:", **files))
    assert read_assistant(tmp_path).answers("anything")
    assert add_intent(tmp_path, "anything", "Yes") == []
    assert snapshot(tmp_path) == before


def test_duckling_entities_and_free_text_slots_of_public_projects(shared):
    helpdesk = read_assistant(shared / "data/rasa-projects/helpdesk-assistant")
    assert helpdesk.duckling_entities == {"email"}
    assert helpdesk.free_text_slots == {
        "open_incident_form": {"incident_title", "problem_description"},
        "incident_status_form": set(),
    }
    financial = read_assistant(shared / "data/rasa-projects/financial-demo")
    assert financial.duckling_entities == {"amount-of-money", "time", "number"}


def test_what_a_config_or_mapping_leaves_unsaid_means_everything(tmp_path):
    domain = "slots:\n  note:\n    mappings:\n    - type: from_text\nforms:\n  a_form:\n"
    project(tmp_path, config="pipeline:\n- name: DucklingEntityExtractor\n", domain=domain)
    assistant = read_assistant(tmp_path)
    assert {"time", "number"} < assistant.duckling_entities
    assert assistant.free_text_slots == {"a_form": {"note"}}


@pytest.mark.parametrize(
    "files",
    [
        {"domain": DOMAIN},
        {"domain": DOMAIN.replace("\n", "\r\n").rstrip(), "data__rules": RULES.rstrip()},
        {"domain": "intents:\n    - greet  # first\n\n# nothing else yet\n"},
        {"domain": "intents:\nresponses:\nslots: {}\n"},
        {"config": "", "data__a__domain": "intents:\n- greet\n", "data__b__domain": RESPONSES},
        {"config": "", "settings__bot": DOMAIN},
        {"domain__a": "intents:\n- greet\n", "domain__b": RESPONSES},
        {
            "domain": DOMAIN,
            "data__rules": RULES.replace("rules", "stories").replace("rule", "story"),
        },
    ],
)
def test_a_new_intent_only_adds_lines_and_then_takes_examples(tmp_path, files):
    before = snapshot(project(tmp_path, **files))
    example = Example("I lost my badge", "lost_badge")
    assert added(change(tmp_path, [example])) == []

    add_intent(tmp_path, "lost_badge", "Ask at reception.")

    changes = [line_changes(before.get(name, b""), new) for name, new in snapshot(tmp_path).items()]
    assert [line for gone, _ in changes for line in gone] == []
    assert {line.strip() for _, came in changes for line in came} >= {
        "- lost_badge",
        "utter_lost_badge:",
        '- text: "Ask at reception."',
        "- intent: lost_badge",
        "- action: utter_lost_badge",
    }
    assert added(change(tmp_path, [example])) == [example]
    assert add_intent(tmp_path, "lost_badge", "Another answer") == []


def test_a_domain_in_brackets_is_extended_within_them(tmp_path):
    project(tmp_path, domain="intents: [greet]\nresponses: {utter_greet: [{text: Hi}]}\n")
    add_intent(tmp_path, "404", "Gone, sorry")
    assistant = read_assistant(tmp_path)
    assert assistant.answers("404")
    assert assistant.responses == {"utter_greet", "utter_404"}


def test_without_rule_policy_the_answer_is_a_story(tmp_path):
    project(tmp_path, domain=DOMAIN, config="policies:\n- name: TEDPolicy\n")
    assert tmp_path / "data/stories.yml" in add_intent(tmp_path, "thank", "Welcome")
    assert (tmp_path / "data/rules.yml").read_text() == RULES


def test_a_new_question_of_a_retrieval_intent_needs_only_a_response(tmp_path):
    faq = "responses:\n  utter_faq/hours:\n  - text: Nine\n"
    project(tmp_path, domain=DOMAIN, data__faq=faq, data__rules=RULES.replace("greet", "faq"))
    assert add_intent(tmp_path, "faq/wifi", "Guest") == [tmp_path / "data/faq.yml"]
    assert read_assistant(tmp_path).answers("faq/wifi")


@pytest.mark.parametrize(
    ("intent", "response", "cause"),
    [
        ("a: b", "Yes", "letters, digits"),
        ("nlu_fallback", "Yes", "unsure"),
        ("faq/wifi", "Yes", "not one of the project's retrieval intents"),
        ("thank", " \n", "needs a response"),
    ],
)
def test_an_unusable_new_intent_is_refused(tmp_path, intent, response, cause):
    before = snapshot(project(tmp_path, domain=DOMAIN))
    with pytest.raises(InputError, match=cause):
        add_intent(tmp_path, intent, response)
    assert snapshot(tmp_path) == before
