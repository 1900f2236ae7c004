import click


@click.command()
@click.option(
    "--user",
    required=True,
    metavar="ID",
    help="Their Slack member ID, or their sender ID in Rasa or an imported file.",
)
def command(user: str) -> None:
    """Erase one person's messages, and all that was made from them.

    This cannot be undone. The bot can keep running.

    \b
    Example:
      autolf purge --user U012AB3CD
    """
    from bot import jobs
    from bot.jobs.runner import run_now
    from bot.privacy import backups, lines, telling
    from bot.privacy.erasing import after_erasing
    from bot.slack.kit import count
    from bot.workspace import Workspace
    from labeling.errors import InputError
    from storage.db import erasing
    from storage.formats.output import printable

    if not (user := user.strip()):
        raise InputError("--user is empty; give a Slack member id or a sender id")
    workspace = Workspace()
    db = workspace.db
    with db.transaction():
        erased = erasing.purge_user(db, user)
        after_erasing(workspace, erased)
    # Said first, since it holds whatever becomes of the sweep.
    if erased.is_nothing:
        click.echo(f"Nothing from {printable(user)} is stored. Ids are case-sensitive.")
    else:
        approvals = count(len(erased.approvals), "approved example")
        click.echo(f"Erased {count(erased.messages, 'message')} and {approvals}.")
    click.echo("What this user has sent until now will not be logged again.")
    if erased.shared:
        click.echo(
            f"Other people sent the same words as {erased.shared:,} of them. Their messages stay."
        )

    try:
        run_now(workspace, jobs.Forget(at_any_cost=True))
    finally:
        unclean = backups.clean(workspace, at_any_cost=True)
    if removal := lines.LAST_REMOVAL.get(db):
        click.echo(removal)
    if theirs := telling.peoples_lines(workspace, erased):
        click.echo(f"People copied these into {workspace.train}; remove what should not stay:")
        for line in theirs:
            click.echo(printable(f"  {line.intent}: {line.text}"))
    if not erased.is_nothing and (models := telling.about_models(workspace, erased)):
        click.echo(models)
    if jobs.Unlearn.is_requested(db):
        click.echo(
            "`autolf serve` now trains that model. If it is not running, type `autolf run unlearn`."
        )
    if unclean := [*unclean, *backups.elsewhere(workspace)]:
        click.echo("These backups are unchanged, and may still hold the messages:")
        for path in unclean:
            click.echo(f"  {path}")
