"""Fitted things on disk: arrays and JSON in one safetensors file, so loading runs no code."""

import json
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save as serialize

from labeling.atomic import replacing
from labeling.errors import InputError


class Unusable(InputError):
    """The file is missing or damaged, or holds something else. Fitting again mends it."""


def save(
    path: Path, kind: str, version: int, facts: Mapping[str, Any], arrays: Mapping[str, np.ndarray]
) -> None:
    tensors = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    checksum = _checksum(facts, tensors)
    header = json.dumps({"kind": kind, "version": version, "facts": facts, "crc32": checksum})
    with replacing(path) as file:
        file.write(serialize(tensors, metadata={"autolf": header}))


def load(path: Path, kind: str, version: int) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    """The facts and arrays that `save` wrote."""
    try:
        with safe_open(path, framework="numpy") as file:
            header = json.loads(file.metadata()["autolf"])
            arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        found_kind, found_version, facts = header["kind"], header["version"], header["facts"]
    except FileNotFoundError:
        raise Unusable(f"{path}: there is no saved {kind} here") from None
    except (SafetensorError, OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise Unusable(f"{path}: not a saved {kind}, or a damaged one ({error})") from None
    if found_kind != kind:
        raise Unusable(f"{path}: holds a {found_kind}, not a {kind}")
    if found_version != version:
        raise Unusable(
            f"{path}: saved in format {found_version}, and this autolf reads format {version}; "
            "upgrade autolf"
        )
    # Files from the first release have none.
    if "crc32" in header and header["crc32"] != _checksum(facts, arrays):
        raise Unusable(f"{path}: a damaged {kind} (it has changed since it was saved)")
    return facts, arrays


def _checksum(facts: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> int:
    checksum = zlib.crc32(json.dumps(facts).encode())
    for name, array in sorted(arrays.items()):
        checksum = zlib.crc32(f"{name} {array.dtype.str} {array.shape}".encode(), checksum)
        checksum = zlib.crc32(array.data, checksum)
    return checksum
