"""The optional libraries, and the error that says how to install them."""

import shlex
import sys
from importlib.util import find_spec
from typing import Literal

from labeling.errors import InputError

Extra = Literal["dask", "parquet", "torch"]

EXTRAS: dict[Extra, dict[str, str]] = {
    "dask": {"distributed": "dask[distributed]>=2025.1"},
    "parquet": {"pyarrow": "pyarrow>=17"},
    "torch": {
        "sentence_transformers": "sentence-transformers>=6",
        "snorkel": "snorkel>=0.10",
        "torch": "torch>=2",
        "transformers": "transformers",
    },
}
"""Each extra's modules, with their requirements as pyproject.toml has them."""

_CPU_BUILD = (
    "On Linux, first set PIP_EXTRA_INDEX_URL=https://download.pytorch.org/whl/cpu "
    "to skip gigabytes of GPU libraries. "
)


def require(extra: Extra, needed_by: str) -> None:
    """Refuse, without importing anything, when the extra is not installed."""
    if all(map(find_spec, EXTRAS[extra])):
        return
    # It names the libraries: autolf is not on PyPI, so "autolf[extra]" could be anybody's package.
    command = shlex.join([sys.executable, "-m", "pip", "install", *EXTRAS[extra].values()])
    advice = _CPU_BUILD if extra == "torch" else ""
    raise InputError(
        f"{needed_by} needs autolf's {extra} extra, which is not installed. "
        f"{advice}To install it, run: {command}"
    )
