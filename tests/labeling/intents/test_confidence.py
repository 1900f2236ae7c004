"""Honest confidence: on made-up scores whose truth is known, and on real validation data."""

import numpy as np
import pytest

from benchmarks import labeler_tasks as tasks
from labeling.encoder import MemoEncoder
from labeling.examples import TrainingData
from labeling.intents import DEFAULT, Answer, Feedback, Labeler, fitting
from labeling.intents.lfs.embedding import calibration, scope, self_training
from labeling.intents.lfs.embedding.model import KernelRidge
from labeling.models.linear import softmax
from labeling.text.vectors import unit_length


def sample(values):
    return scope.Sample(values, np.ones(len(values)))


def traffic(outside, size=4000):
    rng = np.random.default_rng(0)
    inside = rng.random(size) >= outside
    return rng.normal(np.where(inside, 6, 2), 1.3), inside


@pytest.mark.parametrize("outside", [0, 0.2, 0.5])
def test_the_share_that_fits_no_intent_is_found_without_an_example_of_it(outside):
    familiarity, _ = traffic(outside)
    examples = np.random.default_rng(1).normal(6, 1.3, 400)
    found = scope.of_traffic(sample(examples), sample(familiarity))
    in_scope = scope.sigmoid(found.log_odds(familiarity, 0 * familiarity))
    assert 1 - in_scope.mean() == pytest.approx(outside, abs=0.05)


def test_spot_checks_correct_the_share_that_fits_no_intent():
    # The examples are tidier than the traffic, which by itself looks as if a third fitted nothing.
    familiarity, _ = traffic(0)
    given = sample(np.random.default_rng(1).normal(7.2, 1.3, 400)), sample(familiarity)
    before, after = (
        1
        - scope.sigmoid(scope.of_traffic(*given, 0, checks).log_odds(familiarity, 0 * familiarity))
        for checks in ([], [False] * 200)
    )
    assert before.mean() > 0.25
    assert after.mean() < 0.06


def test_answers_about_only_the_hard_texts_correct_the_scope_without_bias():
    familiarity, inside = traffic(0.2)
    hard = np.flatnonzero(familiarity < 4.5)[:200]
    assert inside[hard].mean() < 0.5
    answers = scope.Answered(familiarity[hard], np.zeros(200), inside[hard], ~inside[hard])
    found = scope.refine(scope.Scope(-9, 1.3, -3), answers)
    in_scope = scope.sigmoid(found.log_odds(familiarity, 0 * familiarity))
    assert in_scope.mean() == pytest.approx(inside.mean(), abs=0.03)


def test_an_embedding_lfs_weight_is_what_its_scores_are_worth():
    rng = np.random.default_rng(0)
    scores = rng.normal(size=(2, 3000, 5)).astype(np.float32)
    labels = (2.5 * scores[0] + rng.gumbel(size=(3000, 5))).argmax(axis=1)
    telling, noise = calibration.fit_weights(scores, labels, np.ones(2), np.ones(2))
    assert telling == pytest.approx(2.5, rel=0.1)
    assert noise < 0.1


