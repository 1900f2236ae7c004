"""The Slack app's manifest: its scopes, events, command and shortcuts."""

from pathlib import Path
from typing import Any

import yaml


def manifest_path() -> Path:
    """The wheel carries the file inside this package; a checkout has it at its root."""
    packaged = Path(__file__).with_name("manifest.yml")
    return packaged if packaged.exists() else packaged.parents[2] / "manifest.yml"


def load_manifest() -> dict[str, Any]:
    return yaml.safe_load(manifest_path().read_bytes())
