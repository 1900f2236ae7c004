"""A frozen labeler, which serves as an NLU: it predicts, and holds nothing that only explains."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import exp
from pathlib import Path

import numpy as np

from labeling.encoder import Encoder
from labeling.examples import Example, Prediction, TrainingData
from labeling.intents.familiar import FamiliarWords
from labeling.intents.feedback import Feedback
from labeling.intents.fitted import STORED, Confirmed, Fitted
from labeling.intents.labeler import Labeler
from labeling.intents.lfs.embedding.self_training import spoken_names
from labeling.intents.lfs.kinds import GENERATED_KINDS
from labeling.intents.lfs.recipe import DEFAULT, Recipe
from labeling.intents.lfs.rules import Rules
from labeling.intents.likeness import Likeness
from labeling.intents.wording.doubts import MOST_CONFIDENCE
from labeling.models import saved
from labeling.models.packing import Stored, pack, unpack
from labeling.text import words
from labeling.text.queries import Queries

_KIND, _VERSION = "frozen labeler", 3
_WITH_ONE_INTENT = 0.5
"""With nothing to tell apart, a model has no ground for more confidence."""
_IF_FAMILIAR, _IF_UNKNOWN, _IF_LIKER = 0.8, -2.0, 5.0
"""What the text's words, and more likeness than is usual, add to the log odds of a guess."""
_LEAST_LIKENESS = 0.7
_ANSWER_FROM, _ONCE_CORRECTED = 0.94, 0.87
"""Until people have corrected it on real traffic, a model overrates itself on topics it lacks."""
_ENOUGH_CORRECTIONS = 40
"""Or one for each intent, if that is more."""
_UNREAD_KEPT = 50
_LIKELIEST = 3
_NO_FEEDBACK, _NO_RULES = Feedback(), Rules()