@pytest.mark.parametrize(("shares", "uneven"), [([1] * 10, 0), ([30, 10, 5] + [1] * 7, 1)])
def test_counts_are_evened_out_only_where_the_traffic_is_even(shares, uneven):
    rng = np.random.default_rng(0)
    truth = np.repeat(np.arange(10), np.multiply(shares, 2000 // sum(shares)))
    scores = (3 * np.eye(10)[truth] + rng.normal(size=(len(truth), 10))).astype(np.float32)
    scores[:, 9] += 1
    scores *= 9  # log odds are three times these, and self-training sharpens them as much again
    given = scores, np.ones(len(truth), np.float32), np.full(10, 5)
    assert self_training.unevenness(*given) == uneven
    before, after = (
        np.mean(each.argmax(axis=1) == truth)
        for each in (scores, scores + self_training.balancing_bias(*given, uneven, given[2]))
    )
    assert after > before


def test_a_rare_intent_is_not_lost_among_thousands_of_examples():
    rng = np.random.default_rng(0)
    labels = np.append(rng.integers(2, size=5100), 2)
    vectors = unit_length(np.eye(32)[labels] + rng.normal(0, 0.05, (len(labels), 32))).astype(
        np.float32
    )
    model = KernelRidge.fit(vectors, np.eye(3, dtype=np.float32)[labels])
    assert softmax(20 * model.scores(np.eye(32, dtype=np.float32)[:3])).diagonal().min() > 0.99


@pytest.fixture(scope="module")
def clinc(shared, encoder):
    """Forty intents of five examples, with validation texts of which one in nine fits none."""
    whole = tasks.fixed(shared / "data", "clinc150", "train_5", "valid")
    kept = {*whole.seed.intents[::4], *whole.seed.intents[1:3], tasks.OUT_OF_SCOPE}
    seed = TrainingData(tuple(e for e in whole.seed.examples if e.intent in kept))
    task = tasks.Task(seed, [example for example in whole.pool if example.intent in kept])
    return task, Labeler.fit(seed, task.texts, MemoEncoder(encoder))


def outcome(labeler, task):
    labels = labeler.label(task.texts)
    is_right = np.array([label.intent for label in labels]) == task.truth
    is_sure = np.array([label.status == "sure" for label in labels])
    return is_right, is_sure, np.array([label.confidence for label in labels])


def test_on_real_data_confidence_means_what_it_says(clinc):
    task, labeler = clinc
    is_right, is_sure, confidences = outcome(labeler, task)
    assert is_right[is_sure].mean() >= 0.95
    assert is_sure[task.in_scope].mean() >= 0.65
    assert confidences.mean() == pytest.approx(is_right.mean(), abs=0.05)


def test_on_real_data_topics_beside_known_intents_are_seldom_sure(shared, encoder):
    rows = tasks.rows(shared / "data", "banking77/train")
    cards = sorted({row.intent for row in rows if "card" in row.intent})[:15]
    whole = tasks.sampled(tasks.split([r for r in rows if r.intent in cards], lambda n: 10, 0), 600)
    seed = TrainingData(tuple(e for e in whole.seed.examples if e.intent not in cards[::3]))
    task = tasks.Task(seed, whole.pool)
    is_right, is_sure, _ = outcome(Labeler.fit(seed, task.texts, MemoEncoder(encoder)), task)
    assert is_right[is_sure].mean() >= 0.93
    assert is_sure[task.in_scope].mean() >= 0.5


def test_on_real_data_one_dominant_intent_keeps_its_texts(shared, encoder):
    task = tasks.sampled(tasks.fixed(shared / "data", "atis", "train_5", "traffic"), 500)
    memo = MemoEncoder(encoder)
    with_pool, without = (
        outcome(Labeler.fit(task.seed, pool, memo), task)[0].mean() for pool in (task.texts, [])
    )
    assert with_pool >= max(without, 0.65)


def test_on_real_data_one_example_an_intent_is_calibrated(clinc):
    task, labeler = clinc
    seed = TrainingData(tuple({e.intent: e for e in task.seed.examples}.values()))
    is_right, is_sure, confidences = outcome(Labeler.fit(seed, [], labeler.encoder), task)
    assert is_right[is_sure].mean() >= 0.95
    assert confidences.mean() == pytest.approx(is_right.mean(), abs=0.12)


def test_on_real_data_the_pool_removes_errors(clinc):
    task, labeler = clinc
    alone = Labeler.fit(
        task.seed, task.texts, labeler.encoder, recipe=DEFAULT.with_settings({"pool_size": 0})
    )
    with_pool, without = (
        1 - outcome(each, task)[0][task.in_scope].mean() for each in (labeler, alone)
    )
    assert with_pool < 0.8 * without


def test_on_real_data_reviewing_the_hardest_texts_leaves_confidence_honest(clinc):
    task, labeler = clinc
    order = np.argsort(np.abs(outcome(labeler, task)[2] - 0.4))
    read, rest = ([task.pool[row] for row in rows] for rows in (order[:100], order[100:]))
    approved = tuple(example for example in read if example.intent != tasks.OUT_OF_SCOPE)
    answers = tuple(Answer(e.text, e.intent if e in approved else None) for e in read)
    later = tasks.Task(TrainingData(task.seed.examples + approved), rest)
    refitted = labeler.refit(later.seed, later.texts, Feedback(answers))
    is_right, _, confidences = outcome(refitted, later)
    assert confidences.mean() == pytest.approx(is_right.mean(), abs=0.05)


def scores_of(counts):
    truth = np.repeat(np.arange(len(counts)), counts)
    noise = np.random.default_rng(0).normal(size=(len(truth), len(counts)))
    return (12 * np.eye(len(counts))[truth] + noise).astype(np.float32)


def test_only_a_dominant_intent_is_favoured():
    def bias(counts):
        examples, weights = np.full(len(counts), 5), np.ones(sum(counts), np.float32)
        return self_training.balancing_bias(scores_of(counts), weights, examples, 1.0, examples)

    assert not bias([40, 30, 20, 10, 10, 10, 10, 5, 5, 5]).any()
    assert np.flatnonzero(bias([400, 30, 20, 10, 10, 10, 10, 5, 5, 5])).tolist() == [0]


def test_an_intent_that_a_small_pool_lacks_is_not_pushed_to_fill_its_share():
    scores, examples = scores_of([4, 4, 4, 4, 4, 4, 4, 0]), np.full(8, 5)
    bias = self_training.balancing_bias(scores, np.ones(28, np.float32), examples, 0.0, examples)
    assert 0 < bias[-1] < 2


def test_answers_lift_the_caution_that_a_pool_full_of_other_topics_calls_for():
    in_scope = np.append(np.linspace(0.9, 1, 700), np.full(300, 0.05))
    cautious, measured = (fitting._sure_from(in_scope, in_scope, DEFAULT, n) for n in (0, 300))
    assert cautious > measured + 0.02
