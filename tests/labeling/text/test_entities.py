from labeling.examples import Entity, Example, TrainingData
from labeling.text.entities import EntityFinder


def found(data, text):
    return [(span.entity, text[span.start : span.end]) for span in EntityFinder.of(data).find(text)]


def test_annotated_values_and_their_synonyms_are_found_as_whole_words():
    example = Example("fly to NYC", "fly", (Entity(7, 10, "city", "New York"),))
    data = TrainingData((example,), synonyms={"New York": ("the big apple",)})
    text = "nyc, NEW  YORK, The Big Apple, but not nycx or new"
    assert found(data, text) == [("city", "nyc"), ("city", "NEW  YORK"), ("city", "The Big Apple")]


def test_one_annotated_number_stands_for_any():
    data = TrainingData((Example("close 12", "close", (Entity(6, 8, "issue", "12"),)),))
    assert found(data, "what of #4711?") == [("issue", "4711")]


def test_lookups_and_regexes_are_found_in_any_script():
    data = TrainingData(lookups={"city": ("Москва",)}, regexes={"ticket": (r"inc\d+",)})
    assert found(data, "👍 москва INC42") == [("city", "москва"), ("ticket", "INC42")]


def test_an_expression_that_could_hang_is_left_out_with_a_warning(caplog):
    data = TrainingData(regexes={"code": (r"(\w+)+\1$", r"[a-z]\d")})
    assert found(data, "a" * 40_000 + " b2!") == [("code", "b2")]
    assert "'code'" in caplog.text
