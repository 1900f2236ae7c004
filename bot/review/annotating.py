"""Entity annotations for a message under review.

They are proposed from what the database holds of the training files, since a screen has no time
to read those.
"""

import hashlib
from dataclasses import replace
from functools import lru_cache
from typing import Any

from bot.workspace import Workspace
from labeling.examples import Entity, Example, TrainingData
from storage.db import Database, examples
from storage.db.facts import Fact
from storage.db.review_batches import Item
from storage.rasa.proposals import EntityProposer

_ANY_INTENT = ""

_DECLARED_ENTITIES = Fact[list[str]]("declared_entities", [])
_ENTITY_VERSION = Fact[str | None]("entity_version", None)
_ENTITY_DEFINITIONS = Fact[dict[str, Any]]("entity_definitions", {})


def remember_definitions(workspace: Workspace, data: TrainingData) -> None:
    # Reviewing goes on without the domain. Retraining and `doctor` say what is wrong with it.
    assistant = workspace.nlu.assistant(strict=False)
    definitions = {
        "regexes": data.regexes,
        "lookups": data.lookups,
        "synonyms": data.synonyms,
        "excluded": sorted(assistant.duckling_entities),
    }
    declared = sorted(assistant.declared_entities)
    if _DECLARED_ENTITIES.get(workspace.db) != declared:
        _DECLARED_ENTITIES.put(workspace.db, declared)
    annotated = [example for example in examples.last_read(workspace.db) if example.entities]
    version = hashlib.sha256(repr((definitions, annotated)).encode()).hexdigest()
    if _ENTITY_VERSION.get(workspace.db) != (version if annotated else None):
        with workspace.db.transaction():
            _ENTITY_DEFINITIONS.put(workspace.db, definitions)
            _ENTITY_VERSION.put(workspace.db, version if annotated else None)


def entity_names(db: Database) -> set[str]:
    """Those that the training files annotate, or a Rasa project's domain lists."""
    annotated = {entity.entity for example in examples.last_read(db) for entity in example.entities}
    return annotated | set(_DECLARED_ENTITIES.get(db))


def with_proposals(db: Database, item: Item, predicted: tuple[Entity, ...] = ()) -> Item:
    """The item with the annotations that its chosen intent's examples would have."""
    entities, missing = proposals(db, item.text, item.intent, predicted)
    return replace(item, entities=entities, unannotated=missing)


def proposals(
    db: Database, text: str, intent: str | None, predicted: tuple[Entity, ...] = ()
) -> tuple[tuple[Entity, ...], list[str]]:
    """The text's annotations, and the types that most of the intent's examples have and it lacks.

    An intent that the files do not have yet is annotated as all the others are.
    """
    version = _ENTITY_VERSION.get(db)
    if version is None or intent is None:
        return (), []
    proposer, known = _proposer(db, version)
    entities = proposer.propose(text, intent if intent in known else _ANY_INTENT, predicted)
    return entities, sorted(set(proposer.usually_annotated(intent)) - {e.entity for e in entities})


def beyond_doubt(
    db: Database, text: str, intent: str, predicted: tuple[Entity, ...] = ()
) -> tuple[Entity, ...] | None:
    """The annotations with which the text can be approved unread. None if a person must look."""
    version = _ENTITY_VERSION.get(db)
    if version is None:
        return ()
    proposer, known = _proposer(db, version)
    like = intent if intent in known else _ANY_INTENT
    entities = proposer.propose(text, like)
    if predicted and proposer.propose(text, like, predicted) != entities:
        return None
    return entities if proposer.leaves_no_doubt(Example(text, like, entities)) else None


@lru_cache(maxsize=1)
def _proposer(db: Database, version: str) -> tuple[EntityProposer, set[str]]:
    definitions = _ENTITY_DEFINITIONS.get(db)
    excluded = definitions.pop("excluded")
    read = examples.last_read(db)
    pooled = (replace(example, intent=_ANY_INTENT) for example in read)
    proposer = EntityProposer(TrainingData((*read, *pooled), **definitions), excluded)
    return proposer, {example.intent for example in read}
