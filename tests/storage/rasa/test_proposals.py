import pytest

from labeling.examples import Entity, Example, TrainingData
from storage.rasa.markup import annotated
from storage.rasa.proposals import EntityProposer
from storage.rasa.reader import read_rasa
from tests.storage.rasa.forms import write

NLU = """\
nlu:
- intent: book
  examples: |
    - book [Oak](room) for [4](number) people
    - is [Oak Annex](room) free
    - take [first](room)
    - first find a room
    - a room first
- intent: fly
  examples: |
    - from [Oslo]{"entity": "city", "role": "from"} to [Rome]{"entity": "city", "role": "to"}
- intent: complain
  examples: |
    - Oak is cold
- lookup: room
  examples: |
    - Elm
- regex: room
  examples: |
    - R\\d{3}
"""


@pytest.fixture
def line(tmp_path):
    proposer = EntityProposer(read_rasa(write(tmp_path, {"nlu.yml": NLU})), excluded={"number"})
    return lambda text, intent, *predicted: annotated(
        Example(text, intent, proposer.propose(text, intent, predicted))
    )


@pytest.mark.parametrize(
    ("text", "intent", "expected"),
    [
        ("elm, or R204?", "book", "[elm](room), or [R204](room)?"),
        ("get Oak Annex", "book", "get [Oak Annex](room)"),
        ("Oak for 4", "book", "[Oak](room) for 4"),
        ("Oak first", "book", "[Oak](room) first"),
        ("see Oak-plan.pdf and R2045", "book", "see Oak-plan.pdf and R2045"),
        ("[ Oak", "book", "[ Oak"),
        ("Oak is hot", "complain", "Oak is hot"),
        ("Oak", "unheard_of", "Oak"),
        ("to Oslo", "fly", 'to [Oslo]{"entity": "city", "role": "to"}'),
        ("near Oslo", "fly", "near [Oslo](city)"),
    ],
)
def test_proposals_follow_how_the_intent_is_annotated(line, text, intent, expected):
    assert line(text, intent) == expected


def test_the_nlu_adds_values_that_the_data_lacks(line):
    predicted = Entity(0, 3, "room", "ash room"), Entity(8, 9, "number", "6")
    assert line("Ash for 6", "book", *predicted) == "[Ash](room) for 6"


@pytest.mark.parametrize(
    ("city", "text", "expected"),
    [
        ("南京", "下周去南京吗", "下周去[南京](city)吗"),
        ("南京", "目的地:南京", "目的地:[南京](city)"),
        ("Oslo", "去Oslo的票", "去[Oslo](city)的票"),
        ("ภูเก็ต", "ไปภูเก็ตพรุ่งนี้", "ไป[ภูเก็ต](city)พรุ่งนี้"),
        ("Bogotá", "a Bogota\u0301 hoy", "a [Bogota\u0301](city) hoy"),
        ("Ko\u0308ln", "nach Köln", "nach [Köln](city)"),
        ("Lima", "a Lima\u0301n", "a Lima\u0301n"),
        ("दिल्ली", "कल दिल्ली जाना", "कल [दिल्ली](city) जाना"),
        ("पुणे", "पूण जाना", "पूण जाना"),
    ],
)
def test_unspaced_and_decomposed_text_is_annotated(city, text, expected):
    data = TrainingData((Example(city, "go", (Entity(0, len(city), "city", city),)),))
    assert annotated(Example(text, "go", EntityProposer(data).propose(text, "go"))) == expected


@pytest.mark.parametrize(
    ("text", "intent", "is_trusted"),
    [
        ("is Elm free", "book", True),
        ("take R123", "book", True),
        ("find a room", "book", True),
        ("from Rome to Oslo", "fly", True),
        ("Birch is cold", "complain", True),
        ("is Birch free", "book", False),  # a value that the data lacks
        ("take Elm Hall", "book", False),
        ("is Oak Annex free", "book", False),  # or is it Oak?
        ("take Elm Oak", "book", False),  # no example has two rooms
        ("Rome to Oslo", "fly", False),  # in which role?
    ],
)
def test_only_annotations_that_leave_no_doubt_are_trusted_unread(
    tmp_path, text, intent, is_trusted
):
    proposer = EntityProposer(read_rasa(write(tmp_path, {"nlu.yml": NLU})), excluded={"number"})
    example = Example(text, intent, proposer.propose(text, intent))
    assert proposer.leaves_no_doubt(example) == is_trusted
