"""What the saved labeler was fitted on. Reading this loads no model."""

from typing import TypedDict

from storage.db.facts import Fact


class LabelerState(TypedDict, total=False):
    """Empty before the first fit."""

    generated: str
    """The fingerprint of the inputs that its LFs were generated from."""
    fitted: str
    """The fingerprint of the inputs of its last refit."""
    setting: str
    pool: int
    encoder: str
    erasures: int
    crc32: int
    saved_at: float


LABELER_STATE = Fact[LabelerState]("labeler", {})
