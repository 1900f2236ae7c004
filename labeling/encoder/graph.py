"""BERT with mean pooling as an ONNX graph, in float or in int8.

The int8 graph rounds activations to fixed scales, where published ones take theirs from the batch.
That is what makes a text's vector independent of its batch mates.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

Layer = tuple[np.ndarray, np.ndarray]
"""Weights (inputs, outputs) and bias (outputs,)."""
Ranges = Mapping[str, np.ndarray]
"""(2, channels): the lowest and highest value seen at the input of each dense layer."""

_MICROSOFT = "com.microsoft"
_HEADROOM = 1.1
_FLOAT_NEURONS = 4
"""A neuron or two in each layer fire far harder than the rest, and would use up the scale."""


@dataclass(frozen=True)
class Bert:
    weights: Mapping[str, np.ndarray]
    layers: int
    heads: int
    epsilon: float

    def dense(self, name: str) -> Layer:
        return self.weights[f"{name}.weight"].T, self.weights[f"{name}.bias"]


def float_graph(bert: Bert) -> tuple[bytes, list[str]]:
    """A graph that gives the input of each dense layer, and those layers' names."""
    graph = _BertGraph(bert, None)
    graph.encoder()
    return graph.serialize(list(graph.dense_inputs.values())), list(graph.dense_inputs)


def int8_graph(bert: Bert, ranges: Ranges) -> bytes:
    """From `words` (tokens, texts, dimensions) in float16 to each layer's mean over tokens."""
    graph = _BertGraph(bert, ranges)
    return graph.serialize(graph.encoder())


def probe_graph() -> bytes:
    """Sums of the largest int8 products, from `x` (rows, 64)."""
    graph = _Graph("x", TensorProto.UINT8)
    sums = graph.op("MatMulInteger", "x", np.full((64, 64), 127, dtype=np.int8))
    return graph.serialize([graph.op("Cast", sums, to=TensorProto.FLOAT)])


class _Graph:
    def __init__(self, input_name: str, input_type: int) -> None:
        self._input = helper.make_tensor_value_info(input_name, input_type, None)
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        """Add a node and name its output. An input that is not such a name is a constant."""
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"{kind}_{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def _constant(self, value: Any) -> str:
        name = f"constant_{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    def serialize(self, outputs: Sequence[str]) -> bytes:
        graph = helper.make_graph(
            self._nodes,
            "encoder",
            [self._input],
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
            self._constants,
        )
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid(_MICROSOFT, 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=9).SerializeToString()


class _BertGraph(_Graph):
    def __init__(self, bert: Bert, ranges: Ranges | None) -> None:
        super().__init__("words", TensorProto.FLOAT16)
        self.bert = bert
        self.ranges = ranges
        self.dense_inputs: dict[str, str] = {}

    def encoder(self) -> list[str]:
        weights = self.bert.weights
        table = weights["embeddings.position_embeddings.weight"]
        table = table + weights["embeddings.token_type_embeddings.weight"][0]
        offsets = self.op("Slice", table[:, None], [0], self.op("Shape", "words", end=1))
        x = self._norm(self.op("Cast", "words", to=TensorProto.FLOAT), offsets, "embeddings")
        means = []
        for layer in range(self.bert.layers):
            name = f"encoder.layer.{layer}"
            x = self._norm(x, self._attention(x, f"{name}.attention"), f"{name}.attention.output")
            x = self._norm(x, self._feed_forward(x, name), f"{name}.output")
            means.append(self.op("ReduceMean", x, [0], keepdims=0))
        return means

    def _attention(self, x: str, name: str) -> str:
        layers = [self.bert.dense(f"{name}.self.{part}") for part in ("query", "key", "value")]
        size = len(layers[0][1])
        head = size // self.bert.heads
        query, key, value = (
            self.op("Reshape", projected, [0, -1, head])
            for projected in self._dense(x, f"{name}.self", layers, smooth=True)
        )
        # With tokens as the first axis, transBatch reads each head in place, with no copy.
        strided = {"domain": _MICROSOFT, "transBatchB": 1}
        scores = self.op(
            "FusedMatMul", query, key, transBatchA=1, transB=1, alpha=head**-0.5, **strided
        )
        mixed = self.op("FusedMatMul", self.op("Softmax", scores), value, **strided)
        joined = self.op("Reshape", self.op("Transpose", mixed, perm=[1, 0, 2]), [0, -1, size])
        return self._dense(joined, f"{name}.output", [self.bert.dense(f"{name}.output.dense")])[0]

    def _feed_forward(self, x: str, name: str) -> str:
        up, up_bias = self.bert.dense(f"{name}.intermediate.dense")
        down, down_bias = self.bert.dense(f"{name}.output.dense")
        loud, quiet = np.arange(0), np.arange(len(down))
        if self.ranges:
            by_peak = np.argsort(-self.ranges[f"{name}.down"][1], kind="stable")
            loud, quiet = by_peak[:_FLOAT_NEURONS], np.sort(by_peak[_FLOAT_NEURONS:])
        (hidden,) = self._dense(x, f"{name}.up", [(up[:, quiet], up_bias[quiet])], smooth=True)
        hidden = self.op("Gelu", hidden)
        (out,) = self._dense(hidden, f"{name}.down", [(down[quiet], down_bias)], channels=quiet)
        if not len(loud):
            return out
        hidden = self.op("Gelu", self._float_dense(x, up[:, loud], up_bias[loud]))
        return self.op("Add", out, self.op("MatMul", hidden, down[loud]))

    def _dense(
        self,
        x: str,
        name: str,
        layers: Sequence[Layer],
        smooth: bool = False,
        channels: np.ndarray | slice = slice(None),
    ) -> list[str]:
        """Apply layers that share an input, which is rounded once for all of them."""
        self.dense_inputs[name] = x
        if not self.ranges:
            return [self._float_dense(x, *layer) for layer in layers]
        seen = self.ranges[name][:, channels]
        factors = np.ones(seen.shape[1], dtype=np.float32)
        if smooth:
            # SmoothQuant (Xiao et al., 2023): the weights take half of each channel's range.
            largest = np.max([np.abs(weights).max(axis=1) for weights, _ in layers], axis=0)
            factors = np.sqrt(np.abs(seen).max(axis=0).clip(min=1e-5) / largest.clip(min=1e-5))
            x = self.op("Mul", x, 1 / factors)
        low, high = (seen / factors).min(initial=0), (seen / factors).max(initial=1e-5)
        scale = np.float32((high - low) * _HEADROOM / 255)
        zero = np.uint8(min(255, np.ceil(-low * _HEADROOM / scale)))
        rounded = self.op("QuantizeLinear", x, scale, zero)
        outputs = []
        for weights, bias in layers:
            scaled = weights * factors[:, None]
            steps = np.abs(scaled).max(axis=0).clip(min=1e-9) / 127
            integers = np.round(scaled / steps).astype(np.int8)
            inputs = (rounded, integers, scale, steps, zero, np.int8(0), bias)
            outputs.append(self.op("MatMulIntegerToFloat", *inputs, domain=_MICROSOFT))
        return outputs

    def _float_dense(self, x: str, weights: np.ndarray, bias: np.ndarray) -> str:
        return self.op("Add", self.op("MatMul", x, weights), bias)

    def _norm(self, x: str, addend: str, name: str) -> str:
        gain, bias = (self.bert.weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        total = self.op("Add", x, addend)
        return self.op("LayerNormalization", total, gain, bias, epsilon=self.bert.epsilon)
