"""A logged text as it would enter the training data."""

from functools import lru_cache

from bot.nlu.interface import NLU
from bot.workspace import Workspace
from labeling.masking import Masked, mask


def as_example(workspace: Workspace, text: str) -> Masked:
    return _as_example(text, workspace.config.privacy.mask, workspace.nlu)


# The whole pool passes through here at every refit.
@lru_cache(maxsize=50_000)
def _as_example(text: str, patterns: tuple[str, ...], nlu: NLU) -> Masked:
    return mask(nlu.as_written(text), patterns)
