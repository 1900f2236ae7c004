import gc
import json
import subprocess
import sys
import weakref
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labeling.errors import InputError
from labeling.examples import Example, TrainingData
from labeling.intents import DEFAULT, PAPER, Feedback, Label, Labeler
from labeling.models import saved
from tests.labeling.intents.helpdesk import (
    DATA,
    POOL,
    STRANGERS,
    TEXTS,
    TRUTH,
    data_of,
    fit,
    fitted,
    label,
)

both_recipes = pytest.mark.parametrize("recipe", [DEFAULT, PAPER], ids=["default", "paper"])
NO_LABEL = Label(None, 0.0, "unknown")
ODD_TEXTS = [
    "👍🎉",
    "принтер не печатает",
    "打印机坏了",
    "?!",
    "\ud83d",
    "x" * 40_000,
    "ab " * 13_000,
]


def test_it_labels_the_pool_and_says_why():
    labels = dict(zip(POOL, fitted().label(POOL), strict=True))
    assert {text: labels[text].intent for text in TRUTH} == TRUTH
    one = labels["paper tray of the printer is broken"]
    assert one.status == "sure"
    assert one.likeliest[0] == ("printer_help", one.confidence)
    assert one.nearest in TEXTS["printer_help"][:8]
    assert one.reasons[0] == "word:printer->printer_help"
    assert set(one.reasons) <= set(one.votes) <= {each.name for each in fitted().functions}


def test_texts_that_fit_no_intent_are_unknown_without_an_example_of_them():
    strangers = fitted().label([*STRANGERS, "how deep is the Atlantic"])
    assert {each.status for each in strangers} == {"unknown"}
    assert max(e.confidence for e in strangers) < min(
        e.confidence for e in fitted().label([*TRUTH])
    )


def test_a_projects_own_out_of_scope_intent_is_an_intent_like_any_other():
    chatter = ["tell me a joke", "say something funny", "know any jokes", "make me laugh"]
    data = TrainingData(DATA.examples + data_of({"out_of_scope": chatter}).examples)
    found = label(fit(data), "tell me a funny joke")
    assert (found.intent, found.status) == ("out_of_scope", "sure")


def test_the_papers_recipe_abstains_where_no_function_fires():
    labeler = fit(recipe=replace(PAPER, kinds=("words",)))
    assert label(labeler, "play some jazz") == NO_LABEL
    assert label(labeler, "the printer again").intent == "printer_help"
    tie = label(labeler, "printer password")
    assert (tie.intent, tie.status, len(tie.votes)) == (None, "unsure", 2)


@both_recipes
def test_a_text_is_labelled_alike_in_any_company(recipe):
    together = fitted(recipe).label(POOL)
    for text, in_company in zip(POOL, together, strict=True):
        alone = label(fitted(recipe), text)
        assert (alone.intent, alone.votes) == (in_company.intent, in_company.votes)
        assert alone.confidence == pytest.approx(in_company.confidence, abs=1e-4)


def test_the_pools_order_and_repeats_change_nothing():
    shuffled = [*reversed(POOL), *(text.upper() for text in POOL), "", DATA.examples[0].text]
    assert fit(pool=shuffled).label(POOL) == fitted().label(POOL)


@both_recipes
def test_a_saved_labeler_gives_the_same_labels(recipe, tmp_path):
    fitted(recipe).save(tmp_path)
    loaded = Labeler.load(tmp_path)
    assert loaded.label(POOL) == fitted(recipe).label(POOL)
    assert (loaded.functions, loaded.recipe) == (fitted(recipe).functions, recipe)


def test_a_loaded_labeler_refits_as_the_original_does(tmp_path):
    fitted().save(tmp_path)
    data = data_of({intent: texts[:9] for intent, texts in TEXTS.items()})
    again = [each.refit(data, POOL, Feedback()) for each in (Labeler.load(tmp_path), fitted())]
    assert again[0].assess(POOL).confidence == pytest.approx(
        again[1].assess(POOL).confidence, abs=1e-3
    )


def test_saved_labelers_run_without_scikit_learn_torch_or_snorkel(tmp_path):
    for recipe in (DEFAULT, PAPER):
        fitted(recipe).save(tmp_path / recipe.name)
    script = """
import sys
import weakref
from labeling.intents import Labeler
print(*(Labeler.load(folder).label(["printer jam"])[0].intent for folder in sys.argv[1:]))
print(*{"sklearn", "torch", "snorkel"} & set(sys.modules))
"""
    done = subprocess.run(
        [sys.executable, "-c", script, *tmp_path.iterdir()], capture_output=True, text=True
    )
    assert done.stdout == "printer_help printer_help\n\n", done.stderr


