"""Show what a rule would match before it is saved."""

from collections.abc import Sequence
from typing import TypeVar

from bot import jobs
from bot.labeler.rules import TypedRule, rule_of
from bot.labeler.views import MATCHES_SHOWN, Preview, rule_form
from bot.slack import later
from bot.training.data import read_training
from bot.training.masking import as_example
from bot.workspace import Workspace
from labeling.intents.lfs.rules import matches
from storage.db import suggestions

# Tagging parts of speech takes milliseconds a text, and somebody waits for the screen.
_MOST_TEXTS = {"words": 5_000, "regex": 5_000, "pattern": 1_000}

T = TypeVar("T")


def preview_rule(workspace: Workspace, job: jobs.Preview) -> str:
    draft = TypedRule(job.intent, job.kind, job.source)
    later.fill(workspace.db, job.view_id, lambda: rule_form(draft, _preview(workspace, draft)))
    return "Tried a rule."


def _preview(workspace: Workspace, draft: TypedRule) -> Preview:
    rule, most = rule_of(workspace.db, draft), _MOST_TEXTS[draft.kind]
    data = read_training(workspace).data
    read = _spread([example for example in data.examples if example.read], most)
    fired = [read[row] for row in matches(rule, [example.text for example in read], data)]
    pool = [logged.text for logged in suggestions.pool(workspace.db, most)]
    waiting = [pool[row] for row in matches(rule, pool, data)]
    return Preview(
        description=rule.description,
        examples_tried=len(read),
        right=[example for example in fired if example.intent == draft.intent],
        wrong=[example for example in fired if example.intent != draft.intent],
        messages_tried=len(pool),
        messages_matched=len(waiting),
        messages=[as_example(workspace, text).text for text in _spread(waiting, MATCHES_SHOWN)],
    )


def _spread(items: Sequence[T], most: int) -> list[T]:
    """At most so many, evenly from first to last."""
    kept = min(len(items), most)
    return [items[number * len(items) // kept] for number in range(kept)]
