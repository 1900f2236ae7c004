"""A frozen labeler, which serves as an NLU: it predicts, and holds nothing that only explains."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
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
from labeling.intents.wording.doubts import MOST_CONFIDENCE
from labeling.models import saved
from labeling.models.packing import Stored, pack, unpack
from labeling.text import words

_KIND, _VERSION = "frozen labeler", 2
_WITH_ONE_INTENT = 0.5
"""With nothing to tell apart, a model has no ground for more confidence."""
_IF_FAMILIAR, _IF_NOT = 2.5, 0.7
"""What the text's words do to the odds of a guess that the labeler does not doubt."""
_LIKELIEST = 3
_NO_FEEDBACK, _NO_RULES = Feedback(), Rules()


@dataclass(frozen=True, eq=False)
class FrozenLabeler:
    fitted: Fitted
    familiar: FamiliarWords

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
        return cls.of(labeler, unread=[example for example in examples if not example.read])

    @classmethod
    def of(cls, labeler: Labeler, unread: Sequence[Example] = ()) -> "FrozenLabeler":
        """A labeler keeps only its read examples, so the words of the others are given."""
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
        names = map(Example, spoken_names(fitted.intents), fitted.intents)
        return cls(stripped, FamiliarWords.fit([*read, *unread, *names]))

    @property
    def encoder(self) -> str:
        """The identity of the encoder that it was fitted on."""
        return self.fitted.encoder_identity

    def predict(self, texts: Sequence[str], encoder: Encoder, model: str) -> list[Prediction]:
        """A text that seems to fit no intent is a fallback."""
        found = Labeler(self.fitted, encoder).assess(texts)
        return [
            self._predict(text, probabilities, in_scope, model)
            for text, probabilities, in_scope in zip(
                texts, found.probabilities, found.in_scope.tolist(), strict=True
            )
        ]

    def _predict(
        self, text: str, probabilities: np.ndarray, in_scope: float, model: str
    ) -> Prediction:
        intents = self.fitted.intents
        if not (intents and text.strip()):
            return Prediction(None, 0.0, model, fallback=True)
        best, *others = np.argsort(-probabilities, kind="stable")[:_LIKELIEST].tolist()
        chance = in_scope * float(probabilities[best])
        confidence = self._weigh_words(text, intents[best], chance)
        if not words(text):
            return Prediction(intents[best], confidence, model, fallback=True)
        rest = in_scope * min((1 - confidence) / max(1 - chance, 1e-9), 1)
        likeliest = (
            (intents[best], confidence),
            *((intents[other], rest * float(probabilities[other])) for other in others),
        )
        fits_none = in_scope < self.fitted.recipe.unknown
        return Prediction(intents[best], confidence, model, fits_none, likeliest=likeliest)

    def _weigh_words(self, text: str, intent: str, chance: float) -> float:
        if len(self.fitted.intents) == 1:
            return min(chance, _WITH_ONE_INTENT)
        if round(chance, 6) <= MOST_CONFIDENCE:
            return chance
        weighted = chance * (_IF_FAMILIAR if self.familiar.cover(text, intent) else _IF_NOT)
        return max(weighted / (weighted + 1 - chance), MOST_CONFIDENCE)

    def save(self, path: Path) -> None:
        saved.save(path, _KIND, _VERSION, *pack(self, _STORED))

    @classmethod
    def load(cls, path: Path) -> "FrozenLabeler":
        facts, arrays = saved.load(path, _KIND, _VERSION)
        try:
            return unpack(facts, arrays, _STORED)
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            raise saved.Unusable(f"{path}: a damaged model ({error!r})") from None


_STORED = (Stored("FrozenLabeler", FrozenLabeler), Stored("FamiliarWords", FamiliarWords), *STORED)


def _for_serving(recipe: Recipe) -> Recipe:
    """Without generated rules, which hold the words of messages and add no accuracy."""
    generated = {kind.name for kind in GENERATED_KINDS}
    # A majority vote abstains, and its confidence is no probability.
    if recipe.combiner != "weighted" or generated.issuperset(recipe.kinds):
        recipe = DEFAULT
    return replace(recipe, kinds=tuple(kind for kind in recipe.kinds if kind not in generated))
