from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from labeling.examples import Example, Prediction, TrainingData
from labeling.intents import Answer, Label, Labeler
from labeling.intents.selection import Candidate, Guess, judge_sample, plan_review
from labeling.intents.selection.groups import SAMPLE_SIZE, SMALLEST_SAMPLE
from labeling.intents.selection.plan import (
    READS_BEFORE_A_LABELERS_SAMPLE,
    READS_BEFORE_A_SAMPLE,
)
from labeling.models.classifier import Classifier
from tests.labeling.intents.week import EXAMPLES, TRAFFIC, remembering

LEAST_READS, MOST_READS = READS_BEFORE_A_LABELERS_SAMPLE
INTENTS = [f"intent{number}" for number in range(12)]


class Map:
    """An encoder that puts each text where the test says."""

    name = identity = "map"

    def __init__(self):
        self.places = {}
        self.rng = np.random.default_rng(0)

    def put(self, text, centre, spread):
        vector = centre + spread * self.rng.standard_normal(64) / 8
        self.places[text] = (vector / np.linalg.norm(vector)).astype(np.float32)
        return text

    def near(self, text, *intents, spread=1.0):
        axes = np.eye(64)[[INTENTS.index(intent) for intent in intents]]
        return self.put(text, axes.mean(axis=0), spread)

    def encode(self, texts):
        return np.array([self.places[text] for text in texts], np.float32).reshape(-1, 64)


def guess(intent, confidence=0.99):
    rival = INTENTS[INTENTS.index(intent) - 1]
    likeliest = ((intent, confidence), (rival, 1 - confidence))
    return Label(intent, confidence, "sure" if confidence > 0.9 else "unsure", (), likeliest)


class World:
    """Five examples and forty sure texts of each intent. Every word occurs in several texts."""

    def __init__(self, spread):
        self.map = Map()
        self.examples = [
            Example(self.map.near(f"example {intent} {n}", intent), intent)
            for intent in INTENTS
            for n in range(5)
        ]
        self.candidates = [
            Candidate(self.map.near(f"query {intent} {n}", intent, spread=spread), guess(intent))
            for intent in INTENTS
            for n in range(40)
        ]

    def plan(self, read_since_sample=MOST_READS, **options):
        return plan_review(
            self.candidates, self.examples, self.map, read_since_sample=read_since_sample, **options
        )

    def grouped(self, **options):
        group = self.plan(**options).group
        return [self.candidates[row] for row in group.members + group.sample]

    def add(self, candidates):
        first = len(self.candidates)
        self.candidates += candidates
        return set(range(first, len(self.candidates)))

    def between(self, name, *intents, count=1):
        """Adds near-duplicates that lie between the intents."""
        centre = self.map.places[self.map.near(name, *intents, spread=0.2)]
        texts = [self.map.put(f"{name} {n}", centre, 0.05) for n in range(count)]
        return self.add([Candidate(text, guess(intents[0], 0.5)) for text in texts])


@pytest.fixture
def tidy():
    """The NLU has little to learn from its texts."""
    return World(spread=1.0)


@pytest.fixture
def world():
    return World(spread=2.5)


def test_a_text_between_two_intents_is_read_early(tidy):
    (doubtful,) = tidy.between("doubtful", "intent1", "intent2")
    assert doubtful in tidy.plan(0).to_read[:20]


def test_a_flood_of_near_duplicates_costs_one_answer(tidy):
    flood = tidy.between("outage", "intent1", "intent2", count=800)
    to_read = tidy.plan(0).to_read
    assert to_read[0] in flood
    assert len(flood.intersection(to_read[:100])) == 1


def test_a_question_that_is_often_asked_comes_first(tidy):
    rare = tidy.plan(0).to_read[30]
    tidy.candidates[rare] = replace(tidy.candidates[rare], asked=50)
    assert tidy.plan(0).to_read[0] == rare


def test_texts_like_a_dismissed_one_are_not_read_again(tidy):
    *others, dismissed = sorted(tidy.between("weather", "intent1", "intent2", count=10))
    text = tidy.candidates.pop(dismissed).text
    assert set(others).intersection(tidy.plan(0).to_read[:20])
    assert not set(others).intersection(tidy.plan(0, answers=[Answer(text)]).to_read[:100])


def test_no_read_is_spent_on_an_error_of_the_serving_labeler_that_the_next_will_not_make(tidy):
    before = tidy.plan(0).to_read
    row = min(set(range(len(tidy.candidates))) - set(before))
    tidy.candidates[row] = replace(tidy.candidates[row], nlu=Prediction("intent7", 0.99, "old"))
    assert tidy.plan(0).to_read == before


def test_a_group_waits_until_enough_was_read(world):
    world.between("doubtful", "intent1", "intent2", count=SAMPLE_SIZE)
    assert world.plan(LEAST_READS - 1).group is None
    plan = world.plan(READS_BEFORE_A_SAMPLE)
    assert len(plan.group.sample) == SAMPLE_SIZE
    rows = plan.to_read + plan.group.members + plan.group.sample
    assert len(set(rows)) == len(rows)


