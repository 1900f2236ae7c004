"""The reader and the writer beside Rasa's own loader."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labeling.examples import Entity, Example, TrainingData
from storage.rasa.markup import as_written, text_key
from storage.rasa.new_intent import add_intent
from storage.rasa.parse_reply import is_payload
from storage.rasa.reader import read_rasa
from storage.rasa.writer import change, render_nlu, sync
from tests.storage.rasa.forms import EMPTY_FORMS, FORMS, GREET, REFUSED, added, book, held, write

pytestmark = [pytest.mark.rasa, pytest.mark.xdist_group("rasa_loader")]

AWKWARD = [
    *"[](){}\\\"'#:-|>&*!%@`,? \t\n\r\x00\x0c\x1b\x1f\x7f\x85\xa0\u2028\u2029\ufeff\ufffe\ud83c",
    *["\\u", "\\U", "\\u00e9", "\\\\", "](", "][", "]{", "[a](b)", '{"entity": "e"}', "${HOME}"],
    *["- ", "\n- ", ": ", " #", "---", "...", "nlu:", "null", "true", "1e3", "0x1F", "<<", "="],
    *["a", "u", "word", "é", "你好", "🎉", "ß", "İ", "e\u0301", "\u200b", "\u202e"],
]
TEXTS = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=4), max_size=8).map("".join)


@pytest.fixture(scope="session")
def by_rasa(ask_rasa):
    def examples(path):
        loaded = ask_rasa("training_data", path)
        assert "error" not in loaded, loaded["error"]
        return [
            Example(text, intent, tuple(entity(text, **found) for found in entities))
            for text, intent, entities in loaded["examples"]
        ]

    def entity(text, start, end, value=None, **names):
        return Entity(start, end, value=text[start:end] if value is None else str(value), **names)

    return examples


@pytest.fixture(scope="session")
def same_as_rasa(ask_rasa, by_rasa):
    def check(path):
        ours, theirs = read_rasa(path), ask_rasa("training_data", path)
        assert list(ours.examples) == list(dict.fromkeys(by_rasa(path)))
        for table in ("regexes", "lookups", "synonyms"):
            rows = {(name, row) for name, rows in getattr(ours, table).items() for row in rows}
            assert rows == {(str(name), row) for name, row in theirs[table]}
        return ours

    return check


def test_public_projects_and_samples_read_as_in_rasa(shared, same_as_rasa):
    data = shared / "data"
    paths = [
        *data.glob("rasa-formats/*.yml"),
        *data.glob("rasa-formats/*.json"),
        *data.glob("rasa-projects/*/data"),
        data / "intents/askgit/nlu.yml",
    ]
    assert sum(len(same_as_rasa(path).examples) for path in paths) == 1905


@pytest.mark.parametrize("name", FORMS | EMPTY_FORMS)
def test_each_form_reads_as_in_rasa_before_and_after_edits(tmp_path, same_as_rasa, name):
    path = write(tmp_path, {name: (FORMS | EMPTY_FORMS)[name]})
    same_as_rasa(path)
    oak = Example("book Oak", "book", (Entity(5, 8, "room", "Oak"),))
    change(
        path, [oak, Example("ça va 🎉", "greet"), Example("bye", "404")], [Example("one", "book")]
    )
    assert oak in same_as_rasa(path).examples


def test_odd_files_and_lines_read_as_in_rasa(tmp_path, same_as_rasa):
    lines = [
        '[LA](city:Los Angeles) to [NY]{"entity": "city", "role": "to", "value": 7, "group": "1"}',
        '[Oak][{"entity": "room"}, {"entity": "tree", "value": "oak"}] now',
        "a[0][1], [[x](y), [z] (w), [](e), [p]() and [q](r:)",
        "[" * 400 + "long](run) of [brackets](b)",
        r"caf\u00e9 'quoted' # hash: colon ${X} \n",
    ]
    write(
        tmp_path,
        {
            "marks.yml": book(" |" + "".join(f"\n    - {line}" for line in lines)),
            "long.yml": book("\n  - text: |\n      two\n      lines\n  - text: yes"),
            "folded.yml": book(" >\n    - joined\n    - into one"),
            ".hidden/.nlu.bak.yaml": "nlu:\n" + GREET.replace("greet", "yes"),
            "faq.yml": "nlu:\n" + GREET.replace("greet", "faq/hours"),
            "null.yml": "nlu:\n",
            "future.yml": 'version: "4.0"\nnlu:\n' + GREET.replace("greet", "future"),
            "bom.yml": "\ufeffnlu:\n" + GREET.replace("greet", "behind_a_bom"),
            "other.json": '{"a": 1}',
            "stories.yml": "stories: [",
            **dict.fromkeys(["a.yml.bak", "a.yml~", "a.YML", "a.md"], book(" |\n    - unseen")),
        },
    )
    assert same_as_rasa(tmp_path).intents == ["book", "faq/hours", "greet", "yes"]


@pytest.mark.parametrize("name", REFUSED)
def test_rasa_refuses_what_the_reader_refuses(tmp_path, ask_rasa, name):
    assert "error" in ask_rasa("training_data", write(tmp_path, {"nlu.yml": REFUSED[name][0]}))


@pytest.mark.parametrize(
    "name",
    ["block.yml", "escapes_above.yml", "literal_backslash.yml", "crlf.yml", "quoted.yml"]
    + [name for name in FORMS if name.startswith(("listed.", "listed_l", "listed_q", "tabs"))],
)
def test_rasa_reads_back_any_text_as_the_review_showed_it(tmp_path_factory, by_rasa, name):
    @settings(max_examples=12)
    @given(st.lists(TEXTS, min_size=20, max_size=20), st.booleans())
    def check(texts, only_ascii):
        if only_ascii:
            texts = [text.encode("ascii", "ignore").decode() for text in texts]
        path = write(tmp_path_factory.mktemp("any"), {name: FORMS[name]})
        expected = {text_key(example.text): example for example in read_rasa(path).examples}
        for shown in map(as_written, texts):
            if shown and not is_payload(shown):
                expected.setdefault(text_key(shown), Example(shown, "book"))

        outcome = change(path, [Example(text, "book") for text in texts])
        assert set(by_rasa(path)) == set(expected.values())
        change(path, remove=added(outcome))
        assert len(held(path)) == 3

    check()


def test_rasa_reads_back_entities_anywhere_in_any_text(tmp_path, by_rasa):
    chance, examples = random.Random(0), []
    for number in range(400):
        before, words, after, value = (
            "".join(chance.choices(AWKWARD, k=chance.randrange(3))) for _ in range(4)
        )
        words = f"w{words}{number}"
        entity = Entity(
            len(before),
            len(before + words),
            chance.choice(["room", "a:b", "ü-1"]),
            chance.choice([words, f"v{value}"]),
            chance.choice([None, "to"]),
        )
        examples.append(Example(before + words + after, "book", (entity,)))
    outcome = change(write(tmp_path, {"nlu.yml": "nlu:\n"}), examples)

    assert by_rasa(tmp_path) == added(outcome)
    assert len(added(outcome)) > 300
    for given_example, (example, reason) in zip(examples, outcome.admissions, strict=True):
        (old,), (new,) = given_example.entities, example.entities
        if reason is None:
            words = as_written(given_example.text[old.start : old.end])
            assert (example.text[new.start : new.end], new.entity) == (words, old.entity)


def test_an_export_loads_as_the_data_it_was_made_from(tmp_path, same_as_rasa):
    data = TrainingData(
        (
            Example("to Oak", "faq/rooms", (Entity(3, 6, "room", "oak room", role="to"),)),
            Example("yes: no", "true"),
            Example("- two", "it's #1: odd"),
        ),
        regexes={"folder": (r"C:\users\w+",)},
        lookups={"404": ("a", "b")},
        synonyms={"oak room": ("Oak",)},
    )
    assert same_as_rasa(write(tmp_path, {"nlu.yml": render_nlu(data)})) == data


def test_any_half_of_a_public_project_can_be_held_out(shared, tmp_path, same_as_rasa):
    source = shared / "data/rasa-projects/financial-demo/data/nlu/nlu.yml"
    path = write(tmp_path, {"nlu.yml": source.read_bytes()})
    everything = read_rasa(path).examples
    keys = sorted({text_key(example.text) for example in everything})
    kept_keys = set(random.Random(0).sample(keys, len(keys) // 2))
    kept = [example for example in everything if text_key(example.text) in kept_keys]

    sync(path, kept)
    assert list(same_as_rasa(path).examples) == kept


@pytest.mark.parametrize("reply", ["Use {slot} or {", 'C:\\users "é"\nsecond: line ${HOME}', "404"])
def test_rasa_loads_a_new_intent_and_says_its_response_unchanged(office, ask_rasa, reply):
    add_intent(office, "lost_badge", reply)
    loaded = ask_rasa("dialogue", office / "domain.yml", office / "data")

    assert "lost_badge" in loaded["intents"]
    assert loaded["replies"]["utter_lost_badge"] == reply
    assert ["...", "lost_badge", "utter_lost_badge"] in loaded["dialogues"]
