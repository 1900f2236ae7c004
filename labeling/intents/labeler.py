"""The labeler."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from labeling import saved
from labeling.encoder import Encoder, load_encoder
from labeling.examples import Entity, TrainingData
from labeling.intents.feedback import Feedback
from labeling.intents.labels import Assessment, Label, Status
from labeling.intents.recipe import DEFAULT, RECIPES, Recipe
from labeling.intents.rules import Rules
from labeling.linear import Linear, fit_logistic

Entities = Sequence[Sequence[Entity] | None]


@dataclass
class Labeler:
    intents: list[str]
    encoder: Encoder
    recipe: Recipe
    _linear: Linear
    _texts: list[str]
    _vectors: np.ndarray
    functions: tuple = ()

    @classmethod
    def fit(
        cls,
        data: TrainingData,
        pool: Sequence[str],
        encoder: Encoder,
        *,
        recipe: Recipe = DEFAULT,
        feedback: Feedback = Feedback(),  # noqa: B008
        rules: Rules = Rules(),  # noqa: B008
        entities: Entities | None = None,
        seed: int = 0,
    ) -> "Labeler":
        intents = data.intents
        texts = [example.text for example in data.examples]
        vectors = encoder.encode(texts)
        labels = np.array([intents.index(example.intent) for example in data.examples])
        linear = fit_logistic(vectors, labels, max(len(intents), 1))
        return cls(intents, encoder, recipe, linear, texts, vectors)

    def refit(self, data: TrainingData, pool: Sequence[str], feedback: Feedback) -> "Labeler":
        return self.fit(data, pool, self.encoder, recipe=self.recipe, feedback=feedback)

    def assess(self, texts: Sequence[str], entities: Entities | None = None) -> Assessment:
        vectors = self.encoder.encode(texts)
        similarity = (vectors @ self._vectors.T).max(axis=1, initial=-1)
        probabilities = self._linear.probabilities(vectors)[:, : len(self.intents)]
        return Assessment(probabilities, 1 / (1 + np.exp(-15 * (similarity - 0.45))), vectors)

    def label(self, texts: Sequence[str], entities: Entities | None = None) -> list[Label]:
        found = self.assess(texts, entities)
        labels = []
        for row, text in enumerate(texts):
            if not text.strip() or not self.intents:
                labels.append(Label(None, 0.0, "unknown"))
                continue
            joint = found.probabilities[row] * found.in_scope[row]
            best = tuple((self.intents[i], float(joint[i])) for i in np.argsort(-joint)[:3])
            status: Status = "sure" if best[0][1] >= self.recipe.sure else "unsure"
            status = "unknown" if found.in_scope[row] < 0.5 else status
            nearest = self._texts[int(np.argmax(self._vectors @ found.vectors[row]))]
            labels.append(Label(*best[0], status, ("embedding",), best, nearest))
        return labels

    def save(self, folder: Path) -> None:
        facts = {"intents": self.intents, "texts": self._texts, "encoder": self.encoder.name}
        arrays = {"weights": self._linear.weights, "bias": self._linear.bias, "v": self._vectors}
        facts["recipe"] = self.recipe.name
        saved.save(folder / "labeler.safetensors", "labeler", 1, facts, arrays)

    @classmethod
    def load(cls, folder: Path, encoder: Encoder | None = None) -> "Labeler":
        facts, arrays = saved.load(folder / "labeler.safetensors", "labeler", 1)
        linear = Linear(arrays["weights"], arrays["bias"])
        encoder = encoder or load_encoder(facts["encoder"])
        recipe = RECIPES[facts["recipe"]]
        return cls(facts["intents"], encoder, recipe, linear, facts["texts"], arrays["v"])
