"""The peer of `autolf label --model`, as a process: POOL MODEL.npz OUTPUT."""

import json
import sys
from pathlib import Path

import numpy as np

from benchmarks import competitor
from labeling.models.linear import softmax


def main(pool: Path, model: Path, output: Path) -> None:
    texts = [json.loads(line)["text"] for line in pool.read_bytes().splitlines()]
    fitted = dict(np.load(model))
    probabilities = softmax(competitor.embed(texts) @ fitted["weights"] + fitted["bias"])
    with output.open("w", encoding="utf-8") as file:
        for text, row in zip(texts, probabilities, strict=True):
            intent, confidence = str(fitted["intents"][row.argmax()]), float(row.max())
            print(json.dumps({"text": text, "intent": intent, "confidence": confidence}), file=file)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
