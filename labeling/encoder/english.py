"""The encoder that the shipped models of bug reports and requests were fitted on."""

from contextlib import suppress
from pathlib import Path
from typing import cast

import numpy as np

from labeling.encoder import DEFAULT_ENCODER, INT8, Encoder, load_encoder
from labeling.encoder.int8 import Int8Encoder
from labeling.errors import InputError

# A model is known by what it does, since saving it to a folder rewrites its files.
_PROBE = "My card is lost, and the export crashes. Could you add a dark mode?"
_START_OF_ITS_VECTOR = (
    *(-0.001, -0.049, -0.015, 0.105, 0.069, 0.002, -0.056, 0.033, -0.034, -0.033),
    *(0.0, -0.035, -0.079, -0.034, 0.039, 0.038, -0.067, 0.098, -0.043, 0.032),
)
_TOLERANCE = 0.012


def is_default(encoder: Encoder) -> bool:
    """Whether it is the default encoder, under whatever name."""
    if encoder.name == DEFAULT_ENCODER:
        return True
    start = encoder.encode([_PROBE])[0, : len(_START_OF_ITS_VECTOR)]
    return (
        encoder.name.startswith(INT8)
        and len(start) == len(_START_OF_ITS_VECTOR)
        and np.allclose(start, _START_OF_ITS_VECTOR, atol=_TOLERANCE)
    )


def english_encoder(configured: str | None = None) -> Int8Encoder:
    """The default encoder. Where `configured` names a folder that holds it, no hub is needed."""
    if configured and Path(source := configured.removeprefix(INT8)).is_dir():
        with suppress(InputError):  # a model that has no int8 form is another one
            if is_default(encoder := load_encoder(INT8 + source)):
                return cast(Int8Encoder, encoder)
    try:
        return cast(Int8Encoder, load_encoder())
    except InputError as error:
        raise InputError(
            "bug reports and requests need the default encoder, whichever one is configured. "
            "Without the hub, copy ~/.cache/huggingface from a machine that has used it. "
            f"The cause: {error}"
        ) from None
