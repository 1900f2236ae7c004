from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labeling.examples import Example
from labeling.intents import discovery
from labeling.intents.discovery import SMALLEST_CLUSTER, discover, key_phrases
from tests.labeling.intents.week import EXAMPLES, TRAFFIC, remembering

POOL = [message.text for message in TRAFFIC]


@pytest.fixture
def find(encoder):
    return lambda pool, examples: discover(pool, examples, remembering(encoder))


def topics(clusters):
    """By intent, the largest of the clusters that are 80% pure."""
    found = {}
    for cluster in clusters:
        intent, count = Counter(TRAFFIC[row].intent for row in cluster.rows).most_common(1)[0]
        if count >= 0.8 * len(cluster.rows):
            found.setdefault(intent, cluster)
    return found


def test_topics_without_an_intent_come_back_named(find):
    clusters = find(POOL, EXAMPLES)
    found = topics(clusters)
    assert "bike" in found["bike_storage"].name
    assert "two_factor" in found
    known = {example.intent for example in EXAMPLES}
    clustered = [TRAFFIC[row].intent for cluster in clusters for row in cluster.rows]
    assert np.mean([intent in known for intent in clustered]) < 0.3


def test_examples_end_a_topic_unless_they_are_filed_as_out_of_scope(find):
    bikes = [message for message in TRAFFIC if message.intent == "bike_storage"][:8]
    assert "bike_storage" not in topics(find(POOL, EXAMPLES + bikes))
    dismissed = [replace(message, intent="out_of_scope") for message in bikes]
    assert "bike_storage" in topics(find(POOL, EXAMPLES + dismissed))


def test_without_any_example_most_topics_are_found(find):
    assert len(topics(find(POOL, []))) >= 10


def test_the_most_typical_text_comes_first_and_repeats_stay_together(find, encoder):
    rows = topics(find(POOL, EXAMPLES))["bike_storage"].rows
    vectors = encoder.encode([POOL[row] for row in rows])
    typicality = vectors @ vectors.mean(axis=0)
    assert typicality[:3].min() > typicality[-3:].max()
    clusters = find([*POOL, POOL[rows[0]].upper()], EXAMPLES)
    assert (rows[0], len(POOL)) in [cluster.rows[:2] for cluster in clusters]


def test_texts_beyond_the_graphs_sample_join_their_cluster(find, monkeypatch):
    monkeypatch.setattr(discovery, "_QUERIES_IN_GRAPH", (180, 180))
    assert len(topics(find(POOL, EXAMPLES))["bike_storage"].rows) >= 15


def test_a_name_never_quotes_a_single_message():
    texts = ["Zebulon lost a bike", "bike racks", "bike shed", "printer"]
    assert key_phrases(texts, [np.arange(3)]) == [("bike",)]


@settings(max_examples=25)
@given(
    pool=st.lists(
        st.text(max_size=6) | st.from_regex(r"bike[!?.]{1,4}", fullmatch=True), max_size=30
    ),
    known=st.lists(st.text(max_size=6), max_size=3),
)
def test_any_pool_gives_separate_clusters_with_their_own_names(encoder, pool, known):
    clusters = discover(pool, [Example(text, "known") for text in known], remembering(encoder))
    rows = [row for cluster in clusters for row in cluster.rows]
    assert len(set(rows)) == len(rows)
    assert all(len(cluster.rows) >= SMALLEST_CLUSTER for cluster in clusters)
    assert len({cluster.name for cluster in clusters}) == len(clusters)
