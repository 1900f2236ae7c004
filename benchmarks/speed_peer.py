"""The peers of `autolf label --model`, as a process: ENCODER POOL MODEL.npz OUTPUT."""

import json
import sys
from pathlib import Path

import numpy as np

from labeling.models.linear import softmax


def sentence_transformers(texts: list[str]) -> np.ndarray:
    from benchmarks import competitor

    return competitor.embed(texts)


def fastembed(texts: list[str]) -> np.ndarray:
    """The same model in int8, and the texts by length so that little is padded."""
    from fastembed import TextEmbedding
    from fastembed.common.model_description import ModelSource, PoolingType

    source, file = ModelSource(hf="Xenova/all-MiniLM-L6-v2"), "onnx/model_quantized.onnx"
    TextEmbedding.add_custom_model("minilm-int8", PoolingType.MEAN, True, source, 384, file)
    order = np.argsort([len(text) for text in texts])
    vectors = TextEmbedding("minilm-int8").embed([texts[row] for row in order], batch_size=64)
    return np.array(list(vectors))[np.argsort(order)]


ENCODERS = {"sentence-transformers": sentence_transformers, "fastembed": fastembed}


def main(encoder: str, pool: Path, model: Path, output: Path) -> None:
    texts = [json.loads(line)["text"] for line in pool.read_bytes().splitlines()]
    fitted = dict(np.load(model))
    probabilities = softmax(ENCODERS[encoder](texts) @ fitted["weights"] + fitted["bias"])
    with output.open("w", encoding="utf-8") as file:
        for text, row in zip(texts, probabilities, strict=True):
            intent, confidence = str(fitted["intents"][row.argmax()]), float(row.max())
            print(json.dumps({"text": text, "intent": intent, "confidence": confidence}), file=file)


if __name__ == "__main__":
    main(sys.argv[1], *map(Path, sys.argv[2:]))
