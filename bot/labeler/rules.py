"""The maintainers' choices about labeling functions, and the list that they choose from."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from bot import jobs
from bot.nlu.inputs import rules_now
from bot.slack.kit import token
from bot.workspace import Workspace
from labeling.errors import InputError
from labeling.examples import TrainingData
from labeling.intents import Labeler, Report, Rules
from labeling.intents.lfs.embedding.contrasts import without_words
from labeling.intents.lfs.kinds import rule_from_json, rule_to_json
from labeling.intents.lfs.regex import RegexRule
from labeling.intents.lfs.rules import holds_words
from labeling.intents.lfs.words import WordRule
from labeling.patterns.functions import PatternRule
from labeling.patterns.gazetteer import from_training_data
from labeling.patterns.parser import PatternError
from labeling.votes import Rule
from storage.db import Database, erasing, functions, replaced
from storage.db.facts import Fact
from storage.db.functions import Function
from storage.db.values import key_of

# Several presses in a row make one fit.
_REGENERATE_WITHIN_SECONDS = 10

PATTERN_TERMS = Fact[dict[str, Any]]("pattern_terms", {})
"""The fields of `TrainingData` that a typed pattern may refer to."""
_CHOICES_CHECKED_AFTER = Fact[int]("choices_checked_after", 0)


@dataclass(frozen=True)
class TypedRule:
    """A rule as a maintainer typed it."""

    intent: str
    kind: str
    """words, regex or pattern"""
    source: str


def chosen_rules(workspace: Workspace) -> Rules:
    return replace(rules_now(workspace.db), python_file=python_file(workspace))


def python_file(workspace: Workspace) -> Path | None:
    named = workspace.config.labeler.functions
    return named and workspace.folder / named


def code_of(rules: Rules) -> bytes:
    try:
        return rules.python_file.read_bytes() if rules.python_file else b""
    except OSError as error:
        cause = f"{error.strerror}; labeler.functions in the config names it"
        raise InputError(f"{rules.python_file}: {cause}") from None


def forget_what_was_erased(db: Database, data: TrainingData, pool: Sequence[str]) -> None:
    """Drop the choices about generated rules whose words no text holds any longer."""
    erasures = erasing.count_of_erasures(db)
    if _CHOICES_CHECKED_AFTER.get(db) == erasures:
        return
    texts = [example.text for example in data.examples]
    orphans = [
        function.id
        for function in functions.chosen(db)
        if function.rule
        and function.origin != "written"
        and not any(holds_words(rule_from_json(function.rule), some) for some in (texts, pool))
    ]
    with db.transaction():
        functions.delete(db, orphans)
        _CHOICES_CHECKED_AFTER.put(db, erasures)


def publish(db: Database, labeler: Labeler, data: TrainingData) -> None:
    """Leave all that the screens need, so that `serve` loads no model and reads no file."""
    fitted = [_function_of(report) for report in [*labeler.functions, *labeler.idle_functions]]
    with db.transaction():
        functions.replace(db, fitted)
        terms = {"lookups": from_training_data(data), "language": data.language}
        PATTERN_TERMS.put(db, terms)


def rule_of(db: Database, draft: TypedRule) -> Rule:
    """Raises `InputError`, in words that fit under a form's field."""
    if draft.kind == "words":
        return WordRule.of(draft.intent, draft.source)
    if draft.kind == "regex":
        return RegexRule(draft.intent, draft.source)
    terms = TrainingData(**PATTERN_TERMS.get(db))
    try:
        return PatternRule.of(draft.intent, draft.source, terms)
    except PatternError as error:
        raise InputError(f"column {error.column}: {error.cause}") from None


def write(db: Database, rule: Rule, maintainer: str) -> None:
    function = Function(
        token(rule.name), rule.name, rule.description, rule.intent, rule_to_json(rule), "written"
    )
    _choose(db, function, maintainer)


def change(db: Database, function: Function, what: str, maintainer: str) -> bool:
    """Switch `off` or `on`, `pin`, `unpin` or `delete`. False when that no longer applies."""
    match what, function.off, function.origin:
        case ("off", False, _) | ("on", True, _):
            _choose(db, replace(function, off=not function.off), maintainer)
        case "pin", _, "generated":
            _choose(db, replace(function, origin="pinned", off=False), maintainer)
        case "unpin", _, "pinned":
            _choose(db, replace(function, origin="generated"), maintainer)
        case "delete", _, "written":
            _choose(db, replace(function, origin="generated", off=False), maintainer)
            functions.delete(db, [function.id])
        case _:
            return False
    return True


def keep_for_undo(db: Database, before: Function, maintainer: str) -> int:
    """Call it after `change`. Returns the id that `undo` takes."""
    content = [asdict(replace(before, record=None)), _choice_about(db, before.id)]
    return replaced.keep(db, maintainer, content, is_from_log=before.origin != "written")


def undo(db: Database, replaced_id: int, maintainer: str) -> Function | None:
    """None when the rule has been changed again since."""
    with db.transaction():
        before, after = replaced.take(db, replaced_id) or (None, None)
        if before is None or _choice_about(db, before["id"]) != after:
            return None
        _choose(db, function := Function(**before), maintainer)
        return function


def _choice_about(db: Database, function_id: str) -> list[str | bool]:
    function = functions.find(db, function_id)
    return [function.origin, function.off] if function else ["generated", False]


def _choose(db: Database, function: Function, maintainer: str) -> None:
    if function.rule is None:  # the choice outlasts the messages whose words it may list
        function = replace(function, description=without_words(function.description))
    with db.transaction():
        functions.choose(db, replace(function, maintainer=maintainer))
        jobs.Generate().request(db, _REGENERATE_WITHIN_SECONDS)


def _function_of(report: Report) -> Function:
    return Function(
        token(report.name),
        report.name,
        report.description,
        report.intent,
        rule_to_json(report.rule) if report.rule else None,
        record=report.record,
        example_keys=[key_of(text) for text in report.examples],
    )
