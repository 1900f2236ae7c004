"""The NLU that needs nothing installed: a frozen copy of the labeler."""

import logging
import secrets
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from bot.nlu import inputs
from bot.nlu.inputs import ModelInputs
from bot.nlu.interface import NLU, NO_MODEL, Deployment, Model, TrainingFailed, Trial
from labeling.encoder import Encoder
from labeling.errors import InputError
from labeling.examples import Example, Prediction, TrainingData
from labeling.intents import Recipe
from labeling.intents.frozen import FrozenLabeler
from labeling.models.classifier import Classifier
from labeling.models.saved import Unusable
from storage.db import Database, model_sources, models
from storage.db.model_sources import Sources
from storage.rasa.datasets import read_examples

logger = logging.getLogger(__name__)

Predictor = FrozenLabeler | Classifier
"""The first release's models are classifiers."""

_MODELS_IN_MEMORY = 2


class EmbeddedNLU(NLU):
    """The database says which model serves, so deploying is the one write that records it."""

    is_a_labeler = True

    def __init__(
        self,
        db: Database,
        train: Path | None,
        state: Path,
        encoder: Callable[[], Encoder],
        recipe: Recipe,
        pool_limit: int,
    ) -> None:
        """`state` lies in the workspace. The encoder is loaded only when it is needed."""
        self._db, self._train, self._state, self._encoder = db, train, state, encoder
        self._recipe, self._pool_limit = recipe, pool_limit
        self._loaded: dict[str, tuple[int | None, Predictor]] = {}

    def read_project(self) -> TrainingData:
        return read_examples(self._train) if self._train else TrainingData()

    def serving(self) -> str | None:
        model = models.latest(self._db, "serving")
        return model.id if model else None

    def parse(self, texts: Sequence[str]) -> list[Prediction]:
        model = models.latest(self._db, "serving")
        if model is None:
            return [Prediction(None, 0.0, NO_MODEL, fallback=True) for _ in texts]
        return self.parse_with(Model(model.id, self._state.parent / model.path), texts)

    def parse_with(self, model: Model, texts: Sequence[str]) -> list[Prediction]:
        """The model need not serve."""
        known, saved_at = self._loaded.get(model.id), _saved_at(model.path)
        if known is None or saved_at not in (None, known[0]):
            self._remember(model, self._load(model))
        return self._loaded[model.id][1].predict(texts, self._encoder(), model.id)

    def lacks_first_model(self) -> bool:
        return self.serving() is None

    def has_more_to_learn(self) -> bool:
        then = model_sources.find(self._db, self.serving() or "")
        if then is None:  # a classifier of the first release, which a labeler betters
            return True
        now = inputs.sources_now(self._db, self._pool_limit)
        return inputs.has_more_to_teach(self._db, now, then)

    def checks(self) -> dict[str, Callable[[], object]]:
        return {"Model": self._check_model}

    def trial(self, examples: Sequence[Example], texts: Sequence[str]) -> Trial:
        given = ModelInputs.read(self._db, examples, inputs.sources_now(self._db, self._pool_limit))
        return Trial(self._frozen(given).predict(texts, self._encoder(), "trial"))

    def try_out(self, model: Model, texts: Sequence[str]) -> Trial:
        return Trial(self.parse_with(model, texts))

    def train(self, examples: Sequence[Example]) -> Model:
        model_id = f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(2)}"
        model = Model(model_id, self._path_of(model_id))
        # Members wait for the first model, so it does not wait for a backlog to be embedded.
        pool_limit = 0 if self.lacks_first_model() else self._pool_limit
        self._fit(model, examples, inputs.sources_now(self._db, pool_limit))
        own = examples[:: len(examples) // 100 + 1]
        self._remember(model, FrozenLabeler.load(model.path))
        predictions = self.parse_with(model, [example.text for example in own])
        if not any(p.intent == e.intent for p, e in zip(predictions, own, strict=True)):
            model.path.unlink()
            raise TrainingFailed("the new model recognises none of its own examples")
        return model

    def deploy(self, model: Model, *, rolling_back: bool = False) -> Deployment:
        return Deployment(serving=True)

    def shed_erased_text(self) -> None:
        """A model holds vectors of the texts that it learnt from.

        The serving one is fitted again without the erased ones, and the others when needed.
        """
        for model in (Model(id_, self._path_of(id_)) for id_ in model_sources.models(self._db)):
            if model.path.exists() and self._holds_erased_text(model):
                if model.id != self.serving():
                    model.path.unlink(missing_ok=True)
                    continue
                try:
                    self._fit_again(model)
                except Exception as error:
                    # Parsing meets the same fault, and reports it.
                    logger.warning("The model could not be fitted again (%s)", type(error).__name__)
                    model.path.unlink(missing_ok=True)

    def _holds_erased_text(self, model: Model) -> bool:
        db = self._db
        sources = model_sources.find(db, model.id)
        if sources is None:
            return False
        if models.find(db, model.id) is None:
            # Its training has just ended, or was killed. If the first, it is fitted again.
            return True
        left = ModelInputs.read(db, models.examples_of(db, model.id), sources)
        return left.fingerprint != sources.fingerprint

    def _check_model(self) -> None:
        if self.lacks_first_model() and self.read_project().examples:
            raise InputError("none is trained yet; run `autolf run label`")
        self.parse(["hello"])

    def _path_of(self, model_id: str) -> Path:
        return self._state / "models" / f"{model_id}.safetensors"

    def _remember(self, model: Model, predictor: Predictor) -> None:
        latest = [*self._loaded.items(), (model.id, (_saved_at(model.path), predictor))]
        self._loaded = dict(latest[-_MODELS_IN_MEMORY:])

    def _load(self, model: Model) -> Predictor:
        """After a change of encoder, or if the file is lost or damaged, it is fitted again."""
        kind = FrozenLabeler if model_sources.find(self._db, model.id) else Classifier
        with suppress(Unusable):
            if (predictor := kind.load(model.path)).encoder == self._encoder().identity:
                return predictor
        return self._fit_again(model)

    def _fit_again(self, model: Model) -> Predictor:
        db = self._db
        if sources := model_sources.find(db, model.id):
            return self._fit(model, models.examples_of(db, model.id), sources)
        examples = [example for example in models.examples_of(db, model.id) if example.text]
        classifier = Classifier.fit(examples, self._encoder(), calibrate=True)
        classifier.save(model.path)
        return classifier

    def _fit(self, model: Model, examples: Sequence[Example], sources: Sources) -> FrozenLabeler:
        given = ModelInputs.read(self._db, examples, sources)
        frozen = self._frozen(given)
        # First, so that no kill leaves a file that an erasure would not find.
        model_sources.keep(self._db, model.id, replace(sources, fingerprint=given.fingerprint))
        frozen.save(model.path)
        return frozen

    def _frozen(self, given: ModelInputs) -> FrozenLabeler:
        return FrozenLabeler.fit(
            [*given.examples, *given.descriptions],
            given.pool,
            self._encoder(),
            recipe=self._recipe,
            feedback=given.feedback,
            rules=given.rules,
        )


def _saved_at(path: Path) -> int | None:
    with suppress(OSError):
        return path.stat().st_mtime_ns
    return None
