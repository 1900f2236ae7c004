"""Tables with no header, stray quotes, or untidy intents."""

import json

import pytest

from labeling.errors import InputError
from storage.rasa.datasets import read_examples, read_pool
from tests.storage.formats.test_reading import saved, workbook


def pairs(path):
    return [(example.text, example.intent) for example in read_examples(path).examples]


@pytest.mark.parametrize(
    ("rows", "line"),
    [
        ([["why the fee", "question"], ["it broke", "bug report"], ["who", "question"]], 1),
        ([["why the fee", "question"], ["it broke", "complaint"]], 1),
        ([["why", "Question"], ["thanks", "praise"], ["when", "question"]], 1),
        ([["call me back", "text"], ["see this", "image"], ["thanks", "text"]], 1),
        ([["reset my pin"], ["message"], ["thanks"]], 2),
        ([["reset my pin"], ["text"]], 2),
        ([["reset my pin"], [], ["query"], [], ["thanks"]], 3),
    ],
)
def test_a_row_that_may_be_data_is_not_taken_for_the_header(tmp_path, rows, line):
    table = saved(tmp_path, "a.csv", "".join(",".join(row) + "\n" for row in rows))
    for path in (table, workbook(tmp_path / "a.xlsx", data=rows)):
        with pytest.raises(InputError, match=f"line {line}: .* may be a header or data"):
            list(read_pool(path))


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        ("Time of first contact,Question\nnoon,why the fee\n", ["why the fee"]),
        ("id,query\n1,vpn\n2,wifi\n", ["vpn", "wifi"]),
        ("id,question\n1,question\n2,why the fee\n", ["question", "why the fee"]),
        ("Time of first contact,text\nnoon,vpn\n", ["vpn"]),
        ("sep=,\n# Exported today\ntext\nhello\n", ["hello"]),
        ("Our log\nid,message\n1,hello\n", ["hello"]),
    ],
)
def test_a_header_with_one_known_name_is_still_a_header(tmp_path, content, texts):
    assert list(read_pool(saved(tmp_path, "a.csv", content))) == texts


@pytest.mark.parametrize(
    "texts",
    [
        ['"No route to host', "hello", 'a 24"', "bye"],
        ['"No route to host', "hello"],
        ['"No route" it says', '"a" or "b"', '"open', '"again', "bye"],
    ],
)
def test_a_quote_in_a_tab_separated_row_is_a_character(tmp_path, texts):
    path = saved(tmp_path, "a.tsv", "text\tintent\r\n" + "".join(f"{t}\tx\r\n" for t in texts))
    assert pairs(path) == [(text, "x") for text in texts]
    path = saved(tmp_path, "a.tsv", "intent\ttext\n" + "\n".join(f"x\t{t}" for t in texts))
    assert list(read_pool(path)) == texts


def test_real_quoting_and_line_numbers_survive_a_stray_quote(tmp_path):
    content = 'text\tintent\n"open\tx\n"two\nlines"\ty\n"say ""hi"""\tz\n'
    expected = [('"open', "x"), ("two\nlines", "y"), ('say "hi"', "z")]
    assert pairs(saved(tmp_path, "a.tsv", content)) == expected
    with pytest.raises(InputError, match="line 6: 'last' has no intent"):
        pairs(saved(tmp_path, "a.tsv", content + "last\t\n"))


def test_a_stray_quote_beside_numbered_intents(tmp_path):
    path = saved(tmp_path, "a.tsv", 'text\tintent\n"open\t1\na 24"\t2\n')
    assert pairs(path) == [('"open', "1"), ('a 24"', "2")]


def test_quotes_in_csv(tmp_path):
    content = 'text,intent\n"No route" it says,x\n"Hello, team\nhelp",y\n'
    expected = [('"No route" it says', "x"), ("Hello, team\nhelp", "y")]
    assert pairs(saved(tmp_path, "a.csv", content)) == expected
    with pytest.raises(InputError, match="line 2: a quote here takes in the rows below"):
        pairs(saved(tmp_path, "a.csv", 'text,intent\n"No route,vpn\nhi,greet\na 24",buy\nyo,greet'))


def test_intents_that_differ_by_case_take_the_commonest_spelling(tmp_path):
    path = saved(tmp_path, "a.csv", "text,intent\na,VPN\nb,vpn\nc,ｖｐｎ. \nd,Pay\ne,PAY\n")
    assert [intent for _, intent in pairs(path)] == ["vpn", "vpn", "vpn", "Pay", "Pay"]
    path = saved(tmp_path, "a.csv", "text,intent,answer\na,Pay,\nb,pay,By card.\n")
    assert read_examples(path).answers == {"pay": "By card."}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("query,label\na,#N/A\n", "'label' holds the spreadsheet error #N/A"),
        ("query,label\n#NAME?,b\n", "'query' holds the spreadsheet error #NAME?"),
        ("question,answer\na,#BEZUG!\n", "'answer' holds the spreadsheet error #BEZUG!"),
    ],
)
def test_a_spreadsheet_error_is_refused(tmp_path, content, cause):
    with pytest.raises(InputError, match=f"line 2: {cause}"):
        read_examples(saved(tmp_path, "a.csv", content))


def test_a_list_of_one_is_an_intent_and_errors_use_the_files_names(tmp_path):
    def read(**row):
        return pairs(saved(tmp_path, "a.jsonl", json.dumps(row)))

    assert read(text="hi", label=["greet"]) == [("hi", "greet")]
    assert pairs(saved(tmp_path, "a.csv", "text,label\nhi,['greet']\n")) == [("hi", "greet")]
    with pytest.raises(InputError, match="'label' must be one intent"):
        read(text="hi", label=["greet", "ask"])
    with pytest.raises(InputError, match="'hi' has no intent"):
        read(text="hi", label=[])
    with pytest.raises(InputError, match="'Query' must be text"):
        read(Query={}, label="greet")


def test_a_column_of_ids_is_not_taken_for_intents(tmp_path):
    def table(intents):
        rows = "".join(f"text {n},id{n % intents}\n" for n in range(3000))
        return saved(tmp_path, "a.csv", "text,Label\n" + rows)

    with pytest.raises(InputError, match="'Label' has 3,000 different values in 3,000 rows"):
        read_examples(table(3000))
    assert len(read_examples(table(1200)).intents) == 1200
