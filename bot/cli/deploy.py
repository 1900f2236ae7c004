import click


@click.command()
def command() -> None:
    """Make the model that was trained last the live one.

    This also deploys a model that the retraining refused or asked about. `autolf rollback` takes it
    back.
    """
    from bot import jobs
    from bot.cli._running import run_and_print
    from bot.workspace import Workspace
    from labeling.errors import InputError
    from storage.db import models

    workspace = Workspace()
    if (offered := models.latest(workspace.db, "offered")) is None:
        raise InputError("no new model waits to be deployed; `autolf run retrain` trains one")
    run_and_print(workspace, jobs.Deploy(model=offered.id))
