import click


@click.command()
def command() -> None:
    """Return to the model before, holding back the approvals that were new."""
    from bot.jobs.terminal import run_and_print
    from bot.workspace import Workspace
    from labeling.errors import InputError
    from storage.db import models

    workspace = Workspace()
    serving = models.latest(workspace.db, "serving")
    if serving is None or models.latest(workspace.db, "retired") is None:
        raise InputError("there is no earlier model to return to")
    run_and_print(workspace, "rollback", model=serving.id)
