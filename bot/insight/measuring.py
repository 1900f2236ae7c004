"""Have the serving model parse the spot checks that another one handled."""

from bot import jobs
from bot.jobs.isolation import each_that_works
from bot.slack.kit import count
from bot.workspace import Workspace
from storage.db import predictions, spot_checks


def parse_spot_checks(workspace: Workspace, _: jobs.Measure) -> str:
    parsed = each_that_works(workspace, spot_checks.unparsed(workspace.db), workspace.nlu.parse)
    predictions.keep(workspace.db, parsed)
    return f"Tried the live model on {count(len(parsed), 'spot check')}."
