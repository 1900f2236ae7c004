"""Nested dataclasses as JSON and arrays, under names that outlast renames in the code."""

import dataclasses
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse


class Stored:
    """A dataclass and its name in files. `renamed` gives a field that is stored by another name."""

    def __init__(self, name: str, cls: type, /, **renamed: str) -> None:
        self.name, self.cls = name, cls
        self.fields = {f.name: f.name for f in dataclasses.fields(cls)} | renamed


def pack(whole: Any, classes: Iterable[Stored]) -> tuple[Any, dict[str, np.ndarray]]:
    """JSON, and the arrays that it names. Raises `KeyError` for a class that is not listed."""
    arrays: dict[str, np.ndarray] = {}
    return _store({stored.cls: stored for stored in classes}, arrays, whole), arrays


def unpack(packed: Any, arrays: Mapping[str, np.ndarray], classes: Iterable[Stored]) -> Any:
    """What was packed, with tuples for lists. Raises `KeyError` for a name that is not listed."""
    return _restore({stored.name: stored for stored in classes}, arrays, packed)


# Not closures: one that calls itself is a cycle, and would keep an old model's arrays in memory.
def _store(by_class: Mapping[type, Stored], arrays: dict[str, np.ndarray], value: Any) -> Any:
    store = partial(_store, by_class, arrays)
    if isinstance(value, np.ndarray):
        arrays[str(len(arrays))] = value
        return {"array": str(len(arrays) - 1)}
    if isinstance(value, sparse.csr_array):
        return {"sparse": store(((value.data, value.indices, value.indptr), value.shape))}
    if dataclasses.is_dataclass(value):
        stored = by_class[type(value)]
        fields = {key: store(getattr(value, name)) for name, key in stored.fields.items()}
        return {"class": stored.name, "fields": fields}
    if isinstance(value, dict):
        return {"dict": {key: store(item) for key, item in value.items()}}
    if isinstance(value, tuple | list):
        return [store(item) for item in value]
    return value


def _restore(by_name: Mapping[str, Stored], arrays: Mapping[str, np.ndarray], value: Any) -> Any:
    restore = partial(_restore, by_name, arrays)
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
            stored = by_name[name]
            in_code = {key: field for field, key in stored.fields.items()}
            return stored.cls(**{in_code[key]: restore(item) for key, item in fields.items()})
        case {"dict": items}:
            return {key: restore(item) for key, item in items.items()}
    return value
