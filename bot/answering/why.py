"""Say what the NLU and the labeler make of a text. Nothing of it is kept."""

from bot import jobs
from bot.answering.why_views import Explanation, Vote, why_view
from bot.labeler import fitting
from bot.slack import later
from bot.workspace import Workspace
from labeling.errors import InputError
from labeling.examples import Prediction
from labeling.intents import Labeler
from storage.db import training_data
from storage.db.values import key_of


def explain(workspace: Workspace, job: jobs.Why) -> str:
    later.fill(workspace.db, job.view_id, lambda: why_view(_explain(workspace, job.text)))
    return "one text explained"


def _explain(workspace: Workspace, text: str) -> Explanation:
    db, nlu = workspace.db, _parse(workspace, text)
    in_training = [example.intent for example in training_data.with_key(db, key_of(text))]
    labeler = fitting.current(workspace)
    if labeler is None or not labeler.intents:
        return Explanation(text, in_training, nlu, workspace.config.threshold)
    entities = [(nlu.entities or None) if isinstance(nlu, Prediction) else None]
    [label] = labeler.label([text], entities)
    # The labeler may still hold an example that was erased or taken back a moment ago.
    nearest = training_data.confirmed(db, key_of(label.nearest or ""))
    return Explanation(
        text,
        in_training,
        nlu,
        workspace.config.threshold,
        label,
        nearest.text if nearest else None,
        _votes(labeler, text, entities),
    )


def _parse(workspace: Workspace, text: str) -> Prediction | str:
    try:
        return workspace.nlu.parse([text])[0]
    except InputError as error:
        return str(error)


def _votes(labeler: Labeler, text: str, entities: list) -> list[Vote]:
    cast = labeler.votes([text], entities)
    return [
        Vote(labeler.functions[column].description, labeler.intents[vote - 1])
        for column, vote in zip(cast.indices, cast.data, strict=True)
    ]
