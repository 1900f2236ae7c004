from labeling.examples import Entity, Example, TrainingData
from labeling.patterns.gazetteer import from_training_data, grow


def test_a_project_gives_types_from_lookups_entities_and_synonyms():
    data = TrainingData(
        (Example("fly to NYC", "fly", (Entity(7, 10, "city", "New York"),)),),
        lookups={"city": ("Oslo",), "empty": ()},
        synonyms={"New York": ("big apple",), "credit": ("visa",)},
    )
    assert from_training_data(data) == {
        "city": ("Oslo", "NYC", "New York", "big apple"),
        "credit": ("credit", "visa"),
    }


def test_types_grow_from_neighbours_and_shared_words_found_new_ones(encoder):
    texts = ["it crashes", "keeps crashing", "my laptops", "a banana"] * 2
    grown = grow({"device": ["laptop"]}, texts, ["it crashes"] * 2, encoder)
    assert grown == {"device": ("laptop", "laptops"), "like_crashes": ("crashes", "crashing")}
