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

    from bot.intake.backlog import Imported, import_file
    from bot.slack.kit import count
    from bot.workspace import Workspace
    from storage.formats.foreign import is_sqlite
    from storage.formats.output import printable

    workspace = Workspace()
    if "://" in source or is_sqlite(Path(source)):
        from bot.intake.tracker_store import import_store
        from storage.rasa.tracker import TrackerStore

        store = TrackerStore(source) if "://" in source else TrackerStore("sqlite://", Path(source))
        imported = Imported(*import_store(workspace, store))
    else:
        imported = import_file(workspace, Path(source), private=private)
    for remark in imported.remarks:
        click.echo(printable(remark), err=True)
    parts = [f"{count(imported.new, 'message')} logged"]
    if known := imported.read - imported.new - imported.of_forgotten:
        parts.append(f"{count(known, 'was', 'were')} not new")
    if imported.of_forgotten:
        parts.append(f"{count(imported.of_forgotten, 'was', 'were')} from people whom you purged")
    click.echo("; ".join(parts) + ".")
    if imported.new:
        click.echo(
            "To review them, keep `autolf serve` running, or type `autolf run label`.", err=True
        )
