import os
from pathlib import Path

import pytest

from tests import support

pytest_plugins = ["tests.browser", "tests.rasa", "tests.running"]


def pytest_configure(config):
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    os.environ["RASA_TELEMETRY_ENABLED"] = "false"
    os.environ["NO_PROXY"] = "127.0.0.1,localhost"
    # Tests run side by side, so each keeps to one thread.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    for name in [name for name in os.environ if name.startswith(("SLACK_", "AUTOLF_"))]:
        del os.environ[name]

    from hypothesis import settings

    settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60)
    settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared() -> Path:
    """The public data sets and contracts beside the checkout."""
    folder = support.ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("needs the data sets in ../shared")
    return folder


@pytest.fixture(scope="session")
def encoder():
    from labeling.encoder import load_encoder

    return load_encoder()
