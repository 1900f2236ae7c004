"""Run by Rasa's own Python: trains a model for each line of input, and prints its predictions.

One process does them all, since importing Rasa takes longer than a light training.
"""

import asyncio
import json
import logging
import sys
import tempfile
from contextlib import redirect_stdout
from pathlib import Path

from rasa.core.agent import Agent
from rasa.model_training import train_nlu
from rasa.utils.log_utils import configure_structlog


def intents_after_training(config: str, examples: list[dict], texts: list[str]) -> list[dict]:
    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder, "nlu.json")
        data.write_text(json.dumps({"rasa_nlu_data": {"common_examples": examples}}))
        agent = Agent.load(train_nlu(config, str(data), folder))
        return [asyncio.run(agent.parse_message(text))["intent"] for text in texts]


if __name__ == "__main__":
    configure_structlog(logging.ERROR)
    for line in sys.stdin:
        with redirect_stdout(sys.stderr):
            intents = intents_after_training(**json.loads(line))
        for intent in intents:  # one long line would not fit in the pipe
            print(json.dumps(intent), flush=True)
