"""The NLU that needs nothing installed: logistic regression on the confirmed examples."""

import secrets
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from bot.nlu.interface import NLU, NO_MODEL, Deployment, Model, TrainingFailed
from labeling.encoder import Encoder
from labeling.errors import InputError
from labeling.evaluation.gate import Trial
from labeling.examples import Example, Prediction, TrainingData
from labeling.models.classifier import Classifier
from labeling.models.saved import Unusable
from storage.db import Database, models
from storage.rasa.datasets import read_examples


class EmbeddedNLU(NLU):
    """The database says which model serves, so deploying is the one write that records it."""

    gate_folds = 5

    def __init__(
        self, db: Database, train: Path | None, state: Path, encoder: Callable[[], Encoder]
    ) -> None:
        """`state` lies in the workspace. The encoder is loaded only when it is needed."""
        self._db, self._train, self._state, self._encoder = db, train, state, encoder
        self._loaded: tuple[str, Classifier] | None = None

    def read_project(self) -> TrainingData:
        return read_examples(self._train) if self._train else TrainingData()

    def serving(self) -> str | None:
        model = models.latest(self._db, "serving")
        return model.id if model else None

    def parse(self, texts: Sequence[str]) -> list[Prediction]:
        model = models.latest(self._db, "serving")
        if model is None:
            return [Prediction(None, 0.0, NO_MODEL, fallback=True) for _ in texts]
        if self._loaded is None or self._loaded[0] != model.id:
            self._loaded = model.id, self._load(model.id, self._state.parent / model.path)
        return self._loaded[1].predict(texts, self._encoder(), model.id)

    def lacks_first_model(self) -> bool:
        return self.serving() is None

    def checks(self) -> dict[str, Callable[[], object]]:
        return {"Model": self._check_model}

    def trial(self, examples: Sequence[Example], held_out: Sequence[str]) -> Trial:
        encoder = self._encoder()
        return Trial(Classifier.fit(examples, encoder).predict(held_out, encoder, "trial"))

    def train(self, examples: Sequence[Example]) -> Model:
        encoder = self._encoder()
        model_id = f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(2)}"
        path = self._state / "models" / f"{model_id}.safetensors"
        Classifier.fit(examples, encoder, calibrate=True).save(path)
        own = examples[:: len(examples) // 100 + 1]
        predictions = Classifier.load(path).predict([e.text for e in own], encoder, model_id)
        if not any(p.intent == e.intent for p, e in zip(predictions, own, strict=True)):
            path.unlink()
            raise TrainingFailed("the new model recognises none of its own examples")
        return Model(model_id, path)

    def deploy(self, model: Model, *, rolling_back: bool = False) -> Deployment:
        return Deployment(serving=True, detail=f"Model {model.id} now serves.")

    def _check_model(self) -> None:
        if self.lacks_first_model() and self.read_project().examples:
            raise InputError("none is trained yet; run `autolf run label`")
        self.parse(["hello"])

    def _load(self, model_id: str, path: Path) -> Classifier:
        """After a change of encoder, or if the file is lost or damaged, it is trained again."""
        encoder = self._encoder()
        with suppress(Unusable):
            if (classifier := Classifier.load(path)).encoder == encoder.identity:
                return classifier
        examples = [e for e in models.examples_of(self._db, model_id) if e.text]
        classifier = Classifier.fit(examples, encoder, calibrate=True)
        classifier.save(path)
        return classifier
