"""Run by Rasa's own Python: for each path on standard input, a line with what Rasa loads."""

import json
import logging
import sys
import warnings

from rasa.core.nlg.interpolator import interpolate_text
from rasa.shared.core.domain import Domain
from rasa.shared.core.training_data.story_reader.yaml_story_reader import YAMLStoryReader
from rasa.shared.data import get_data_files, is_nlu_file
from rasa.shared.importers.utils import training_data_from_paths


def training_data(path):
    data = training_data_from_paths(get_data_files(path, is_nlu_file), "en")
    return {
        "examples": [
            [example.get("text"), example.get_full_intent(), example.get("entities") or []]
            for example in data.training_examples
        ],
        "regexes": [[regex["name"], regex["pattern"]] for regex in data.regex_features],
        "lookups": [[t["name"], item] for t in data.lookup_tables for item in t["elements"]],
        "synonyms": [[value, text] for text, value in data.entity_synonyms.items()],
    }


def dialogue(domain_path, data_path):
    domain = Domain.load(domain_path)
    files = get_data_files(data_path, YAMLStoryReader.is_stories_file)
    steps = [step for file in files for step in YAMLStoryReader(domain).read_from_file(file)]
    return {
        "intents": domain.intents,
        "replies": {
            name: interpolate_text(variants[0]["text"], {"slot": "filled"})
            for name, variants in domain.responses.items()
        },
        "dialogues": [[event.as_story_string() for event in step.events] for step in steps],
    }


warnings.simplefilter("ignore")
logging.disable()
for line in sys.stdin:
    name, *arguments = json.loads(line)
    try:
        answer = {"training_data": training_data, "dialogue": dialogue}[name](*arguments)
    except Exception as error:
        answer = {"error": repr(error)}
    print("answer", json.dumps(answer), flush=True)
