from dataclasses import replace

import numpy as np
import pytest

from labeling.dialogs.triage import Issue, Reporter, Triage, has_enough
from labeling.dialogs.triage.features import perplexity
from labeling.dialogs.triage.stages import CLASSIFIERS
from labeling.errors import InputError

THINGS = [
    "export",
    "login",
    "search",
    "upload",
    "billing",
    "sync",
    "print",
    "backup",
    "chat",
    "map",
]
BUGS = [Issue(f"{t} crashes", f"The {t} page fails with an error. It is broken.") for t in THINGS]
WISHES = [Issue(f"Add {t} themes", f"It would be nice to have a dark {t} page.") for t in THINGS]
IS_BUG = [True] * len(BUGS) + [False] * len(WISHES)
NEW = [Issue("Calendar crashes", "It fails."), Issue("Add a calendar", "It would be nice.")]


@pytest.mark.parametrize("classifier", CLASSIFIERS)
def test_each_classifier_tells_faults_from_wishes(classifier):
    results = Triage.fit(BUGS + WISHES, IS_BUG, classifier=classifier).judge(NEW)
    assert [(v.is_bug, v.confused) for v in results] == [(True, False), (False, False)]


def test_a_fault_with_a_wish_is_confused():
    mixed = Issue("Archive", "The archive page fails with an error. Please add a way to skip it.")
    assert Triage.fit(BUGS + WISHES, IS_BUG).judge([mixed])[0].confused


@pytest.mark.parametrize(
    ("bug", "other"),
    [({"reporter": Reporter(is_maintainer=True)}, {}), ({"detected": 0.9}, {"detected": 0.6})],
)
def test_stage_two_decides_where_the_text_cannot(bug, other):
    alike = [Issue(f"Report {number}", "") for number in range(62)]
    issues = [replace(issue, **(bug if n % 2 else other)) for n, issue in enumerate(alike)]
    triage = Triage.fit(issues[2:], [False, True] * 30, classifier="svm")
    assert [result.is_bug for result in triage.judge(issues[:2])] == [False, True]


def test_labels_that_mean_nothing_give_no_confidence():
    rng = np.random.default_rng(0)
    issues = [Issue(" ".join(rng.choice(THINGS, 6)), "") for _ in range(240)]
    results = Triage.fit(issues[40:], [True, False] * 100).judge(issues[:40])
    assert np.mean([abs(result.confidence - 0.5) for result in results]) < 0.12


def test_two_of_each_label_are_the_least():
    assert len(Triage.fit(BUGS[:2] + WISHES[:2], [True, True, False, False]).judge(NEW)) == 2
    with pytest.raises(InputError, match="at least two"):
        Triage.fit([BUGS[0], BUGS[0], *WISHES[:2]], [True, True, False, False])


def test_the_bot_waits_for_both_kinds_of_decision():
    assert not has_enough([True] * 100 + [False] * 3)
    assert has_enough([True, False] * 20)


def test_perplexity_is_defined_when_the_probability_falls_or_stays():
    assert perplexity(np.array([0.9, 0.1])) == pytest.approx(np.log(1.8) / 2)
    assert perplexity(np.array([0.4, 0.4])) == perplexity(np.array([0.4])) == 0
