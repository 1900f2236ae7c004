from dataclasses import replace

import numpy as np
import pytest

from labeling.examples import Entity, Example, TrainingData
from labeling.intents import DEFAULT, PAPER
from labeling.intents.lfs import words
from labeling.intents.lfs.grouper import group
from labeling.intents.lfs.kinds import rule_from_json, rule_to_json
from labeling.intents.lfs.pruner import evaluation_part
from labeling.intents.training_set import GenerationSet
from labeling.text.queries import Queries
from tests.labeling.intents.helpdesk import DATA, data_of, fit, fitted, label, report

PAPERS_JSON = [
    {
        "lf_name": "LF 1",
        "class_intent": "FileCreator",
        "unique_words": ["created", "author"],
        "lf_type": "ContainsWordLabeller",
    },
    {
        "lf_name": "LF 2",
        "class_intent": "IssueClosingDate",
        "unique_entities": ["issue_number"],
        "lf_type": "EntityLabeller",
    },
    {
        "lf_name": "LF 3",
        "class_intent": "FileCreator",
        "unique_entities": ["file_name"],
        "unique_words": ["author"],
        "lf_type": "EntityWordLabeller",
    },
]


def names(labeler):
    return {each.name for each in labeler.functions}


def test_the_papers_json_is_read_and_written_back():
    assert [rule_to_json(rule_from_json(fields)) for fields in PAPERS_JSON] == PAPERS_JSON


def test_the_grouper_takes_only_texts_over_its_threshold():
    examples = np.eye(2, dtype=np.float32)
    unlabelled = np.array([[0.1, 0.9], [0.7, 0.7], [0.85, 0.2]], dtype=np.float32)
    assert group(unlabelled, examples, 0.8).tolist() == [1, -1, 0]


def test_grouped_texts_back_the_generated_functions():
    pool = [f"the printer is jammed {ending}" for ending in ("again", "now", "today", "sadly")]
    name = "word:jammed->printer_help"
    assert name in names(fit(pool=pool, recipe=PAPER))
    assert name not in names(fit(pool=pool, recipe=replace(PAPER, similarity=1)))


@pytest.mark.parametrize(
    ("exclusivity", "expected"),
    [(0.8, {("a", "cafe"), ("b", "tea")}), (0.6, {("a", "cafe"), ("b", "tea"), ("a", "hot")})],
)
def test_a_word_is_exclusive_by_its_share_of_occurrences(exclusivity, expected):
    texts = ["the hot Café", "the hot cafe", "hot tea"]
    recipe = replace(PAPER, exclusivity=exclusivity)
    generation_set = GenerationSet(
        Queries(texts),
        np.array([0, 0, 1]),
        ["a", "b"],
        DATA,
        recipe.exclusivity,
        recipe.min_support,
        0,
    )
    assert {(r.intent, *r.words) for r in words.exclusive_words(generation_set)} == expected


def with_entity(template, value, kind, intent):
    start = template.index("{}")
    return Example(
        template.format(value), intent, (Entity(start, start + len(value), kind, value),)
    )


@pytest.fixture(scope="module")
def repository():
    numbers, files = ["12", "345", "6", "78", "90"], ["a.py", "b.md", "c.js", "d.c", "e.go"]
    examples = [with_entity("who opened {}", n, "number", "opener") for n in numbers]
    examples += [with_entity("status of {}", n, "number", "status") for n in numbers]
    examples += [with_entity("who opened {}", name, "file", "editor") for name in files]
    data = TrainingData(tuple(examples), regexes={"file": (r"\w+\.rs",)})
    return fit(data, [], recipe=replace(PAPER, kinds=("entities", "entity-words")))


def test_entities_make_functions_alone_and_with_words(repository):
    assert names(repository) >= {"entity:file->editor", "entity:number+word:opened->opener"}
    assert "entity:number->opener" not in names(repository)
    assert label(repository, "who opened 4711").intent == "opener"
    assert label(repository, "look at main.rs").intent == "editor"


def test_the_nlus_entities_replace_those_of_the_training_data(repository):
    texts, parsed = ["look at Makefile", "look at main.rs"], [[Entity(8, 16, "file", "x")], []]
    assert [each.intent for each in repository.label(texts, parsed)] == ["editor", None]


def test_the_papers_recipe_has_its_five_classifiers():
    labeler = fit(recipe=replace(PAPER, min_accuracy=0))
    assert sum(each.intent is None for each in labeler.functions) == 5


@pytest.mark.parametrize(
    ("setting", "measure", "least"),
    [
        ("min_accuracy", "accuracy", 1),
        ("min_coverage", "coverage", 0.2),
        ("min_support", "support", 3),
    ],
)
def test_the_pruner_keeps_just_the_functions_over_a_threshold(setting, measure, least):
    lax = replace(PAPER, min_accuracy=0)
    every = fitted(lax).functions
    expected = {each.name for each in every if getattr(each, measure) >= least}
    assert 0 < len(expected) < len(every)
    assert names(fit(recipe=replace(lax, **{setting: least}))) == expected


def test_the_pruner_takes_its_share_of_each_intent_but_never_the_last_text():
    labels = np.array([0] * 10 + [1] * 5 + [2])
    flags = evaluation_part(labels, np.ones(len(labels), dtype=bool), 0.4, seed=0)
    assert np.bincount(labels[flags], minlength=3).tolist() == [4, 2, 0]


def test_unread_examples_train_but_never_grade():
    unread = [Example(f"zebra {n} is lost", "book_room", read=False) for n in range(20)]
    labeler = fit(TrainingData((*DATA.examples, *unread)))
    assert label(labeler, "a zebra is lost").intent == "book_room"
    assert "word:zebra->book_room" not in names(labeler)
    for name in ("examples", "word:printer->printer_help"):
        assert report(labeler, name).record.texts == report(fitted(), name).record.texts
    assert report(labeler, "examples").record.texts == len(DATA.examples)


def test_a_source_is_graded_on_examples_that_it_did_not_see():
    texts = [example.text for example in DATA.examples]
    arbitrary = data_of({f"intent_{n}": texts[n::4] for n in range(4)})
    labeler = fit(arbitrary, recipe=DEFAULT)
    assert report(labeler, "examples").accuracy < 0.5 < report(fitted(), "examples").accuracy
    assert report(labeler, "examples").weight < report(fitted(), "examples").weight
