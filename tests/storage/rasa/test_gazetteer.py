import pytest

from labeling.errors import InputError
from storage.rasa.gazetteer import read_gazetteer

NLU = """\
nlu:
- lookup: city
  examples: |
    - Oslo
- intent: go
  examples: |
    - go to [Lima](city)
"""


def read(tmp_path, name, content):
    (tmp_path / name).write_text(content, encoding="utf-8")
    return read_gazetteer(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("g.json", '\ufeff{"code": ["no", "007", "Galaxy S5"]}'),
        ("g.yml", "code:\r\n- no\r\n- 007\r\n- Galaxy S5\r\n"),
    ],
)
def test_terms_are_read_as_they_were_written(tmp_path, name, content):
    assert read(tmp_path, name, content) == {"code": ("no", "007", "Galaxy S5")}


def test_a_rasa_file_or_folder_gives_its_lookups_and_entities(tmp_path):
    assert read(tmp_path, "nlu.yml", NLU) == {"city": ("Oslo", "Lima")}
    assert read_gazetteer(tmp_path) == {"city": ("Oslo", "Lima")}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("g.json", '{"a": ["b"],\n "b": "phone"}', "line 2: the gazetteer type 'b' needs a list"),
        ("g.json", '{"a": ["x", 3]}', "line 1: the gazetteer type 'a' holds 3"),
        ("g.json", '{"a": [" "]}', "which is no term"),
        ("g.json", '{"a":\n ["x"', "line 2: not valid JSON"),
        ("g.json", '["phone"]', "maps types to lists of terms"),
        ("g.json", "{}", "holds no type"),
        ("g.yml", "a: [x]\nb:\n", "line 2: the gazetteer type 'b' needs a list"),
        ("g.yml", "", "holds no type"),
        ("g.csv", "type,term\ndevice,phone\n", "maps types to lists of terms"),
        ("g.yml", "nlu:\n- intent: hi\n  examples: |\n    - hi\n", "no lookup table"),
    ],
)
def test_an_invalid_gazetteer_is_refused_with_file_and_cause(tmp_path, name, content, message):
    with pytest.raises(InputError) as raised:
        read(tmp_path, name, content)
    assert name in str(raised.value)
    assert message in str(raised.value)
