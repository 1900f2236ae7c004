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
@click.argument("job", metavar="JOB", type=click.Choice(list(_STEPS)))
def command(job: str) -> None:
    """Run one of the bot's background jobs now.

    \b
    generate  Write the rules that suggest intents afresh.
    label     Suggest intents for the logged messages.
    discover  Look for topics that may deserve a new intent.
    audit     Look for examples under the wrong intent.
    reports   Draft bug reports from dialogs that have gone quiet.
    summary   Send the weekly summary.
    retrain   Train a new model, and deploy it unless it does harm.
    unlearn   Replace a Rasa model that learnt from erased messages.
    """
    from bot.cli._running import catch_up, run_and_print
    from bot.jobs import BY_NAME
    from bot.workspace import Workspace

    workspace = Workspace()
    if job in ("discover", "summary", "retrain"):
        catch_up(workspace)
    for step in _STEPS[job]:
        run_and_print(workspace, BY_NAME[step]())
