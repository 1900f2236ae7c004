import click


@click.command("import")
@click.argument("source")
@click.option(
    "--private",
    is_flag=True,
    help="Also log a Slack export's private channels and direct messages.",
)
def command(source: str, private: bool) -> None:
    """Log old messages, so that you can review them.

    SOURCE is a file of messages, a Slack export, or a Rasa tracker store's file or URL. Importing
    it again adds only what is new. A file may have a column for the sender, and one for the date.
    With dates, files that overlap add each message once.

    \b
    Example:
      autolf import old-questions.csv
    """
    from pathlib import Path

    from bot.intake.backlog import import_file
    from bot.slack.kit import count
    from bot.workspace import Workspace
    from storage.formats.foreign import is_sqlite
    from storage.formats.output import printable

    workspace = Workspace()
    if "://" in source or is_sqlite(Path(source)):
        from bot.intake.tracker_store import import_store
        from storage.rasa.tracker import TrackerStore

        store = TrackerStore(source) if "://" in source else TrackerStore("sqlite://", Path(source))
        read, new = import_store(workspace, store)
    else:
        imported = import_file(workspace, Path(source), private=private)
        read, new = imported.read, imported.new
        if remark := imported.about_dates():
            click.echo(printable(remark), err=True)
    known = f"; {count(read - new, 'was', 'were')} not new" if read > new else ""
    click.echo(f"{count(new, 'message')} logged{known}.")
    if new:
        click.echo(
            "To review them, keep `autolf serve` running, or type `autolf run label`.", err=True
        )
