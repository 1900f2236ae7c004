"""All that a fitted labeler holds, and how it is kept on disk."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from scipy import sparse

from labeling.intents.lfs.embedding.calibration import Calibrated
from labeling.intents.lfs.embedding.contrasts import Contrasts
from labeling.intents.lfs.embedding.model import EmbeddingModel, EmbeddingScores, KernelRidge
from labeling.intents.lfs.embedding.reach import Reach
from labeling.intents.lfs.embedding.scope import Scope
from labeling.intents.lfs.embedding.space import Space
from labeling.intents.lfs.embedding.spelling import Spelling, Vocabulary
from labeling.intents.lfs.kinds import STORED_LFS
from labeling.intents.lfs.lf_set import LfSet
from labeling.intents.lfs.pruner import Graded
from labeling.intents.lfs.recipe import Recipe
from labeling.intents.lfs.reports import Report
from labeling.intents.lfs.rules import Rules
from labeling.intents.lfs.snorkel import PythonFunction, python_functions
from labeling.intents.wording.boilerplate import Boilerplate
from labeling.intents.wording.doubts import Doubts
from labeling.intents.wording.usage import Usage
from labeling.models import saved
from labeling.models.linear import Linear
from labeling.models.packing import Stored, pack, unpack
from labeling.text.entities import EntityFinder
from labeling.text.queries import Queries
from labeling.text.vectors import most_similar
from labeling.votes import ABSTAIN, Record, from_labels

FILE = "labeler.safetensors"
_KIND, _VERSION = "labeler", 3


@dataclass(frozen=True)
class Confirmed:
    """The examples that a label can point to."""

    texts: tuple[str, ...]
    labels: np.ndarray
    vectors: np.ndarray

    def nearest(self, vectors: np.ndarray, labels: np.ndarray) -> list[str | None]:
        """For each vector, the most similar example with its label."""
        found = np.full(len(labels), -1)
        for label in np.intersect1d(labels, self.labels):
            asked, among = labels == label, np.flatnonzero(self.labels == label)
            found[asked] = among[most_similar(vectors[asked], self.vectors[among])[0]]
        return [self.texts[row] if row >= 0 else None for row in found.tolist()]


@dataclass(frozen=True)
class EmbeddingLfs:
    """The embedding LFs, with what they need."""

    space: Space
    calibrated: Calibrated
    reports: tuple[Report, ...]
    """One for each of `EMBEDDING_KINDS`."""

    def votes(self, scored: EmbeddingScores) -> sparse.csr_array:
        """Each LF that is switched on votes for the intent that it scores highest."""
        voting = [report.state != "off" for report in self.reports]
        return from_labels(scored.scores.argmax(axis=2)[voting].T)


@dataclass(frozen=True)
class Fitted:
    intents: tuple[str, ...]
    encoder: str
    encoder_identity: str
    recipe: Recipe
    rules: Rules
    seed: int
    confirmed: Confirmed
    finder: EntityFinder = field(default_factory=EntityFinder)
    generated: tuple[Graded, ...] = ()
    lf_set: LfSet = field(default_factory=LfSet)
    embedding_lfs: EmbeddingLfs | None = None
    label_model: Linear | None = None
    ruled_out: dict[str, tuple[int, ...]] = field(default_factory=dict)
    sure_from: float = 1.0
    boilerplate: Boilerplate = field(default_factory=Boilerplate)
    doubts: Doubts | None = None
    contrasts: Contrasts | None = None


@dataclass(frozen=True)
class AbsentFunction:
    """Keeps the place of a Python LF, whose code is never saved. It abstains."""

    name: str
    lf_type: str
    description: str

    def vote(self, queries: Queries, intents: Sequence[str]) -> np.ndarray:
        return np.full(len(queries), ABSTAIN)


STORED = (
    Stored("Fitted", Fitted, lf_set="panel", embedding_lfs="embedded"),
    Stored("Confirmed", Confirmed),
    Stored("Recipe", Recipe),
    Stored("Rules", Rules),
    Stored("EntityFinder", EntityFinder),
    Stored("Linear", Linear),
    Stored("Record", Record),
    Stored("Report", Report),
    Stored("Graded", Graded),
    Stored("Panel", LfSet),
    Stored("AbsentFunction", AbsentFunction),
    Stored("Embedded", EmbeddingLfs),
    Stored("Space", Space),
    Stored("Spelling", Spelling),
    Stored("Vocabulary", Vocabulary),
    Stored("Calibrated", Calibrated, model="sources"),
    Stored("Sources", EmbeddingModel),
    Stored("KernelRidge", KernelRidge),
    Stored("Scope", Scope),
    Stored("Reach", Reach),
    Stored("Contrasts", Contrasts),
    Stored("Boilerplate", Boilerplate),
    Stored("Doubts", Doubts),
    Stored("Usage", Usage),
    *STORED_LFS,
)


def save(fitted: Fitted, folder: Path) -> None:
    functions = tuple(
        AbsentFunction(f.name, f.lf_type, f.description) if isinstance(f, PythonFunction) else f
        for f in fitted.lf_set.functions
    )
    without_code = replace(
        fitted,
        rules=replace(fitted.rules, python_file=None),
        lf_set=replace(fitted.lf_set, functions=functions),
    )
    saved.save(folder / FILE, _KIND, _VERSION, *pack(without_code, STORED))


def load(folder: Path, python_file: Path | None) -> Fitted:
    path = folder / FILE
    facts, arrays = saved.load(path, _KIND, _VERSION)
    try:
        fitted = unpack(facts, arrays, STORED)
        rules = replace(fitted.rules, python_file=python_file)
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise saved.Unusable(f"{path}: a damaged labeler ({error!r})") from None
    code = {f.name: f for f in python_functions(python_file)} if python_file else {}
    functions = tuple(code.get(f.name, f) for f in fitted.lf_set.functions)
    return replace(fitted, rules=rules, lf_set=replace(fitted.lf_set, functions=functions))
