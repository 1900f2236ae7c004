"""A logged text as it would enter the training data."""

from functools import lru_cache

from bot.workspace import Workspace
from labeling.masking import Masked, mask
from labeling.text import one_line
from storage.rasa.markup import as_written


def as_example(workspace: Workspace, text: str) -> Masked:
    return _as_example(text, workspace.config.privacy.mask, workspace.config.rasa is not None)


# The whole pool passes through here at every refit.
@lru_cache(maxsize=50_000)
def _as_example(text: str, patterns: tuple[str, ...], for_rasa: bool) -> Masked:
    return mask(as_written(text) if for_rasa else one_line(text), patterns)
