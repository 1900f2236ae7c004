"""Working out what a change of an intent would do, and proposing a split. Both need the encoder."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from bot import jobs
from bot.intents import change_views as views
from bot.intents.change_views import Preview, Shift
from bot.intents.plans import Split, fingerprint_of, plan_of, split_of
from bot.slack import later
from bot.slack.kit import Block
from bot.training.data import read_training
from bot.training.masking import as_example
from bot.workspace import Workspace
from labeling.errors import InputError
from labeling.examples import Example
from labeling.intents.discovery import key_phrases
from labeling.intents.splitting import FEWEST_EXAMPLES, propose_parts
from labeling.models.linear import fit_logistic
from storage.db import answers, functions, intent_usage, training_data

_MESSAGES = 1_000
_CHANGED = "The intent has changed meanwhile. Open its page and start again."


def preview_change(workspace: Workspace, job: jobs.PreviewChange) -> str:
    later.fill(workspace.db, job.view_id, lambda: views.preview(_preview(workspace, job)))
    return "Showed what a change of an intent would do."


def propose_split(workspace: Workspace, job: jobs.ProposeSplit) -> str:
    later.fill(workspace.db, job.view_id, lambda: _proposal(workspace, job))
    return "Proposed a split."


def _preview(workspace: Workspace, job: jobs.PreviewChange) -> Preview:
    db, before = workspace.db, read_training(workspace).data.examples
    if (plan := plan_of(db, job.maintainer, job.kind, job.intent, job.names)) is None:
        raise InputError(_CHANGED)
    fingerprint, after = fingerprint_of(db, plan), plan.applied_to(before)
    files = workspace.nlu.preview(plan.edits, before, after)
    asked = {} if files.obstacles else intent_usage.latest_messages(db, _MESSAGES)
    was = _guesses(workspace, before, list(asked))
    if plan.kind == "rename":
        will_be = [plan.new or "" if intent == plan.old else intent for intent in was]
    else:
        will_be = _guesses(workspace, after, list(asked))
    counts, samples = Counter[tuple[str, str]](), dict[tuple[str, str], str]()
    for (text, times), pair in zip(asked.items(), zip(was, will_be, strict=True), strict=True):
        if pair[0] != pair[1]:
            counts[pair] += times
            samples.setdefault(pair, text)
    return Preview(
        plan,
        job.names,
        fingerprint,
        examples=sum(example.intent == plan.old for example in before),
        messages=sum(asked.values()),
        shifts=[
            Shift(*pair, times, as_example(workspace, samples[pair]).text)
            for pair, times in counts.most_common()
        ],
        answers={} if workspace.nlu.has_own_replies else answers.by_intent(db),
        titles=answers.given_titles(db),
        rules=sum(function.intent == plan.old for function in functions.chosen(db)),
        files=files,
    )


def _guesses(workspace: Workspace, examples: Sequence[Example], texts: Sequence[str]) -> list[str]:
    """By a quick model, since training the NLU itself may take an hour."""
    if not (texts and examples):
        return [""] * len(texts)
    intents, labels = np.unique([example.intent for example in examples], return_inverse=True)
    encode = workspace.encoder.encode
    model = fit_logistic(encode([example.text for example in examples]), labels, len(intents))
    return [str(intents[row]) for row in model.scores(encode(texts)).argmax(axis=1)]


def _proposal(workspace: Workspace, job: jobs.ProposeSplit) -> Block:
    db, everything = workspace.db, read_training(workspace).data.examples
    own = training_data.of_intent(db, job.intent)
    if len(own) < 2 * FEWEST_EXAMPLES:
        raise InputError(_CHANGED)
    asked = intent_usage.latest_messages(db, _MESSAGES)
    guesses = _guesses(workspace, everything, list(asked))
    queries = [text for text, guess in zip(asked, guesses, strict=True) if guess == job.intent]
    keys, texts = list(own), [example.text for example in own.values()]
    encode = workspace.encoder.encode
    parts = propose_parts(encode(texts), encode(queries), job.parts)
    earlier = split_of(db, job.maintainer)
    split = Split(
        job.intent,
        [[keys[row] for row in part.examples] for part in parts],
        [sum(asked[queries[row]] for row in part.queries) for part in parts],
        earlier.number + 1 if earlier else 0,
    )
    split.keep(db, job.maintainer)
    phrases = key_phrases(texts, [np.array(part.examples) for part in parts])
    names = [_name_from(job.intent, some, number) for number, some in enumerate(phrases, 1)]
    return views.split_form(split, split.examples(db), [job.intent, *names[1:]], 0)


def _name_from(intent: str, phrases: Sequence[str], number: int) -> str:
    new = (phrase for phrase in phrases if phrase != "unnamed" and phrase not in intent.casefold())
    return "_".join([intent, *next(new, str(number)).split()])
