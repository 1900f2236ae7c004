"""A frozen labeler, which serves as an NLU: it predicts, and holds nothing that only explains."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from labeling.encoder import Encoder
from labeling.examples import Example, Prediction, TrainingData
from labeling.intents.feedback import Feedback
from labeling.intents.fitted import STORED, Confirmed, Fitted
from labeling.intents.labeler import Labeler
from labeling.intents.lfs.embedding.self_training import spoken_names
from labeling.intents.lfs.kinds import GENERATED_KINDS
from labeling.intents.lfs.recipe import DEFAULT, Recipe
from labeling.intents.lfs.rules import Rules
from labeling.intents.likeness import Likeness
from labeling.models import saved
from labeling.models.packing import Stored, pack, unpack
from labeling.text import words
from labeling.text.queries import Queries

_KIND, _VERSION = "frozen labeler", 4
_WITH_ONE_INTENT = 0.5
"""With nothing to tell apart, a model has no ground for more confidence."""
_LEAST_LIKENESS = 0.7
_ANSWER_FROM, _ONCE_CORRECTED = 0.94, 0.9
"""Until people have corrected it on real traffic, a model overrates itself on topics it lacks."""
_ENOUGH_CORRECTIONS = 40
"""Or one for each intent, if that is more."""
_UNREAD_KEPT = 50
_LIKELIEST = 3
_NO_FEEDBACK, _NO_RULES = Feedback(), Rules()


@dataclass(frozen=True, eq=False)
class FrozenLabeler:
    fitted: Fitted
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
        reports = tuple(replace(report, examples=()) for report in fitted.lf_set.reports)
        stripped = replace(
            fitted,
            confirmed=Confirmed((), np.zeros(0, np.int64), np.zeros((0, 1), np.float32)),
            rules=_NO_RULES,
            lf_set=replace(fitted.lf_set, reports=reports, idle=()),
            contrasts=fitted.contrasts and fitted.contrasts.unworded(),
        )
        others = [*unread, *map(Example, spoken_names(fitted.intents), fitted.intents)]
        return cls(stripped, _fit_likeness(fitted, others, labeler.encoder), corrections)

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
        ranked = np.argsort(-probabilities, kind="stable")[:_LIKELIEST].tolist()
        most = _WITH_ONE_INTENT if len(intents) == 1 else 1
        likeliest = [(intents[n], min(in_scope * float(probabilities[n]), most)) for n in ranked]
        intent, confidence = likeliest[0]
        if not words(text):
            return Prediction(intent, confidence, model, fallback=True)
        is_unlike = (
            confidence >= self.answer_from
            and self.likeness.of(vector, ranked[0]) < _LEAST_LIKENESS
            and not self._is_vouched_for(text, ranked[0])
        )
        return Prediction(
            intent,
            confidence,
            model,
            fallback=in_scope < self.fitted.recipe.unknown,
            likeliest=tuple(likeliest),
            answer_from=self.answer_from,
            is_like_examples=not is_unlike,
        )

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
    Stored("Likeness", Likeness),
    *STORED,
)


def _fit_likeness(fitted: Fitted, others: Sequence[Example], encoder: Encoder) -> Likeness:
    texts = defaultdict(list)
    for example in others:
        texts[example.intent].append(example.text)
    confirmed = fitted.confirmed
    # Answers, titles and names come last.
    kept = (encoder.encode(texts[intent][-_UNREAD_KEPT:]) for intent in fitted.intents)
    return Likeness.fit(
        [np.vstack([confirmed.vectors[confirmed.labels == n], own]) for n, own in enumerate(kept)]
    )


def _for_serving(recipe: Recipe) -> Recipe:
    """Without generated rules, which hold the words of messages and add no accuracy."""
    generated = {kind.name for kind in GENERATED_KINDS}
    # A majority vote abstains, and its confidence is no probability.
    if recipe.combiner != "weighted" or generated.issuperset(recipe.kinds):
        recipe = DEFAULT
    return replace(recipe, kinds=tuple(kind for kind in recipe.kinds if kind not in generated))
