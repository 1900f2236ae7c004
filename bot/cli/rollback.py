import click


@click.command()
@click.option(
    "--yes", is_flag=True, help="Do not ask, even if Rasa loses the conversations in its memory."
)
def command(yes: bool) -> None:
    """Return to the model that was live before.

    The decisions that were new in the model you leave are held back, until you release them in
    /autolf history.
    """
    from bot import jobs
    from bot.cli._running import run_and_print
    from bot.training.rollback import model_to_leave
    from bot.workspace import Workspace
    from labeling.errors import InputError

    workspace = Workspace()
    if (leaving := model_to_leave(workspace)) is None:
        raise InputError("there is no earlier model to return to")
    if not yes and (cost := workspace.nlu.cost_of_swapping()):
        click.confirm(f"Note that {cost}. Roll back?", abort=True, err=True)
    run_and_print(workspace, jobs.Rollback(model=leaving.id))
