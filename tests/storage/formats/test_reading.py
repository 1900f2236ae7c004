import gzip
import json
import os
import re
from threading import Thread

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from openpyxl import Workbook

from labeling.errors import InputError
from labeling.examples import Entity, Example
from storage.formats.rows import read_rows
from storage.rasa.datasets import read_examples, read_pool
from tests.support import write_jsonl

PAIRS = [("café, please", "order"), ('say "hi"; now', "greet"), ("1234", "pin")]
CLEAN = 'text,intent\n"café, please",order\n"say ""hi""; now",greet\n1234,pin\n'
SEMICOLONS = 'text;intent\r\ncafé, please;order\r\n"say ""hi""; now";greet\r\n1234;pin\r\n'
TABS = 'text\tintent\ncafé, please\torder\nsay "hi"; now\tgreet\n1234\tpin\n'
OBJECTS = [json.dumps({"text": text, "intent": intent}) for text, intent in PAIRS]
MARKDOWN = "| text | intent |\n|:--|--:|\n" + "".join(f"| {t}  | {i} |\n" for t, i in PAIRS)

AS_PEOPLE_SAVE_IT = {
    "clean.csv": CLEAN,
    "excel.csv": "\ufeff" + SEMICOLONS,
    "hint.csv": "sep=;\r\n" + SEMICOLONS,
    "mac.csv": CLEAN.replace("\n", "\r"),
    "SHOUTED.CSV": CLEAN.replace("text,intent", "TEXT, Intent "),
    "query.csv": CLEAN.replace("text,intent", "Query,Label"),
    "utterance.csv": CLEAN.replace("text,intent", "utterance,category"),
    "empty-rows.csv": "\n,\n" + CLEAN.replace("order\n", "order\n\n , \n,,,\n"),
    "title.csv": "Queries, March;\r\nExported;today\r\n;\r\n" + SEMICOLONS,
    "title-like-a-header.csv": "Query\n" + SEMICOLONS,
    "spaced.csv": CLEAN.replace("text,intent", '"text", "intent"').replace(",order", ', "order"'),
    "trailing.csv": CLEAN.replace("\n", ",,\n"),
    "joined.csv": CLEAN.replace("1234", "text,intent\n1234"),
    "tabs.tsv": TABS,
    "tabs.txt": TABS,
    "lines.jsonl": "\ufeff" + "\r\n\r\n{}\n".join(OBJECTS),
    "lines.json": "\n".join(OBJECTS),
    "lines.log": "\n".join(OBJECTS).replace('"text"', '"Query"'),
    "list.json": "[\n" + ",\n".join(OBJECTS).replace('"1234"', "1234") + "]",
    "fenced.csv": f"```csv\n{CLEAN}```\n",
    "closing-fence.tsv": f"{TABS}```",
    "chat-answer.csv": f"Sure, here it is:\n\n```\n{CLEAN}```\n\n",
    "fenced.jsonl": "\r\n".join(["```json", *OBJECTS, "```"]),
    "fenced.json": "```json\n[" + ",\n".join(OBJECTS) + "]\n```\n",
    "fenced.txt": f"```\n{TABS}```\n",
    "markdown.md": MARKDOWN,
    "markdown.csv": f"Our examples\n\n{MARKDOWN}\n",
    "no-outer-bars.csv": "text | intent\n--- | ---\n" + "\n".join(map(" | ".join, PAIRS)),
}


def saved(tmp_path, name, content):
    path = tmp_path / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def workbook(path, **sheets):
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title == "hidden" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def assert_reads_as_clean(path):
    assert [(e.text, e.intent) for e in read_examples(path).examples] == PAIRS
    assert list(read_pool(path)) == [text for text, _ in PAIRS]


@pytest.mark.parametrize("name", AS_PEOPLE_SAVE_IT)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, name):
    assert_reads_as_clean(saved(tmp_path, name, AS_PEOPLE_SAVE_IT[name]))


def test_gzip_and_parquet_read_like_a_clean_file(tmp_path):
    assert_reads_as_clean(saved(tmp_path, "a.csv.gz", gzip.compress(CLEAN.encode())))
    texts, intents = zip(*PAIRS, strict=True)
    table = pa.table({"id": [1, 2, 3], "Utterance": texts, "label": intents})
    pq.write_table(table, tmp_path / "a.parquet", row_group_size=2)
    assert_reads_as_clean(tmp_path / "a.parquet")


