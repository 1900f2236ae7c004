import click


@click.command()
@click.option(
    "--user", required=True, metavar="ID", help="A Slack member id or a tracker store's sender id."
)
def command(user: str) -> None:
    """Erase one user's messages, and all that was made from them."""
    from bot import jobs
    from bot.jobs.runner import run_now
    from bot.privacy.erasing import after_erasing
    from bot.slack.kit import count
    from bot.workspace import Workspace
    from labeling.errors import InputError
    from storage.db import erasing
    from storage.db.values import key_of
    from storage.formats.output import printable

    if not (user := user.strip()):
        raise InputError("--user is empty; give a Slack member id or a sender id")
    workspace = Workspace()
    db = workspace.db
    with db.transaction():
        erased = erasing.purge_user(db, user)
        after_erasing(workspace, erased)
    run_now(workspace, jobs.Forget(at_any_cost=True))

    if erased.messages or erased.approvals or erased.shared:
        approvals = count(len(erased.approvals), "approved example")
        click.echo(f"Erased {count(erased.messages, 'message')} and {approvals}.")
    else:
        click.echo(f"Nothing from {printable(user)} is stored. Ids are case-sensitive.")
    click.echo("What this user has sent until now will not be logged again.")
    if erased.shared:
        click.echo(f"Kept, as others sent the same words: {count(erased.shared, 'text')}.")
    if lines := erasing.lines_in_files(db, [key_of(e.text) for e in erased.approvals]):
        click.echo(f"These lines in {workspace.train} came from them; remove what should not stay:")
        for line in lines:
            click.echo(printable(f"  {line.intent}: {line.text}"))
