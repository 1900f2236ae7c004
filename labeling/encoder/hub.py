"""A model's files: from its folder, the local cache or, the first time, the Hugging Face hub."""

import hashlib
import sys
from pathlib import Path
from textwrap import shorten

from huggingface_hub.constants import HF_ASSETS_CACHE

from labeling.errors import InputError


def cache_path(source: str) -> Path:
    """Where autolf keeps what it derives from a model. It moves when a folder's files change."""
    files = sorted(Path(source).glob("*")) if Path(source).is_dir() else []
    stamps = [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    key = hashlib.sha256(repr((source, stamps)).encode()).hexdigest()[:16]
    return Path(HF_ASSETS_CACHE) / "autolf" / f"{Path(source).stem[:100]}-{key}".replace(".", "-")


def model_file(source: str, name: str) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if Path(source).is_dir():
        if not (Path(source) / name).is_file():
            raise InputError(f"encoder {source}: the folder has no {name}")
        return Path(source) / name
    try:
        if isinstance(cached := try_to_load_from_cache(source, name), str):
            return Path(cached)
        if name.endswith(".safetensors"):
            print(f"Downloading the language model {source}. It is kept.", file=sys.stderr)
        return Path(hf_hub_download(source, name))
    except Exception as error:  # the hub lets its HTTP client's errors through
        raise unavailable(source, error) from None


def unavailable(source: str, error: Exception) -> InputError:
    cause = shorten(str(error) or type(error).__name__, 160)
    return InputError(
        f"the language model {source} cannot be loaded or downloaded. The first use needs the "
        "Hugging Face hub. Check that it can be reached and that the name is right, or give the "
        f"model's folder as the encoder. ({cause})"
    )