def test_a_saved_labeler_holds_no_text_of_the_pool(tmp_path):
    fitted().save(tmp_path)
    content = (tmp_path / "labeler.safetensors").read_bytes()
    assert b"the printer is jammed" in content
    assert b"giraffes" not in content


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda header: header.update(version=999), "format 999"),
        (lambda header: header["facts"].update({"class": "Popen"}), "damaged"),
        (lambda header: header["facts"]["fields"].pop("intents"), "damaged"),
        (lambda header: header["facts"]["fields"].update(encoder_identity="old"), "fit it again"),
    ],
)
def test_a_saved_labeler_that_cannot_be_used_is_refused(change, message, tmp_path):
    from safetensors import safe_open

    fitted().save(tmp_path)
    path = tmp_path / "labeler.safetensors"
    with safe_open(path, framework="numpy") as file:
        header = json.loads(file.metadata()["autolf"])
    arrays = saved.load(path, header["kind"], header["version"])[1]
    change(header)
    saved.save(path, header["kind"], header["version"], header["facts"], arrays)
    with pytest.raises(InputError, match=message):
        Labeler.load(tmp_path)


@both_recipes
def test_without_examples_nothing_is_labelled(recipe, tmp_path):
    fit(TrainingData(), recipe=recipe).save(tmp_path)
    assert Labeler.load(tmp_path).label(["hello", ""]) == [NO_LABEL, NO_LABEL]


def test_one_intent_alone_does_not_claim_everything():
    labeler = fit(data_of({"printer_help": TEXTS["printer_help"][:8]}))
    assert label(labeler, "the printer needs more ink").status != "unknown"
    assert label(labeler, "what is the capital of Peru").status == "unknown"


@pytest.mark.parametrize("pool", [[], POOL], ids=["empty pool", "pool"])
def test_one_example_of_each_intent_is_enough(pool):
    labeler = fit(data_of({intent: texts[:1] for intent, texts in TEXTS.items()}), pool)
    assert label(labeler, "the printer needs more ink").intent == "printer_help"
    assert label(labeler, "play some jazz").status == "unknown"


def test_one_text_under_two_intents_is_not_sure():
    twice = (Example("it is broken", "printer_help"), Example("It is broken", "book_room"))
    assert label(fit(TrainingData(DATA.examples + twice)), "it is broken").status != "sure"


@both_recipes
def test_empty_text_gets_no_label(recipe):
    assert fitted(recipe).label(["", " \n"]) == [NO_LABEL, NO_LABEL]
    assert fitted(recipe).label([]) == []


def test_odd_texts_get_a_guess_that_is_not_sure():
    for found in fit(pool=POOL + ODD_TEXTS).label(ODD_TEXTS):
        assert found.intent in DATA.intents
        assert found.status != "sure"


@pytest.mark.filterwarnings("error")
@both_recipes
@settings(max_examples=25)
@given(
    examples=st.lists(st.tuples(st.text(max_size=12), st.sampled_from("abc"), st.booleans())),
    pool=st.lists(st.text(max_size=12), max_size=6),
)
def test_any_examples_and_pool_give_probabilities(recipe, examples, pool):
    data = TrainingData(tuple(Example(text, name, read=read) for text, name, read in examples))
    texts = [*pool, *(text for text, _, _ in examples)]
    labeler = fit(data, pool, recipe=recipe)
    found = labeler.assess(texts)
    assert np.all((found.confidence >= 0) & (found.confidence <= 1))
    assert np.allclose(found.probabilities.sum(axis=1), bool(examples))
    assert len(labeler.label(texts)) == len(texts)


def test_settings_change_a_recipe_by_name():
    changed = PAPER.with_settings({"min_accuracy": 0.9, "kinds": ["words"]})
    assert changed == replace(PAPER, min_accuracy=0.9, kinds=("words",))


@pytest.mark.parametrize(
    "setting",
    [{"similarty": 0.5}, {"sure": 2}, {"sure": float("nan")}, {"kinds": ["magic"]}, {"rounds": 0}],
)
def test_a_bad_setting_is_named(setting):
    with pytest.raises(InputError, match=next(iter(setting))):
        DEFAULT.with_settings(setting)


def test_a_replaced_labeler_leaves_memory_at_once(tmp_path):
    """Workers seldom look for cycles, so one that held the arrays would grow with each refit."""

    def members_of(labeler):
        return weakref.ref(labeler._fitted.embedding_lfs.calibrated.model.members)

    gc.disable()
    try:
        refitted = fitted().refit(DATA, POOL, Feedback())
        refitted.save(tmp_path)
        loaded = Labeler.load(tmp_path)
        loaded.label(POOL)
        arrays = [members_of(refitted), members_of(loaded)]
        del refitted, loaded
        assert [array() is None for array in arrays] == [True, True]
    finally:
        gc.enable()
