import time
from pathlib import Path

import click


@click.command()
@click.argument("destination", type=click.Path(path_type=Path), default=".")
def command(destination: Path) -> None:
    """Copy the database, settings and models into one file.

    The bot can keep running. DESTINATION is a folder, by default this one, or the name of a new
    .tar.gz file. To restore the backup, unpack it in an empty folder.
    """
    from bot.service.backup import back_up
    from bot.workspace import DATABASE_NAME, Workspace

    if destination.is_dir():
        # `init` has told git to ignore names that begin so.
        destination /= f"{DATABASE_NAME}.{time.strftime('%Y%m%d-%H%M%S')}.tar.gz"
    back_up(Workspace(), destination)
    click.echo(destination)
