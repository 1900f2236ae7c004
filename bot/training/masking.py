"""The workspace's masker, and a logged text as it would enter the training data."""

import hashlib
from functools import lru_cache

from bot.nlu.interface import NLU
from bot.workspace import Workspace
from labeling.examples import Example, TrainingData
from labeling.masking import Masked, Masker
from labeling.masking.known import Known, terms_of
from storage.db import Database, decisions, examples
from storage.db.facts import Fact
from storage.db.values import key_of

_TERMS = Fact[list[str]]("masking_terms", [])
_MEMBERS = Fact[list[int]]("masking_members", [])
_VERSIONS = Fact[dict[str, str]]("masking_versions", {})
"""Of the vocabulary and the members, so that each process knows when to read them again."""


def masker_of(workspace: Workspace) -> Masker:
    versions = tuple(_VERSIONS.get(workspace.db).values())
    return _masker(workspace.db, workspace.config.privacy.mask, versions)


def as_example(workspace: Workspace, text: str) -> Masked:
    return _as_example(text, masker_of(workspace), workspace.nlu)


def stand_ins(shown: Masked) -> list[str]:
    return [shown.text[span.start : span.end] for span in shown.spans]


def remember_vocabulary(db: Database, data: TrainingData) -> None:
    terms = terms_of(data)
    with db.transaction():
        if _is_new(db, "vocabulary", (terms, _own_examples(db))):
            _TERMS.put(db, terms)


def remember_members(db: Database, keys: set[int]) -> None:
    with db.transaction():
        if _is_new(db, "members", sorted(keys)):
            _MEMBERS.put(db, sorted(keys))


def _is_new(db: Database, subject: str, content: object) -> bool:
    versions, version = _VERSIONS.get(db), hashlib.sha256(repr(content).encode()).hexdigest()[:16]
    if versions.get(subject) == version:
        return False
    _VERSIONS.put(db, versions | {subject: version})
    return True


def _own_examples(db: Database) -> list[Example]:
    """A name that once slipped into an approved message is no vocabulary."""
    approved = {approval.text_key for approval in decisions.approvals(db)}
    return [example for example in examples.last_read(db) if key_of(example.text) not in approved]


@lru_cache(maxsize=1)
def _masker(db: Database, patterns: tuple[str, ...], versions: tuple[str, ...]) -> Masker:
    return Masker(patterns, Known(_own_examples(db), _TERMS.get(db), _MEMBERS.get(db)))


# The whole pool passes through here at every refit.
@lru_cache(maxsize=50_000)
def _as_example(text: str, masker: Masker, nlu: NLU) -> Masked:
    return masker.mask(nlu.as_written(text))
