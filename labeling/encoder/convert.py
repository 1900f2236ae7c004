"""Turning a sentence-transformers model into the files of an int8 encoder, once."""

import hashlib
import json
import zlib
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from labeling.atomic import replacing
from labeling.encoder.graph import Bert, Ranges, float_graph, int8_graph, probe_graph
from labeling.encoder.hub import model_file
from labeling.encoder.runtime import open_session
from labeling.errors import InputError

_CALIBRATION_LENGTHS = (0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 48)
_CALIBRATION_TEXTS = 16


def convert(source: str, folder: Path) -> None:
    """The folder appears whole or not at all, also when several processes race to make it.

    Where there is one already, each of its files is replaced.
    """
    try:
        files = _converted(source)
    except (KeyError, ValueError, TypeError, SafetensorError) as error:
        raise InputError(f"encoder {source}: its files are damaged ({error!r})") from None
    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder.parent, prefix=".converting-") as scratch:
        draft = Path(scratch) / "encoder"
        for name, content in files.items():
            with replacing(draft / name) as file:
                file.write(content)
            (draft / name).chmod(0o644)  # public weights; an image may be built by another user
        try:
            draft.rename(folder)
        except OSError:
            if not folder.is_dir():
                raise
            for name in files:
                (draft / name).replace(folder / name)


def _converted(source: str) -> dict[str, bytes]:
    config = _settings(source, "config.json")
    _check_supported(source, config)
    max_tokens = _settings(source, "sentence_bert_config.json").get("max_seq_length") or 512
    max_tokens = min(max_tokens, config["max_position_embeddings"])
    tokenizer_file = model_file(source, "tokenizer.json")
    weights_file = model_file(source, "model.safetensors")

    tokenizer = Tokenizer.from_buffer(tokenizer_file.read_bytes())
    tokenizer.no_padding()
    tokenizer.enable_truncation(max_tokens)
    weights = {n: w.astype(np.float32, copy=False) for n, w in load_file(weights_file).items()}
    words = weights.pop("embeddings.word_embeddings.weight").astype(np.float16)
    layers, heads = config["num_hidden_layers"], config["num_attention_heads"]
    bert = Bert(weights, layers, heads, config["layer_norm_eps"])

    digest = hashlib.sha256(str(max_tokens).encode())
    for path in (tokenizer_file, weights_file):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    np.save(saved_words := BytesIO(), words)
    facts = {"digest": digest.hexdigest()[:16], "max_tokens": max_tokens}
    files = {
        "tokenizer.json": tokenizer.to_str().encode(),
        "words.npy": saved_words.getvalue(),
        "probe.onnx": probe_graph(),
        "model.onnx": int8_graph(bert, _ranges(bert, words, tokenizer, max_tokens)),
    }
    checksums = {name: zlib.crc32(content) for name, content in files.items()}
    checksums["facts"] = zlib.crc32(json.dumps(facts).encode())
    return files | {"facts.json": json.dumps(facts | {"crc32": checksums}).encode()}


def _settings(source: str, name: str) -> Any:
    return json.loads(model_file(source, name).read_bytes())


def _check_supported(source: str, config: dict[str, Any]) -> None:
    modules = [module["type"].split(".")[-1] for module in _settings(source, "modules.json")]
    pooling = _settings(source, "1_Pooling/config.json")
    modes = [name for name, on in pooling.items() if name.startswith("pooling_mode_") and on]
    if not (
        (config.get("model_type"), config.get("hidden_act")) == ("bert", "gelu")
        and config.get("position_embedding_type", "absolute") == "absolute"
        and modules in (["Transformer", "Pooling"], ["Transformer", "Pooling", "Normalize"])
        and (modes == ["pooling_mode_mean_tokens"] or pooling.get("pooling_mode") == "mean")
    ):
        raise InputError(f"encoder {source}: int8 needs BERT with mean pooling; drop the 'int8:'")


def _ranges(bert: Bert, words: np.ndarray, tokenizer: Tokenizer, max_tokens: int) -> Ranges:
    """Measured on random tokens, so that the scales owe nothing to anyone's messages."""
    graph, names = float_graph(bert)
    session = open_session(graph)
    first, last = tokenizer.encode("").ids
    random = np.random.RandomState(0)  # its stream is frozen across numpy versions
    seen: dict[str, list[np.ndarray]] = {name: [] for name in names}
    for length in _CALIBRATION_LENGTHS:
        # Cubed, because a vocabulary lists its common tokens first.
        shape = (min(length + 2, max_tokens), _CALIBRATION_TEXTS)
        ids = (random.random_sample(shape) ** 3 * len(words)).astype(np.int64)
        ids[0], ids[-1] = first, last
        for name, values in zip(names, session.run(None, {"words": words[ids]}), strict=True):
            seen[name] += [values.min(axis=(0, 1)), values.max(axis=(0, 1))]
    return {name: np.stack([np.min(rows, 0), np.max(rows, 0)]) for name, rows in seen.items()}
