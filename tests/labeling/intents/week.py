"""The sandbox's model-written helpdesk: its examples and a week of its traffic."""

from functools import cache

from labeling.encoder import MemoEncoder
from storage.rasa.datasets import read_examples
from tests.support import ROOT

SAMPLE = ROOT / "bot" / "sandbox" / "sample"
EXAMPLES = list(read_examples(SAMPLE / "nlu.yml").examples)
TRAFFIC = list(read_examples(SAMPLE / "queries.jsonl").examples)

remembering = cache(MemoEncoder)
