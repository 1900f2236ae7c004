"""A review in memory: the bot's own labeler and plans, answered from a data set's labels."""

from collections.abc import Iterable, Sequence

import numpy as np

from labeling.encoder import Encoder
from labeling.examples import Example, Prediction, TrainingData
from labeling.intents import Answer, Feedback, Labeler
from labeling.intents.selection import Candidate, Group, Guess, judge_sample, plan_review
from labeling.masking import mask
from labeling.models.classifier import Classifier
from labeling.text import normalize

READS_PER_REFIT = 20


class Review:
    def __init__(
        self, examples: Sequence[Example], encoder: Encoder, seed: int, slips: float = 0.0
    ) -> None:
        """`slips` is the share of answers that name a wrong intent."""
        self.examples = list(examples)
        self.answers: list[Answer] = []
        self.verdicts: list[str] = []
        self.truth: dict[str, str] = {}
        self._encoder, self._seed, self._slips = encoder, seed, slips
        self._intents = TrainingData(tuple(examples)).intents
        self._rng = np.random.default_rng(seed)
        self._spelling = {normalize(example.text): example.text for example in examples}
        self._waiting: dict[str, tuple[int, Prediction, bool]] = {}
        self._labeler: Labeler | None = None
        self._read_since_sample = 0

    def log(self, traffic: Sequence[Example]) -> None:
        """Messages arrive, and an NLU trained on the examples so far answers them."""
        nlu = Classifier.fit(self.examples, self._encoder, calibrate=True)
        said = nlu.predict([message.text for message in traffic], self._encoder, "nlu")
        for message, prediction in zip(traffic, said, strict=True):
            key = normalize(message.text)
            if key not in self._spelling:
                self._spelling[key], self.truth[message.text] = message.text, message.intent
                self._waiting[message.text] = 1, prediction, bool(mask(message.text).spans)
            elif (text := self._spelling[key]) in self._waiting:
                asked, _, masked = self._waiting[text]
                self._waiting[text] = asked + 1, prediction, masked
        self._labeler = None

    def read(self, count: int) -> None:
        """Do what the plans say. A sample that would overrun the count waits."""
        end = len(self.answers) + count
        while (left := end - len(self.answers)) and self._waiting:
            candidates = self._candidates()
            plan = plan_review(
                candidates,
                self.examples,
                self._encoder,
                dismissed=[answer.text for answer in self.answers if answer.fits_no_intent],
                read_since_sample=self._read_since_sample,
                seed=self._seed,
            )
            if plan.group and len(plan.group.sample) <= left:
                self._decide(plan.group, candidates)
            else:
                self._answer(candidates[row] for row in plan.to_read[: min(left, READS_PER_REFIT)])

    def unread_right(self) -> list[bool]:
        return [self.truth[each.text] == each.intent for each in self.examples if not each.read]

    def _candidates(self) -> list[Candidate]:
        data, pool = TrainingData(tuple(self.examples)), list(self._waiting)
        feedback = Feedback(tuple(self.answers))
        self._labeler = (
            self._labeler.refit(data, pool, feedback)
            if self._labeler
            else Labeler.fit(data, pool, self._encoder, feedback=feedback, seed=self._seed)
        )
        labels = zip(pool, self._labeler.label(pool), strict=True)
        return [Candidate(text, label, *self._waiting[text]) for text, label in labels]

    def _answer(self, shown: Iterable[Candidate]) -> list[str | None]:
        given = []
        for candidate in shown:
            intent = self.truth[candidate.text]
            if self._rng.random() < self._slips:
                intent = self._slip(candidate, intent)
            given.append(intent if intent in self._intents else None)
            self.answers.append(Answer(candidate.text, given[-1], candidate.label.intent))
            self._read_since_sample += 1
            del self._waiting[candidate.text]
            if given[-1]:
                self.examples.append(Example(candidate.text, intent))
        return given

    def _slip(self, candidate: Candidate, right: str) -> str:
        """A hurried maintainer presses the first wrong button."""
        offered = [intent for intent, _ in candidate.label.likeliest] + self._intents
        return next(intent for intent in offered if intent != right)

    def _decide(self, group: Group, candidates: Sequence[Candidate]) -> None:
        members, sample = ([candidates[r] for r in rows] for rows in (group.members, group.sample))
        guesses = (
            [Guess(each.label.intent, each.label.confidence) for each in part]
            for part in (members, sample)
        )
        verdict = judge_sample(*guesses, self._answer(sample))
        self.verdicts.append(verdict.outcome)
        self._read_since_sample = 0
        for member in (members[position] for position in verdict.approved):
            self.examples.append(Example(member.text, member.label.intent, read=False))
            del self._waiting[member.text]