@dataclass(frozen=True, eq=False)
class FrozenLabeler:
    fitted: Fitted
    familiar: FamiliarWords
    likeness: Likeness
    corrections: int
    """How many suggestions people had corrected. One that was saved untouched shows little."""

    @classmethod
    def fit(
        cls,
        examples: Sequence[Example],
        pool: Sequence[str],
        encoder: Encoder,
        *,
        recipe: Recipe = DEFAULT,
        feedback: Feedback = _NO_FEEDBACK,
        rules: Rules = _NO_RULES,
    ) -> "FrozenLabeler":
        """Python LFs have no part in it, since code cannot be frozen."""
        labeler = Labeler.fit(
            TrainingData(tuple(examples)),
            pool,
            encoder,
            recipe=_for_serving(recipe),
            feedback=feedback,
            rules=replace(rules, python_file=None),
        )
        corrections = sum(
            answer.suggested is not None and answer.intent != answer.suggested
            for answer in feedback.last_answers.values()
        )
        return cls.of(labeler, [example for example in examples if not example.read], corrections)

    @classmethod
    def of(
        cls, labeler: Labeler, unread: Sequence[Example] = (), corrections: int = 0
    ) -> "FrozenLabeler":
        """A labeler keeps only its read examples, so the others are given."""
        fitted = labeler._fitted
        intents = [fitted.intents[label] for label in fitted.confirmed.labels]
        read = map(Example, fitted.confirmed.texts, intents)
        reports = tuple(replace(report, examples=()) for report in fitted.lf_set.reports)
        stripped = replace(
            fitted,
            confirmed=Confirmed((), np.zeros(0, np.int64), np.zeros((0, 1), np.float32)),
            rules=_NO_RULES,
            lf_set=replace(fitted.lf_set, reports=reports, idle=()),
        )
        others = [*unread, *map(Example, spoken_names(fitted.intents), fitted.intents)]
        familiar = FamiliarWords.fit([*read, *others])
        return cls(stripped, familiar, _fit_likeness(fitted, others, labeler.encoder), corrections)

    @property
    def encoder(self) -> str:
        """The identity of the encoder that it was fitted on."""
        return self.fitted.encoder_identity

    @property
    def answer_from(self) -> float:
        enough = max(_ENOUGH_CORRECTIONS, len(self.fitted.intents))
        return _ANSWER_FROM + (_ONCE_CORRECTED - _ANSWER_FROM) * min(self.corrections / enough, 1)

    def predict(self, texts: Sequence[str], encoder: Encoder, model: str) -> list[Prediction]:
        """A text that seems to fit no intent is a fallback."""
        found = Labeler(self.fitted, encoder).assess(texts)
        rows = zip(texts, found.vectors, found.probabilities, found.in_scope.tolist(), strict=True)
        return [self._predict(*row, model) for row in rows]

    def _predict(
        self, text: str, vector: np.ndarray, probabilities: np.ndarray, in_scope: float, model: str
    ) -> Prediction:
        intents = self.fitted.intents
        if not (intents and text.strip()):
            return Prediction(None, 0.0, model, fallback=True)
        best, *others = np.argsort(-probabilities, kind="stable")[:_LIKELIEST].tolist()
        chance = in_scope * float(probabilities[best])
        confidence, is_like = self._compare_with_examples(text, vector, best, chance)
        if not words(text):
            return Prediction(intents[best], confidence, model, fallback=True)
        rest = in_scope * min((1 - confidence) / max(1 - chance, 1e-9), 1)
        return Prediction(
            intents[best],
            confidence,
            model,
            fallback=in_scope < self.fitted.recipe.unknown,
            likeliest=(
                (intents[best], confidence),
                *((intents[other], rest * float(probabilities[other])) for other in others),
            ),
            answer_from=self.answer_from,
            is_like_examples=is_like,
        )

    def _compare_with_examples(
        self, text: str, vector: np.ndarray, intent: int, chance: float
    ) -> tuple[float, bool]:
        """The confidence, and whether the text is like them. A doubtful guess is left as it is."""
        if len(self.fitted.intents) == 1:
            return min(chance, _WITH_ONE_INTENT), True
        if round(chance, 6) <= MOST_CONFIDENCE:
            return chance, True
        likeness = self.likeness.of(vector, intent)
        if likeness < _LEAST_LIKENESS and self._is_vouched_for(text, intent):
            return chance, True
        evidence = (
            _IF_FAMILIAR
            + _IF_UNKNOWN * self.familiar.share_unknown(text, self.fitted.intents[intent])
            + _IF_LIKER * (likeness - self.likeness.usual[intent])
        )
        weighted = chance * exp(self.likeness.trust[intent] * evidence)
        return max(weighted / (weighted + 1 - chance), MOST_CONFIDENCE), likeness >= _LEAST_LIKENESS

    def _is_vouched_for(self, text: str, intent: int) -> bool:
        """By a person's rule, or their word on this very text."""
        lf_set, intents = self.fitted.lf_set, self.fitted.intents
        votes = lf_set.vote(Queries([text], None, self.fitted.finder), intents)
        return bool(lf_set.evidence(votes, len(intents))[1][0, intent] > 0)

    def save(self, path: Path) -> None:
        saved.save(path, _KIND, _VERSION, *pack(self, _STORED))

    @classmethod
    def load(cls, path: Path) -> "FrozenLabeler":
        facts, arrays = saved.load(path, _KIND, _VERSION)
        try:
            return unpack(facts, arrays, _STORED)
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            raise saved.Unusable(f"{path}: a damaged model ({error!r})") from None


_STORED = (
    Stored("FrozenLabeler", FrozenLabeler),
    Stored("FamiliarWords", FamiliarWords),
    Stored("Likeness", Likeness),
    *STORED,
)


def _fit_likeness(fitted: Fitted, others: Sequence[Example], encoder: Encoder) -> Likeness:
    texts = defaultdict(list)
    for example in others:
        texts[example.intent].append(example.text)
    confirmed = fitted.confirmed
    return Likeness.fit(
        [confirmed.vectors[confirmed.labels == number] for number in range(len(fitted.intents))],
        # Answers, titles and names come last.
        [encoder.encode(texts[intent][-_UNREAD_KEPT:]) for intent in fitted.intents],
    )


def _for_serving(recipe: Recipe) -> Recipe:
    """Without generated rules, which hold the words of messages and add no accuracy."""
    generated = {kind.name for kind in GENERATED_KINDS}
    # A majority vote abstains, and its confidence is no probability.
    if recipe.combiner != "weighted" or generated.issuperset(recipe.kinds):
        recipe = DEFAULT
    return replace(recipe, kinds=tuple(kind for kind in recipe.kinds if kind not in generated))
