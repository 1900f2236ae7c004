"""Fitted things on disk: arrays and JSON in one safetensors file, so loading runs no code."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save as serialize

from labeling.atomic import replacing
from labeling.errors import InputError


def save(
    path: Path, kind: str, version: int, facts: Mapping[str, Any], arrays: Mapping[str, np.ndarray]
) -> None:
    header = json.dumps({"kind": kind, "version": version, "facts": facts})
    tensors = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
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
        raise InputError(f"{path}: there is no saved {kind} here") from None
    except (SafetensorError, OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path}: not a saved {kind}, or a damaged one ({error})") from None
    if found_kind != kind:
        raise InputError(f"{path}: holds a {found_kind}, not a {kind}")
    if found_version != version:
        raise InputError(
            f"{path}: saved in format {found_version}, and this autolf reads format {version}; "
            "upgrade autolf"
        )
    return facts, arrays
