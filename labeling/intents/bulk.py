"""Bulk labelling with less encoding: answers kept from fitting, and easy texts by wording."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

import numpy as np

from labeling.atomic import checksum
from labeling.encoder import Encoder
from labeling.errors import InputError
from labeling.intents import fitted
from labeling.intents.distilled import DistilledModel
from labeling.intents.labeler import Labeler
from labeling.intents.labels import Status
from labeling.models import saved
from labeling.models.linear import Linear
from labeling.models.network import Network
from labeling.models.packing import Stored, pack, unpack
from labeling.votes import ABSTAIN

_FILE, _KIND, _VERSION = "shortcut.safetensors", "shortcut", 1
_DISTILLED_VOTES = ("wording",)


class BulkLabel(NamedTuple):
    intent: str | None
    confidence: float
    status: Status
    votes: tuple[str, ...]


@dataclass(frozen=True)
class Shortcut:
    """Holds hashes in place of texts."""

    hashes: np.ndarray
    """(texts,) sorted. These texts get the labeler's own answer again."""
    confidences: np.ndarray
    """(texts,)"""
    outcome_of: np.ndarray
    """(texts,) a position in `outcomes`."""
    outcomes: tuple[tuple[str | None, Status, tuple[str, ...]], ...]
    distilled: DistilledModel | None

    @classmethod
    def fit(cls, labeler: Labeler, answers: Mapping[str, BulkLabel], seed: int) -> "Shortcut":
        texts, answered = list(answers), answers.values()
        hashes, confidences = _hashes(texts), np.array([v.confidence for v in answered])
        outcomes: dict[tuple[str | None, Status, tuple[str, ...]], int] = {}
        outcome_of = np.array(
            [outcomes.setdefault((v.intent, v.status, v.votes), len(outcomes)) for v in answered]
        )
        distilled = None
        if labeler.recipe.combiner == "weighted":  # a plain vote is to stay just that
            position: dict[str | None, int] = {name: n for n, name in enumerate(labeler.intents)}
            intents = (None if v.status == "unknown" else v.intent for v in answered)
            labels = np.array([position.get(intent, ABSTAIN) for intent in intents])
            distilled = DistilledModel.fit(
                texts, labels, confidences, labeler.sure_from, seed, labeler.encoder
            )
        order = np.argsort(hashes)
        return cls(hashes[order], confidences[order], outcome_of[order], tuple(outcomes), distilled)

    def label(self, texts: Sequence[str], labeler: Labeler) -> dict[str, BulkLabel]:
        """For those of the texts that need no encoding."""
        hashes = _hashes(texts)
        places = np.searchsorted(self.hashes, hashes).clip(max=len(self.hashes) - 1)
        found = {}
        for row in np.flatnonzero(self.hashes[places] == hashes).tolist():
            intent, status, votes = self.outcomes[self.outcome_of[places[row]]]
            found[texts[row]] = BulkLabel(
                intent, float(self.confidences[places[row]]), status, votes
            )
        if self.distilled and (new := [text for text in texts if text not in found]):
            choices, confidences, fits_none = self.distilled.settle(
                new, labeler.sure_from, labeler.encoder
            )
            rows, intents = np.flatnonzero(choices != ABSTAIN), labeler.intents
            doubted = labeler.may_doubt([new[row] for row in rows], choices[rows])
            for row in rows[fits_none[rows] | ~doubted].tolist():
                found[new[row]] = BulkLabel(
                    intents[choices[row]],
                    round(float(confidences[row]), 4),
                    "unknown" if fits_none[row] else "sure",
                    _DISTILLED_VOTES,
                )
        return found

    def save(self, folder: Path) -> None:
        """Beside the labeler that it was fitted for, which is saved first."""
        packed, arrays = pack(self, STORED)
        facts = {"labeler": checksum(folder / fitted.FILE), "shortcut": packed}
        saved.save(folder / _FILE, _KIND, _VERSION, facts, arrays)

    @classmethod
    def load(cls, folder: Path) -> "Shortcut | None":
        """None when the folder has none, or only one left by an earlier labeler."""
        if not (folder / _FILE).exists():
            return None
        facts, arrays = saved.load(folder / _FILE, _KIND, _VERSION)
        try:
            if facts["labeler"] != checksum(folder / fitted.FILE):
                return None
            return unpack(facts["shortcut"], arrays, STORED)
        except (KeyError, TypeError, ValueError) as error:
            raise InputError(f"{folder / _FILE}: damaged; delete it ({error!r})") from None


STORED = (
    Stored("Shortcut", Shortcut, distilled="student"),
    Stored("Student", DistilledModel),
    Stored("Linear", Linear),
    Stored("Network", Network),
)


@dataclass(frozen=True)
class BulkLabeler:
    labeler: Labeler
    shortcut: Shortcut | None = None

    @classmethod
    def load(
        cls, folder: Path, encoder: Encoder | None = None, exact: bool = False
    ) -> "BulkLabeler":
        """`exact` puts every text to the labeler itself."""
        return cls(Labeler.load(folder, encoder), None if exact else Shortcut.load(folder))

    def label(self, texts: Sequence[str]) -> list[BulkLabel]:
        found = self.shortcut.label(texts, self.labeler) if self.shortcut else {}
        if hard := [text for text in texts if text not in found]:
            for text, label in zip(hard, self.labeler.label(hard), strict=True):
                confidence = round(label.confidence, 4)
                found[text] = BulkLabel(label.intent, confidence, label.status, label.votes)
        return [found[text] for text in texts]


def _hashes(texts: Sequence[str]) -> np.ndarray:
    digests = (blake2b(text.encode(errors="replace"), digest_size=8).digest() for text in texts)
    return np.frombuffer(b"".join(digests), dtype="<u8")
