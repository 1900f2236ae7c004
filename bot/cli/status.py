import json

import click

from bot.cli import _options


@click.command()
@_options.as_json
def command(as_json: bool) -> None:
    """Show what is logged and waiting, and how the jobs are doing."""
    from bot.insight.status import describe, read_status
    from bot.workspace import Workspace
    from storage.formats.output import printable

    if as_json:
        click.echo(json.dumps(read_status(Workspace())))
    else:
        click.echo("\n".join(map(printable, describe(Workspace()).splitlines())))
