"""A frozen labeler, which serves as an NLU: it predicts, and holds nothing that only explains."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from labeling.encoder import Encoder
from labeling.examples import Prediction
from labeling.intents.fitted import STORED, Confirmed, Fitted
from labeling.intents.labeler import Labeler
from labeling.intents.labels import Label
from labeling.models import saved
from labeling.models.packing import pack, unpack
from labeling.text import words

_KIND, _VERSION = "frozen labeler", 1
_WITH_ONE_INTENT = 0.5
"""With nothing to tell apart, a model has no ground for more confidence."""


@dataclass(frozen=True, eq=False)
class FrozenLabeler:
    _fitted: Fitted

    @classmethod
    def of(cls, labeler: Labeler) -> "FrozenLabeler":
        """The labeler must have no Python LFs, since code is never saved."""
        fitted = labeler._fitted
        reports = tuple(replace(report, examples=()) for report in fitted.lf_set.reports)
        return cls(
            replace(
                fitted,
                confirmed=Confirmed((), np.zeros(0, np.int64), np.zeros((0, 1), np.float32)),
                generated=(),
                rules=replace(fitted.rules, off=()),
                lf_set=replace(fitted.lf_set, reports=reports, idle=()),
            )
        )

    @property
    def encoder(self) -> str:
        """The identity of the encoder that it was fitted on."""
        return self._fitted.encoder_identity

    def predict(self, texts: Sequence[str], encoder: Encoder, model: str) -> list[Prediction]:
        """A text that seems to fit no intent is a fallback."""
        labels = Labeler(self._fitted, encoder).label(texts)
        return [self._predict(*pair, model) for pair in zip(texts, labels, strict=True)]

    def _predict(self, text: str, label: Label, model: str) -> Prediction:
        most = 1.0 if len(self._fitted.intents) > 1 else _WITH_ONE_INTENT
        return Prediction(
            label.intent,
            min(label.confidence, most),
            model,
            fallback=label.status == "unknown" or not words(text),
            likeliest=label.likeliest,
        )

    def save(self, path: Path) -> None:
        saved.save(path, _KIND, _VERSION, *pack(self._fitted, STORED))

    @classmethod
    def load(cls, path: Path) -> "FrozenLabeler":
        facts, arrays = saved.load(path, _KIND, _VERSION)
        try:
            return cls(unpack(facts, arrays, STORED))
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            raise saved.Unusable(f"{path}: a damaged model ({error!r})") from None