def test_a_workbook_is_read_from_the_visible_sheet_with_the_columns(tmp_path):
    rows = [["Queries"], [], [None, "Query", "Label"], [None, *PAIRS[0]], [], [None, *PAIRS[1]]]
    sheets = {"notes": [["about this"]], "hidden": [["text", "intent"], ["old", "old"]]}
    assert_reads_as_clean(
        workbook(tmp_path / "a.xlsx", **sheets, data=[*rows, [None, 1234, "pin"]])
    )


def test_two_sheets_of_rows_are_ambiguous(tmp_path):
    path = workbook(tmp_path / "a.xlsx", train=[["text"], ["a"]], test=[["text"], ["b"]])
    with pytest.raises(InputError, match="sheets 'train' and 'test'"):
        list(read_pool(path))


def test_a_rasa_file_gives_examples_and_a_pool(tmp_path):
    path = saved(
        tmp_path, "nlu.yml", "nlu:\n- intent: book\n  examples: |\n    - book [Oak](room)\n"
    )
    assert read_examples(path).examples[0].entities == (Entity(5, 8, "room", "Oak"),)
    assert list(read_pool(path)) == ["book Oak"]
    nlu = {"rasa_nlu_data": {"common_examples": [{"text": "hi", "intent": "greet"}]}}
    assert list(read_pool(saved(tmp_path, "nlu.json", json.dumps(nlu)))) == ["hi"]


@pytest.mark.parametrize(
    ("name", "content", "texts"),
    [
        ("a.txt", 'text\r\n\r\n"a", b\n  \n{x}\u2028y', ["text", '"a", b', "{x}\u2028y"]),
        ("one-column.csv", 'text\nyes, please\n"a; b"\n c\n', ["yes, please", "a; b", " c"]),
        ("like-a-header.csv", "query\nquestion, please\n", ["question, please"]),
        ("titled.csv", "March, all channels\n\nquery\nhello\n", ["hello"]),
        ("empty-text.csv", "text,id\n,1\nNA,2\n007,3\n", ["", "NA", "007"]),
        ("empty-text.jsonl", '{"text": ""}\n{"text": null}\n{"text": NaN}', ["", "", ""]),
        ("exact-name-wins.csv", "message,text\na,b\n", ["b"]),
        ("odd-labels.jsonl", '{"text": "a", "intent": [1], "entities": 3}', ["a"]),
        ("fenced.txt", "```\nhello\nrun ```ls```\n```", ["hello", "run ```ls```"]),
        ("fenced.csv", "Here:\n```csv\ntext\nhello\n```\n", ["hello"]),
        ("code.csv", 'text\n"see\n```\nls\n```\n"\n"```"\n', ["see\n```\nls\n```\n", "```"]),
        ("table.txt", '| Question |\n| --- |\n| "a" \\| b |\n', ['"a" | b']),
        ("escapes.jsonl", r'{"text": "\ud83c\uDF89 \\ud83c"}', ["🎉 \\ud83c"]),
        ("nothing.csv", "", []),
        ("nothing.json", "[]", []),
        ("only-a-header.csv", "text,intent\n", []),
    ],
)
def test_a_pool_gives_its_texts_as_written(tmp_path, name, content, texts):
    assert list(read_pool(saved(tmp_path, name, content))) == texts


