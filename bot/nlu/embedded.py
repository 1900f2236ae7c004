"""The NLU that needs nothing installed: logistic regression on the confirmed examples."""

import secrets
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from bot.nlu.interface import NO_MODEL, Deployment, Model, TrainingFailed, Writing
from bot.workspace import Workspace
from labeling.evaluation.gate import Trial
from labeling.examples import Example, Prediction, TrainingData
from labeling.models.classifier import Classifier
from labeling.models.saved import Unusable
from storage.db import models
from storage.rasa.datasets import read_examples


class EmbeddedNLU:
    """The database says which model serves, so deploying is the one write that records it."""

    gate_folds = 5

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._loaded: tuple[str, Classifier] | None = None

    def read_project(self) -> TrainingData:
        return read_examples(self._workspace.train) if self._workspace.train else TrainingData()

    def serving(self) -> str | None:
        model = models.latest(self._workspace.db, "serving")
        return model.id if model else None

    def parse(self, texts: Sequence[str]) -> list[Prediction]:
        model = models.latest(self._workspace.db, "serving")
        if model is None:
            return [Prediction(None, 0.0, NO_MODEL, fallback=True) for _ in texts]
        if self._loaded is None or self._loaded[0] != model.id:
            self._loaded = model.id, self._load(model.id, self._workspace.folder / model.path)
        return self._loaded[1].predict(texts, self._workspace.encoder, model.id)

    def trainable(self, examples: Sequence[Example]) -> list[Example]:
        return list(examples)

    def trial(self, examples: Sequence[Example], held_out: Sequence[str]) -> Trial:
        encoder = self._workspace.encoder
        return Trial(Classifier.fit(examples, encoder).predict(held_out, encoder, "trial"))

    def train(self, examples: Sequence[Example]) -> Model:
        encoder = self._workspace.encoder
        model_id = f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(2)}"
        path = self._workspace.state / "models" / f"{model_id}.safetensors"
        Classifier.fit(examples, encoder, calibrate=True).save(path)
        own = examples[:: len(examples) // 100 + 1]
        predictions = Classifier.load(path).predict([e.text for e in own], encoder, model_id)
        if not any(p.intent == e.intent for p, e in zip(predictions, own, strict=True)):
            path.unlink()
            raise TrainingFailed("the new model recognises none of its own examples")
        return Model(model_id, path)

    def keep_serving(self) -> Model | None:
        return None

    def cost_of_swapping(self) -> str | None:
        return None

    def question_before_deploying(self) -> str | None:
        return None

    def deploy(self, model: Model, *, rolling_back: bool = False) -> Deployment:
        return Deployment(serving=True, detail=f"Model {model.id} now serves.")

    def write(self, examples: Sequence[Example], report: str) -> Writing:
        return Writing()

    def close(self) -> None:
        pass

    def _load(self, model_id: str, path: Path) -> Classifier:
        """After a change of encoder, or if the file is lost or damaged, it is trained again."""
        encoder = self._workspace.encoder
        with suppress(Unusable):
            if (classifier := Classifier.load(path)).encoder == encoder.identity:
                return classifier
        examples = [e for e in models.examples_of(self._workspace.db, model_id) if e.text]
        classifier = Classifier.fit(examples, encoder, calibrate=True)
        classifier.save(path)
        return classifier