def test_in_a_large_pool_a_group_comes_sooner_for_rasa_which_gains_more_from_it(world):
    world.between("doubtful", "intent1", "intent2", count=400)
    assert world.plan(READS_BEFORE_A_SAMPLE - 1, nlu_is_a_labeler=False).group is None
    assert world.plan(READS_BEFORE_A_SAMPLE, nlu_is_a_labeler=False).group
    assert world.plan(READS_BEFORE_A_SAMPLE).group is None
    assert world.plan().group


def test_an_intent_that_a_popular_one_dwarfs_takes_nothing_unread(world):
    world.between("popular", "intent1", count=1000)
    assert world.plan().group is None


@pytest.mark.parametrize(("texts", "sample"), [(14, None), (15, 10), (25, 16), (40, 20)])
def test_two_intents_get_a_group_once_little_is_doubtful(tidy, texts, sample):
    tidy.examples = [
        Example(tidy.map.near(f"example {intent} {n}", intent), intent)
        for intent in INTENTS[:2]
        for n in range(20)
    ]
    tidy.candidates = tidy.candidates[:texts] + tidy.candidates[40 : 40 + texts]
    assert tidy.plan(SMALLEST_SAMPLE - 1).group is None
    group = tidy.plan(SMALLEST_SAMPLE).group
    assert (group and len(group.sample)) == sample


def test_a_bot_with_nothing_else_to_read_gets_a_sample_but_never_two_in_a_row(world):
    assert world.plan(1).group is None
    assert world.plan(1, nothing_waits=True).group
    assert world.plan(0, nothing_waits=True).group is None


def test_rasa_is_taught_what_its_logged_predictions_show_that_it_lacks(tidy):
    def heard(row, intent, confidence):
        said = Prediction(intent or tidy.candidates[row].label.intent, confidence, "rasa")
        tidy.candidates[row] = replace(tidy.candidates[row], nlu=said)

    for row in range(len(tidy.candidates)):
        heard(row, None, 0.99)
    unsure, wrong = range(0, 40, 4), range(41, 80, 4)
    for row in unsure:
        heard(row, None, 0.3)
    for row in wrong:
        heard(row, "intent7", 0.9)
    first = tidy.plan(0, nlu_is_a_labeler=False).to_read
    assert (set(first[:10]), set(first[10:20])) == (set(wrong), set(unsure))
    group = tidy.plan(nlu_is_a_labeler=False).group
    assert len({*unsure, *wrong} & {*group.members, *group.sample}) >= 16  # but the least typical


def test_the_labelers_own_doubt_leads_once_much_is_answered(tidy):
    (border,) = tidy.between("border", "intent1", "intent2")
    tidy.candidates[border] = replace(tidy.candidates[border], label=guess("intent1"))
    tidy.candidates[0] = replace(tidy.candidates[0], label=guess("intent0", 0.9))

    def place(row, answers):
        return (*tidy.plan(0, answers=[Answer("", "intent0")] * answers).to_read, row).index(row)

    assert place(border, 0) < place(0, 0)
    assert place(border, 1500) > place(0, 1500)


def test_the_seed_decides_the_sample_and_not_the_group(world):
    first, again, other = (world.plan(seed=seed).group for seed in (1, 1, 2))
    assert first == again
    assert set(first.sample) != set(other.sample)
    assert {*first.members, *first.sample} == {*other.members, *other.sample}


@pytest.mark.parametrize(
    "change",
    [
        lambda text, label: {"needs_reader": True},
        lambda text, label: {"text": f"{text} Zebulon", "asked": 3},
        lambda text, label: {"text": f"{text} grace"},
        lambda text, label: {"text": f"{text} 4821"},
        lambda text, label: {"label": guess("intent5")},
        lambda text, label: {"label": replace(label, status="unsure")},
        lambda text, label: {"label": replace(label, confidence=0.91)},
    ],
    ids=[
        "masked or needs context",
        "a word in no other text",
        "a word that is a name too",
        "a number in no other text",
        "against the second opinion",
        "unsure",
        "barely sure",
    ],
)
def test_a_risky_text_is_never_approved_unread(world, change):
    member = world.grouped()[0]
    risky = replace(member, **change(member.text, member.label))
    world.map.places[risky.text] = world.map.places[member.text]
    world.candidates[world.candidates.index(member)] = risky
    assert risky not in world.grouped()


def test_an_ordinary_word_in_no_other_text_is_no_risk(world):
    member = world.grouped()[0]
    longer = replace(member, text=f"{member.text} urgently")
    world.map.places[longer.text] = world.map.places[member.text]
    world.candidates[world.candidates.index(member)] = longer
    assert longer in world.grouped()


def test_unread_approvals_stop_before_they_swamp_other_intents(world):
    world.examples += [
        Example(world.map.near(f"more {intent} {n}", intent), intent, read=False)
        for intent, count in (("intent0", 8), ("intent1", 30))
        for n in range(count)
    ]
    added = Counter(each.label.intent for each in world.grouped())
    assert (added["intent0"], added["intent1"], added["intent2"]) == (2, 0, 10)


