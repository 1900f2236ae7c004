import json

import pytest

from labeling.errors import InputError
from storage.formats.faq import named_as_in, read_faq, read_sheet
from storage.rasa.datasets import read_examples

OPEN, PARK, SUNDAY = "when do you open", "where can I park", "open on Sunday?"


def write(tmp_path, content, name="faq.csv"):
    (path := tmp_path / name).write_text(content, encoding="utf-8")
    return path


@pytest.mark.parametrize(
    "header",
    ["question,answer", "Questions,Answers", "Question,Answers", "Q,A", "Question,Response"],
)
def test_each_distinct_answer_is_an_intent_titled_by_its_first_question(tmp_path, header):
    path = write(tmp_path, f"{header}\n{OPEN},Nine.\n{PARK},Behind.\n{SUNDAY},Nine.\n")
    data = read_examples(path)
    assert [example.intent for example in data.examples] == [OPEN, PARK, OPEN]
    assert data.answers == {OPEN: "Nine.", PARK: "Behind."}
    assert data.titles == {OPEN: OPEN, PARK: PARK}
    assert read_faq(path).data == data


@pytest.mark.parametrize("read", [read_examples, lambda path: read_faq(path).data])
@pytest.mark.parametrize("column", ["answer", "Response", "Answers"])
def test_a_category_is_an_intent_unless_it_spans_several_answers(tmp_path, read, column):
    rows = f"category,question,{column}\nHours,{OPEN},Nine.\nSite,{PARK},Behind.\n"
    assert read(write(tmp_path, rows)).answers == {"Hours": "Nine.", "Site": "Behind."}
    headings = read(write(tmp_path, rows + f"Hours,{SUNDAY},No.\n"))
    assert headings.answers == {OPEN: "Nine.", PARK: "Behind.", SUNDAY: "No."}


def test_one_row_of_an_intent_gives_its_answer(tmp_path):
    rows = [{"text": OPEN, "intent": "hours"}, {"text": SUNDAY, "intent": "hours", "answer": "9"}]
    path = write(tmp_path, "\n".join(map(json.dumps, rows)), "examples.jsonl")
    assert read_examples(path).answers == {"hours": "9"}


def test_rival_answers_leave_the_examples_whole_and_are_refused_in_an_faq(tmp_path):
    path = write(tmp_path, f"text,intent,answer\n{OPEN},hours,Nine.\n{SUNDAY},hours,No.\n")
    assert (read_examples(path).intents, read_examples(path).answers) == (["hours"], {})
    with pytest.raises(InputError, match="line 3: 'hours' has another answer in line 2"):
        read_faq(path)


def test_a_log_of_responses_publishes_nothing(tmp_path):
    path = write(tmp_path, f"text,intent,response\n{OPEN},hours,Dear customer\n")
    assert read_examples(path).answers == {}


@pytest.mark.parametrize("column", ["response", "Reply", "Answer (English)"])
def test_a_column_of_answers_that_is_not_read_is_named(tmp_path, column):
    path = write(tmp_path, f"text,intent,{column},response_time\n{OPEN},hours,Nine.,3\n")
    [fault] = read_sheet(path).faults
    assert f"the column '{column}' is not read" in fault


def test_tags_may_be_a_bare_list_and_differ_in_case(tmp_path):
    tags = [
        {"tag": "hours", "patterns": [OPEN], "responses": ["Nine."]},
        {"tag": "Hours", "patterns": [SUNDAY], "responses": ["No."]},
    ]
    sheet = read_sheet(write(tmp_path, "\ufeff" + json.dumps(tags, indent=1), "i.json"))
    assert [example.intent for example in sheet.data.examples] == ["hours", "hours"]
    assert sheet.data.answers == {"hours": "Nine."}
    assert "intent 2: 'hours' has another answer" in sheet.faults[0]


def test_an_intents_json(tmp_path):
    intents = [
        {"tag": "hours", "patterns": [OPEN, SUNDAY], "responses": ["Nine.", "At nine."]},
        {"tag": "noanswer", "patterns": [], "responses": ["Sorry?"]},
    ]
    data = read_examples(write(tmp_path, json.dumps({"intents": intents}, indent=1), "i.json"))
    assert ([e.text for e in data.examples], data.answers) == ([OPEN, SUNDAY], {"hours": "Nine."})


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (f"question,answer\n{OPEN},Nine.\n{PARK},\n", "line 3: .* has no answer"),
        (f"question,answer\n{OPEN},Nine.\n{OPEN},Ten.\n", "line 3: .* another answer in line 2"),
        ("question,answer\n,Nine.\n", "line 2: the question is empty"),
        (f"question,answer\n{OPEN},{'x' * 3001}\n", "line 2: .* the limit is 3,000"),
        (f"question,notes\n{OPEN},Nine.\n", "no column named 'answer'"),
        ("question,answer\n", "holds no question with an answer"),
    ],
)
def test_a_faulty_sheet_is_refused_by_line(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        read_faq(write(tmp_path, content))


def test_traffic_that_is_labelled_by_its_answers_takes_the_sheets_names(tmp_path):
    train = read_examples(write(tmp_path, f"question,answer\n{OPEN},Nine.\n"))
    traffic = read_examples(write(tmp_path, f"question,answer\n{SUNDAY},Nine.\n{PARK},Behind.\n"))
    assert [example.intent for example in named_as_in(train, traffic)] == [OPEN, PARK]


def entries(tmp_path, content):
    data = read_faq(write(tmp_path, content)).data
    return {name: [e.text for e in data.examples if e.intent == name] for name in data.answers}


@pytest.mark.parametrize("answer", ["Yes.", "no", "YES!"])
def test_a_mere_yes_or_no_does_not_make_questions_one_entry(tmp_path, answer):
    content = f"question,answer\n{SUNDAY},{answer}\nis there wifi,{answer}\n"
    assert list(entries(tmp_path, content)) == [SUNDAY, "is there wifi"]


@pytest.mark.parametrize("column", ["Question 2", "Alternative questions", "other_wordings"])
def test_further_columns_of_questions_are_read(tmp_path, column):
    content = (
        f'Question,{column},Question ID,Answer\n{OPEN},"{SUNDAY}\nhours",7,9\n{PARK},,8,Here\n'
    )
    assert entries(tmp_path, content) == {OPEN: [OPEN, SUNDAY, "hours"], PARK: [PARK]}


def test_a_cell_may_list_questions_unless_it_is_an_exported_message(tmp_path):
    listed, wrapped = f"{SUNDAY}\n{OPEN}?", f"Hello,\n{PARK}?"
    content = f'question,answer\n"{listed}",Nine.\n"{wrapped}",Behind.\n'
    assert list(entries(tmp_path, content).values()) == [[SUNDAY, f"{OPEN}?"], [wrapped]]
    assert entries(tmp_path, f'question,answer,intent\n"{listed}",9,hours\n') == {"hours": [listed]}


def test_a_row_added_to_an_export_joins_the_entry_that_has_its_answer(tmp_path):
    content = f"question,answer,intent\n{SUNDAY},Nine.,\n{OPEN},Nine.,hours\n{PARK},Behind.,\n"
    assert entries(tmp_path, content) == {"hours": [SUNDAY, OPEN], PARK: [PARK]}


def test_a_missing_column_is_named_at_the_header_whatever_the_cells_hold(tmp_path):
    with pytest.raises(InputError, match="line 1: no column named 'question'; found 'Answer'"):
        read_faq(write(tmp_path, "Answer\nNine.\nBehind; it is free.\n"))
