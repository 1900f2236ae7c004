import click

# A job that needs others to have run runs them first.
_STEPS = {
    "generate": ("parse", "backlog", "generate"),
    "label": ("parse", "backlog", "label", "labelbacklog"),
    "discover": ("discover",),
    "audit": ("audit",),
    "reports": ("reports",),
    "summary": ("summary",),
    "retrain": ("retrain",),
    "unlearn": ("unlearn",),
}


@click.command()
@click.argument("job", type=click.Choice(list(_STEPS)))
def command(job: str) -> None:
    """Run a job now."""
    from bot.cli._running import catch_up, run_and_print
    from bot.jobs import BY_NAME
    from bot.workspace import Workspace

    workspace = Workspace()
    if job in ("discover", "summary", "retrain"):
        catch_up(workspace)
    for step in _STEPS[job]:
        run_and_print(workspace, BY_NAME[step]())
