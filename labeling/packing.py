"""Nested dataclasses as JSON and arrays, for `labeling.saved`. Only listed classes come back."""

import dataclasses
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from scipy import sparse


def pack(value: Any, arrays: dict[str, np.ndarray]) -> Any:
    """JSON for the value, whose arrays are added to `arrays`."""
    if isinstance(value, np.ndarray):
        arrays[str(len(arrays))] = value
        return {"array": str(len(arrays) - 1)}
    if isinstance(value, sparse.csr_array):
        return {"sparse": pack(((value.data, value.indices, value.indptr), value.shape), arrays)}
    if dataclasses.is_dataclass(value):
        fields = {f.name: pack(getattr(value, f.name), arrays) for f in dataclasses.fields(value)}
        return {"class": type(value).__name__, "fields": fields}
    if isinstance(value, dict):
        return {"dict": {key: pack(item, arrays) for key, item in value.items()}}
    if isinstance(value, tuple | list):
        return [pack(item, arrays) for item in value]
    return value


def unpack(packed: Any, arrays: Mapping[str, np.ndarray], classes: Iterable[type]) -> Any:
    """What was packed, with tuples for lists. Raises `KeyError` for a class that is not listed."""
    allowed = {kind.__name__: kind for kind in classes}

    def restore(value: Any) -> Any:
        match value:
            case list():
                return tuple(map(restore, value))
            case {"array": name}:
                return arrays[name]
            case {"sparse": parts}:
                matrix = sparse.csr_array(*restore(parts))
                matrix.check_format()
                return matrix
            case {"class": name, "fields": fields}:
                return allowed[name](**{key: restore(item) for key, item in fields.items()})
            case {"dict": items}:
                return {key: restore(item) for key, item in items.items()}
        return value

    return restore(packed)