def test_a_pool_may_be_a_pipe(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    Thread(target=pipe.write_text, args=("\n".join(OBJECTS),), daemon=True).start()
    assert list(read_pool(pipe)) == [text for text, _ in PAIRS]


def test_a_pool_is_read_no_further_than_asked(tmp_path):
    assert next(read_pool(saved(tmp_path, "a.jsonl", OBJECTS[0] + "\nnot json"))) == PAIRS[0][0]


def test_data_is_not_taken_for_a_header(tmp_path):
    path = saved(tmp_path, "a.csv", "id,body,type\n1,hello,text\n2,bye,text\n")
    with pytest.raises(InputError, match=r"line 1: no column named 'text'.*'body'"):
        list(read_pool(path))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "text;topic\na;b\n", "line 1: no column named 'intent'.*'topic'"),
        ("a.csv", "hello,greet\nbye,leave\n", "line 1: no column named 'text'"),
        ("a.csv", "text,label,category\na,b,c\n", "line 1: 'label' and 'category' could each"),
        ("a.csv", "text,Text,intent\na,b,c\n", "line 1: 'text' and 'Text' could each"),
        (
            "a.csv",
            'text,intent\n"a\nb",c\nyes, please,d\n',
            "line 4: 3 cells, but the header has 2",
        ),
        ("a.csv", 'text,intent\na,b\n"open,c\nd,e\n', "line 3: a quote is not closed"),
        ("a.csv", "text,intent\na,b\nc,\n", "line 3: 'c' has no intent"),
        ("a.csv", "text,intent\n ,b\n", "line 2: the text is empty"),
        ("a.csv", "text,intent,read\na,b,maybe\n", "line 2: 'read' must be true or false"),
        ("a.csv", f"```\n{CLEAN}```\n\nSure, ask again\n", "line 8: this stands below the end"),
        ("a.md", f"{MARKDOWN}\nAnything else?\n", "line 7: this stands below the end"),
        ("a.yml", "```yaml\nnlu:\n```\n", "line 1: not valid YAML.*delete the lines with ```"),
        ("a.json", '```\n{"rasa_nlu_data": {}}\n```', "line 1: not valid JSON.*delete the lines"),
        ("a.csv", CLEAN.encode("cp1252"), "line 2: not UTF-8"),
        ("a.csv", CLEAN.encode("utf-16"), "line 1: not UTF-8"),
        ("a.csv", "text,intent\n".encode("utf-16-le"), "line 1: not UTF-8"),
        ("a.jsonl", OBJECTS[0] + '\n\n{"text": "a"\n', "line 3: not valid JSON"),
        ("a.jsonl", OBJECTS[0] + '\n"just text"', "line 2: expected an object"),
        ("a.jsonl", OBJECTS[0] + '\n{"text": "a"}', "line 2: no column named 'intent'"),
        ("a.jsonl", '{"text": ["a"], "intent": "b"}', "line 1: 'text' must be text"),
        ("a.jsonl", '{"text": "\\ud83d", "intent": "b"}', "line 1: holds half of a"),
        ("a.jsonl", '{"text": "a", "intent": "b", "entities": [1]}', "line 1: an entity needs"),
        ("a.json", f'[\n{OBJECTS[0]},\n\n{{"text": "a", "intent": ""}}]', "line 4: 'a' has no"),
        ("a.json", f"[\n{OBJECTS[0]},\n]", "line 3: not valid JSON"),
        ("a.jsonl.gz", gzip.compress(OBJECTS[0].encode(), mtime=0)[:-9], "a damaged one"),
        ("a.xlsx", "text,intent", "not an .xlsx workbook"),
        ("a.parquet", "text,intent", "not a Parquet file"),
        ("a.xls", "", "save it as .xlsx"),
    ],
)
def test_a_fault_names_the_file_the_line_and_the_cause(tmp_path, name, content, message):
    path = saved(tmp_path, name, content)
    with pytest.raises(InputError, match=f"^{re.escape(str(path))}.*{message}"):
        read_examples(path)


def test_entities_and_the_read_flag_are_kept(tmp_path):
    entity = {"start": 5, "end": 8, "entity": "room"}
    row = {"text": "book Oak", "intent": "book", "entities": [entity], "read": False}
    expected = Example("book Oak", "book", (Entity(5, 8, "room", "Oak"),), read=False)
    assert read_examples(write_jsonl(tmp_path / "a.jsonl", [row])).examples == (expected,)
    with pytest.raises(InputError, match="line 1: entity 'room' at 5-8 lies outside the text"):
        read_examples(write_jsonl(tmp_path / "a.jsonl", [row | {"text": "book"}]))


def test_intent_names_that_look_the_same_are_one(tmp_path):
    path = saved(tmp_path, "a.csv", "text,intent\na,café hours\nb,cafe\u0301\xa0hours \n")
    assert read_examples(path).intents == ["café hours"]


def test_a_row_finds_its_columns_in_any_spelling_and_knows_its_line(tmp_path):
    path = saved(tmp_path, "a.csv", 'Issues\nID,Is Bug,Tags\n7,Yes,"[""a""]"\n8,0\n')
    rows = list(read_rows(path))
    assert [(r.line, r["id"], r.flag("is_bug"), r.sequence("tags")) for r in rows] == [
        (3, "7", True, ["a"]),
        (4, "8", False, []),
    ]


def test_a_message_repeats_no_escape_sequence_from_the_file(tmp_path):
    with pytest.raises(InputError) as refusal:
        read_examples(saved(tmp_path, "a.csv", "\x1b[2Jtopic,b\n"))
    assert "topic" in str(refusal.value)
    assert "\x1b" not in str(refusal.value)