def test_a_text_that_the_nlu_has_learnt_is_added_only_if_the_real_one_fell_back(world):
    world.candidates = [each for each in world.candidates if each.label.intent != "intent3"]
    easy = Candidate(world.map.near("query intent3", "intent3", spread=0), guess("intent3"))
    world.between("unsure", "intent3", count=5)
    world.add([easy])
    assert easy not in world.grouped()
    world.candidates[-1] = replace(easy, nlu=Prediction("intent3", 0.2, "rasa", fallback=True))
    assert world.candidates[-1] in world.grouped()


def test_a_group_takes_one_of_many_near_duplicates_and_none_of_an_example(world):
    member = world.grouped()[0]
    for name, like in (("twin", member.text), ("copy", world.examples[-1].text)):
        label = member.label if name == "twin" else guess(INTENTS[-1])
        texts = [world.map.put(f"{name} {n}", world.map.places[like], 0.05) for n in range(30)]
        world.add([Candidate(text, label) for text in texts])
    texts = [each.text for each in world.grouped()]
    assert sum(text == member.text or text.startswith("twin") for text in texts) == 1
    assert not any(text.startswith("copy") for text in texts)


@given(
    labels=st.lists(st.sampled_from([None, "gone", *INTENTS[:3]]), max_size=8),
    known=st.lists(st.tuples(st.sampled_from(INTENTS[:3]), st.booleans()), max_size=4),
)
def test_every_text_of_a_small_pool_is_planned_once_whatever_the_examples(labels, known):
    places = Map()
    candidates = [
        Candidate(places.near(f"text {n}", "intent0"), Label(intent, 0.0, "unknown"))
        for n, intent in enumerate(labels)
    ]
    examples = [
        Example(places.near(f"example {n}", intent), intent, read=read)
        for n, (intent, read) in enumerate(known)
    ]
    plan = plan_review(candidates, examples, places, read_since_sample=1000)
    assert sorted(plan.to_read) == list(range(len(candidates)))
    assert plan.group is None


SAMPLE = [Guess(INTENTS[n % 10], 0.95 + n / 500) for n in range(SAMPLE_SIZE)]
MEMBERS = [Guess(intent, confidence) for intent in INTENTS for confidence in (0.951, 0.999)]


def answers(wrong):
    return [wrong.get(position, each.intent) for position, each in enumerate(SAMPLE)]


def test_a_sample_without_a_miss_approves_every_member():
    result = judge_sample(MEMBERS, SAMPLE, answers({}))
    assert (result.outcome, len(result.approved)) == ("approved", len(MEMBERS))


def test_a_miss_cuts_off_the_less_sure_members_and_both_confused_intents():
    result = judge_sample(MEMBERS, SAMPLE, answers({2: "intent5"}))
    assert result.outcome == "split"
    assert {MEMBERS[row] for row in result.approved} == {
        Guess(intent, 0.999) for intent in INTENTS if intent not in ("intent2", "intent5")
    }


def test_two_misses_send_the_group_back_however_unsure_they_were():
    result = judge_sample(MEMBERS, SAMPLE, answers({0: "intent5", 1: "intent5"}))
    assert (result.outcome, result.approved) == ("sent back", ())


@pytest.mark.parametrize("answer", ["intent0", None])
def test_a_miss_among_the_surest_sends_the_group_back(answer):
    result = judge_sample(MEMBERS, SAMPLE, answers({15: answer}))
    assert (result.outcome, result.approved) == ("sent back", ())


@given(st.sets(st.integers(0, SAMPLE_SIZE - 1)), st.integers(0, SAMPLE_SIZE - 1))
def test_another_miss_never_approves_more(missed, another):
    before, after = (
        judge_sample(MEMBERS, SAMPLE, answers(dict.fromkeys(wrong))).approved
        for wrong in (missed, missed | {another})
    )
    assert set(after) <= set(before)


def test_chosen_texts_help_more_than_as_many_random_ones(encoder):
    encoder = remembering(encoder)
    traffic = [each for each in TRAFFIC if each.intent in {example.intent for example in EXAMPLES}]
    texts = [each.text for each in traffic]

    def errors(seed, rows):
        model = Classifier.fit(seed + [traffic[row] for row in rows[:40]], encoder)
        said = model.predict(texts, encoder, "")
        return sum(p.intent != each.intent for p, each in zip(said, traffic, strict=True))

    chosen, by_chance = [], []
    for run in range(5):  # with one example an intent, a single run is mostly luck
        random = np.random.default_rng(run)
        shuffled = (EXAMPLES[row] for row in random.permutation(len(EXAMPLES)))
        seed = list({example.intent: example for example in shuffled}.values())
        labels = Labeler.fit(TrainingData(tuple(seed)), texts, encoder).label(texts)
        plan = plan_review([*map(Candidate, texts, labels)], seed, encoder, read_since_sample=0)
        chosen.append(errors(seed, plan.to_read))
        by_chance.append(errors(seed, random.permutation(len(traffic))))
    assert np.mean(chosen) < 0.9 * np.mean(by_chance)
