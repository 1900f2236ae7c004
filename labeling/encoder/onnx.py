"""The default encoder: int8 MiniLM on ONNX Runtime."""

import os
from collections.abc import Sequence

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer


class OnnxEncoder:
    def __init__(self, name: str) -> None:
        self.name = name
        self._tokenizer = Tokenizer.from_file(hf_hub_download(name, "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(256)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = int(os.environ.get("OMP_NUM_THREADS", 0))
        self._session = onnxruntime.InferenceSession(
            hf_hub_download(name, "onnx/model_quantized.onnx"), options
        )

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        vectors = np.empty((len(texts), 384), dtype=np.float32)
        for row, encoding in enumerate(self._tokenizer.encode_batch(list(texts))):
            ids = np.array([encoding.ids], dtype=np.int64)
            feed = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
            vectors[row] = self._session.run(None, feed)[0][0].mean(axis=0)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
