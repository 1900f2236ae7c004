"""Switching to the multilingual encoder when the workspace's texts call for it."""

import logging
from collections.abc import Sequence

from bot.slack import notices
from bot.workspace import CHOSEN_ENCODER, Workspace
from labeling.encoder import DEFAULT_ENCODER, load_encoder
from labeling.encoder.languages import choose_encoder
from labeling.errors import InputError
from labeling.examples import TrainingData

logger = logging.getLogger(__name__)


def switch_if_needed(workspace: Workspace, data: TrainingData, traffic: Sequence[str]) -> None:
    """It never switches back, since traffic near the limit would have every text embedded often."""
    db = workspace.db
    if workspace.config.encoder or CHOSEN_ENCODER.get(db):
        return
    if (name := choose_encoder(data, traffic)) == DEFAULT_ENCODER:
        return
    try:
        load_encoder(name)
    except InputError as error:
        logger.warning("Many messages are not in English, but the encoder stays: %s", error)
        return
    with db.transaction():
        CHOSEN_ENCODER.put(db, name)
        notices.tell(
            workspace,
            "Many messages are not in English, so autolf now uses its multilingual model. "
            'To go back, set encoder = "default" in autolf.toml and restart.',
        )
    workspace.follow_encoder()
