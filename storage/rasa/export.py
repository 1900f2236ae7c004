"""Training data as a fresh `nlu.yml`."""

import logging
from collections import defaultdict

from labeling.examples import TrainingData
from storage.rasa.admission import Admission
from storage.rasa.assistant import Assistant
from storage.rasa.markup import annotated, printable
from storage.rasa.nlu_yaml_edit import block_lines
from storage.rasa.source import with_literal_backslashes

_LOG = logging.getLogger(__name__)


def render(data: TrainingData) -> str:
    """Each text comes once. One that Rasa cannot take is left out, with a warning."""
    admission = Admission([], [], Assistant())
    intents = defaultdict(list)
    for example, reason in map(admission.judge, data.examples):
        if reason is None:
            intents[example.intent].append(annotated(example))
        elif not admission.holds(example):
            _LOG.warning("left out %r (%s): %s", example.text[:80], example.intent, reason)
    blocks = [block_lines("intent", intent, lines) for intent, lines in intents.items()]
    tables = {"synonym": data.synonyms, "regex": data.regexes, "lookup": data.lookups}
    for kind, table in tables.items():
        for name, values in table.items():
            blocks.append(block_lines(kind, printable(name), list(map(printable, values))))
    body = "\n".join("\n".join(lines) + "\n" for lines in blocks)
    return with_literal_backslashes(f'version: "3.1"\n\nnlu:\n{body}')
