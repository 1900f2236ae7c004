"""How the NLU has been doing, from counts that are kept ready."""

import time
from dataclasses import dataclass
from datetime import datetime

from bot import jobs
from bot.jobs.schedule import next_run
from bot.workspace import Workspace
from storage.db import messages, models
from storage.db.messages import Week
from storage.db.models import IntentScore, TrainedModel

WEAKEST = 5

_WEEKS, _MODELS = 8, 6


@dataclass(frozen=True)
class Trend:
    weeks: list[Week]
    """Oldest first. The last is still under way."""
    threshold: float
    models: list[TrainedModel]
    """Newest first."""
    weakest: list[IntentScore]
    next_retraining: datetime


def read_trend(workspace: Workspace) -> Trend:
    db = workspace.db
    newest_first = enumerate(reversed(models.history(db)))
    return Trend(
        messages.latest_weeks(db, _WEEKS),
        workspace.config.threshold,
        [model for age, model in newest_first if age < _MODELS or model.state == "serving"],
        models.weakest_intents(db, WEAKEST),
        next_run(workspace, jobs.Retrain, time.time()),
    )
