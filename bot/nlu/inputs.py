"""What the labeler learns from besides examples: the pool, people's feedback and their rules.

The labeler of the review reads them as they are. An embedded model notes which ones it learnt from.
"""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from labeling.examples import Example
from labeling.intents import Answer, Feedback, Rules
from labeling.intents.lfs.kinds import rule_from_json
from storage.db import (
    Database,
    answers,
    decisions,
    functions,
    model_sources,
    replies,
    spot_checks,
    suggestions,
)
from storage.db.decisions import RecordedDecision
from storage.db.examples import out_of_scope_intent
from storage.db.functions import Function
from storage.db.model_sources import Sources
from storage.db.values import key_of
from storage.formats.slack_markup import plain_text

_LEAST_NEW_TEXTS, _LEAST_NEW_SHARE = 50, 0.25
_LONGEST_DESCRIPTION = 400


def feedback_now(db: Database) -> Feedback:
    return Feedback(_answers(db, _read_decisions(db)), replies.hints(db))


def rules_now(db: Database) -> Rules:
    return _rules(functions.chosen(db))


def sources_now(db: Database, pool_limit: int) -> Sources:
    # No model may learn from the texts that will grade it, even unlabelled.
    barred = spot_checks.kept_out(db)
    hints = {key_of(text): intent for text, intent in replies.hints(db).items()}
    hinted = model_sources.ids_of_texts(db, sorted(hints.keys() - barred))
    pool = suggestions.pool(db, pool_limit)
    return Sources(
        pool=[logged.text_id for logged in pool if key_of(logged.text) not in barred],
        hints=[(text_id, hints[key]) for key, text_id in hinted.items()],
        decisions=[d.id for d in _read_decisions(db) if d.subject not in barred],
        rules=[function.id for function in functions.chosen(db)],
    )


def has_more_to_teach(db: Database, now: Sources, then: Sources) -> bool:
    """Many new texts, or a change in the rules or in what people said that texts are not."""
    denials = {d.id for d in decisions.of_kind(db, "query") if d.intent is None}
    new_texts = len(set(now.pool) - set(then.pool))
    return (
        new_texts >= max(_LEAST_NEW_TEXTS, _LEAST_NEW_SHARE * len(then.pool))
        or bool(denials & (set(now.decisions) ^ set(then.decisions)))
        or now.rules != then.rules
    )


@dataclass(frozen=True)
class ModelInputs:
    examples: tuple[Example, ...]
    pool: list[str]
    feedback: Feedback
    rules: Rules
    descriptions: tuple[Example, ...] = field(repr=False)
    """The intents' answers and titles as they are now. Being unread, they grade nothing."""

    @classmethod
    def read(cls, db: Database, examples: Iterable[Example], sources: Sources) -> "ModelInputs":
        """What the ids stand for, less what has been erased."""
        texts = model_sources.unerased_texts(db, [*sources.pool, *dict(sources.hints)])
        decided = set(sources.decisions)
        unerased = tuple(example for example in examples if example.text)
        return cls(
            unerased,
            [texts[text_id] for text_id in sources.pool if text_id in texts],
            Feedback(
                _answers(db, (d for d in decisions.of_kind(db, "query") if d.id in decided)),
                {texts[text_id]: intent for text_id, intent in sources.hints if text_id in texts},
            ),
            _rules([f for f in functions.chosen(db) if f.id in sources.rules]),
            _descriptions(db, {example.intent for example in unerased}),
        )

    @cached_property
    def fingerprint(self) -> str:
        """Of what may be erased."""
        return digest(self)


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def _descriptions(db: Database, intents: set[str]) -> tuple[Example, ...]:
    described = intents - {out_of_scope_intent(db)}
    return tuple(
        Example(plain_text(text)[:_LONGEST_DESCRIPTION], intent, read=False)
        for intent, text in sorted(
            [*answers.by_intent(db).items(), *answers.given_titles(db).items()]
        )
        if intent in described
    )


def _read_decisions(db: Database) -> list[RecordedDecision]:
    """A sheet's questions are no traffic: taken for it, they would show that everything fits."""
    return [
        d
        for d in decisions.of_kind(db, "query")
        if d.read and d.stands and not d.subject.startswith(decisions.FROM_A_SHEET)
    ]


def _answers(db: Database, decided: Iterable[RecordedDecision]) -> tuple[Answer, ...]:
    drawn = spot_checks.answering_decisions(db)
    return tuple(
        Answer(
            d.text,
            d.intent,
            d.suggested,
            rejected=d.action == decisions.REJECT,
            drawn=d.id in drawn,
        )
        for d in decided
    )


def _rules(chosen: Sequence[Function]) -> Rules:
    return Rules(
        off=tuple(function.name for function in chosen if function.off),
        pinned=tuple(rule_from_json(f.rule) for f in chosen if f.rule and f.origin != "generated"),
    )
