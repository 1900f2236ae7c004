from collections import Counter

import numpy as np
import pytest
from scipy.stats import binomtest

from labeling.evaluation.accuracy import Graded, checks_to_go, estimate_accuracy, estimate_share

BANDS = (np.arange(20) + 0.5) / 20


def week(rng, chance, with_intent=1.0, size=60):
    confidences = rng.choice(BANDS, 2_000, p=BANDS / BANDS.sum())
    checks = [
        Graded(c, bool(rng.random() < chance(c)) if rng.random() < with_intent else None)
        for c in rng.choice(confidences, size)
    ]
    return checks, Counter(confidences.tolist())


@pytest.mark.parametrize(
    "chance",
    [lambda c: c, lambda c: c**3, lambda c: 0 * c + 0.8, lambda c: 1 - c / 2],
    ids=["calibrated", "overconfident", "noise", "backwards"],
)
def test_the_range_holds_the_truth_whatever_the_confidence_is_worth(chance):
    rng, truth = np.random.default_rng(0), np.average(chance(BANDS), weights=BANDS)
    found = [estimate_accuracy(*week(rng, chance)) for _ in range(100)]
    assert sum(each.low <= truth <= each.high for each in found) >= 90
    assert np.mean([each.width for each in found]) <= 0.25


def test_the_unread_traffic_corrects_a_lucky_draw_and_narrows_the_range():
    checks = [Graded(0.975, True)] * 45 + [Graded(0.225, False)] * 15
    found = estimate_accuracy(checks, {0.975: 5_000, 0.225: 5_000})
    assert found.low < 0.55 and found.high < 0.65
    assert found.width < 0.8 * estimate_share(45, 60).width


def test_messages_without_an_intent_count_neither_way():
    checks = [Graded(0.975, True)] * 27 + [Graded(0.975, False)] * 3 + [Graded(0.025, None)] * 30
    assert estimate_accuracy(checks, {0.975: 500, 0.025: 500}).value == pytest.approx(
        0.88, abs=0.05
    )


@pytest.mark.parametrize(("is_right", "end"), [(True, 1), (False, 0)])
def test_a_clean_sweep_reaches_the_end_of_the_scale_and_still_has_a_range(is_right, end):
    found = estimate_accuracy([Graded(0.5, is_right)] * 20, {0.5: 100})
    assert end in (found.low, found.high)
    assert 0.1 < found.width < 0.35


def test_too_few_checks_give_no_figure_and_the_number_asked_for_does():
    rng = np.random.default_rng(1)
    checks, traffic = week(rng, lambda c: c**0.5, with_intent=0.5, size=400)
    number, rounds = 12, 0
    assert estimate_accuracy(checks[:number], traffic) is None
    while more := checks_to_go(checks[:number], estimate_accuracy(checks[:number], traffic)):
        number, rounds = number + more, rounds + 1
    assert estimate_accuracy(checks[:number], traffic).width <= 0.25
    assert rounds <= 4 and number < 120


@pytest.mark.parametrize(("hits", "tries"), [(0, 10), (7, 12), (60, 60)])
def test_a_share_has_wilsons_interval(hits, tries):
    found, wanted = (
        estimate_share(hits, tries),
        binomtest(hits, tries).proportion_ci(0.95, "wilson"),
    )
    assert (found.low, found.high) == pytest.approx(tuple(wanted), abs=1e-4)
