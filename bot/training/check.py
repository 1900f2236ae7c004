"""The gate's checks on the training data as it stands, with nothing deployed or written."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from bot.nlu.interface import NLU
from bot.slack.kit import count
from bot.training import deploy
from bot.training.comparing import Comparison, read_tests
from bot.training.data import read_training
from bot.training.proposal import Proposal
from bot.training.report import held_back
from bot.training.retrain import serving_model
from bot.workspace import Workspace
from labeling.errors import InputError
from labeling.evaluation.evidence import is_same_intent
from labeling.evaluation.gate import decide
from labeling.examples import Example, Prediction
from labeling.models.folds import assign_folds
from labeling.text import normalize, some_of
from storage.db import intent_changes
from storage.db.examples import is_out_of_scope
from storage.rasa.datasets import read_examples


@dataclass
class Findings:
    notes: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)


def check(workspace: Workspace, test: Path | None, min_accuracy: float | None) -> Findings:
    _look_at_the_checkout(workspace)
    nlu = workspace.nlu
    tests = list(read_examples(test).examples) if test else read_tests(workspace)
    if test and not tests:
        raise InputError(f"{test}: holds no examples")
    with workspace.lock(deploy.LOCK):
        training = read_training(workspace)
        serving, served = serving_model(workspace, training)
    proposal = Proposal(workspace, training, served)
    if not (examples := proposal.new):
        return Findings(faults=["The training data has no examples."])

    intents = {example.intent for example in examples}
    tests = intent_changes.still_telling(workspace.db, tests) if test else tests
    tests = [row for row in tests if row.intent in intents or not is_out_of_scope(row.intent)]
    found = Findings(
        [f"Tried {count(len(examples), 'example')} of {count(len(intents), 'intent')}."]
    )
    found.notes += _remarks(proposal, tests)
    # The live labeler learnt from older traffic, and the files are not to blame for what that does.
    comparison = Comparison(proposal, None if nlu.is_a_labeler else serving, tests)
    with closing(nlu):
        trial = nlu.trial(examples, comparison.texts)
        evidence = comparison.evidence(trial)
        found.faults += decide(evidence).reasons
        if failed := sorted(trial.failed_stories - set(evidence.broken_stories)):
            found.faults.append(f"It fails the test stories {some_of(failed)}.")
        if tests:
            said = dict(zip(comparison.texts, trial.predictions, strict=True))
            accuracy = _accuracy(tests, [said[row.text] for row in tests])
            found.notes.append(
                f"It gets {accuracy:.1%} of {count(len(tests), 'test example')} right."
            )
        elif min_accuracy is not None:
            accuracy = _accuracy_on_a_fifth(nlu, examples)
            found.notes.append(
                f"There is no test file. Trained on four fifths of the examples, "
                f"it gets {accuracy:.1%} of the others right."
            )
    if min_accuracy is not None and accuracy < min_accuracy:
        found.faults.append(f"Its accuracy, {accuracy:.1%}, is below {min_accuracy:.1%}.")
    if not serving:
        found.notes.append("There is no live model to compare it with.")
    return found


def _look_at_the_checkout(workspace: Workspace) -> None:
    """Other ways of deploying read the remote branch, or refuse uncommitted edits."""
    if rasa := workspace.config.rasa:
        offering = rasa.model_copy(update={"deploy": "offer"})
        workspace.config = workspace.config.model_copy(update={"rasa": offering})


def _remarks(proposal: Proposal, tests: Sequence[Example]) -> list[str]:
    intents_of = defaultdict(set)
    for example in proposal.new:
        intents_of[normalize(example.text)].add(example.intent)
    remarks = [held_back(len(proposal.held))] if proposal.held else []
    if twice := sum(len(intents) > 1 for intents in intents_of.values()):
        remarks.append(
            f"{count(twice, 'example stands', 'examples stand')} under more than one intent."
        )
    if seen := sum(normalize(row.text) in intents_of for row in tests):
        are = count(seen, "test example is", "test examples are")
        remarks.append(f"{are} in the training data too, which flatters the result.")
    if lacking := {row.intent for row in tests} - {example.intent for example in proposal.new}:
        remarks.append(f"The training data lacks the tested intents {some_of(sorted(lacking))}.")
    return remarks


def _accuracy(truths: Sequence[Example], predictions: Sequence[Prediction]) -> float:
    pairs = zip(truths, predictions, strict=True)
    return sum(is_same_intent(said.intent, truth.intent) for truth, said in pairs) / len(truths)


def _accuracy_on_a_fifth(nlu: NLU, examples: Sequence[Example]) -> float:
    keys = [normalize(example.text) for example in examples]
    folds = assign_folds([example.intent for example in examples], 5, 0, keys)
    rest = [example for example, fold in zip(examples, folds, strict=True) if fold]
    fifth = [e for e, fold in zip(examples, folds, strict=True) if e.read and not fold]
    if not (rest and fifth):
        raise InputError("there are too few examples to measure an accuracy; give --test FILE")
    return _accuracy(fifth, nlu.trial(rest, [example.text for example in fifth]).predictions)
