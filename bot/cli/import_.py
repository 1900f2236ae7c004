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

    from bot import jobs
    from bot.intake.backlog import import_file
    from bot.slack.kit import count
    from bot.workspace import Workspace
    from storage.db.file_rows import Counts
    from storage.formats.foreign import is_sqlite
    from storage.formats.output import printable

    workspace = Workspace()
    if "://" in source or is_sqlite(Path(source)):
        from bot.intake.tracker_store import import_store
        from storage.rasa.tracker import TrackerStore

        store = TrackerStore(source) if "://" in source else TrackerStore("sqlite://", Path(source))
        counts = Counts(*import_store(workspace, store))
    else:
        counts, remarks = import_file(workspace, Path(source), private=private)
        for remark in remarks:
            click.echo(printable(remark), err=True)
    parts = [f"{count(counts.new, 'message')} logged"]
    if known := counts.read - counts.new - counts.of_forgotten:
        parts.append(f"{count(known, 'was', 'were')} not new")
    if counts.of_forgotten:
        parts.append(f"{count(counts.of_forgotten, 'was', 'were')} from people whom you purged")
    click.echo("; ".join(parts) + ".")
    if counts.completed:
        click.echo(f"{count(counts.completed, 'earlier message')} got a date or a sender.")
    if counts.erased:
        from bot.jobs.runner import run_now

        theirs = count(counts.erased, "message")
        click.echo(f"Erased {theirs} of theirs that an earlier file had brought without a sender.")
        run_now(workspace, jobs.Forget(at_any_cost=True))
    if counts.new:
        click.echo(
            "To review them, keep `autolf serve` running, or type `autolf run label`.", err=True
        )
