import json

import click

from bot.cli import _options


@click.command()
@_options.as_json
def command(as_json: bool) -> None:
    """Show what is logged and waiting, and how the jobs are doing."""
    from bot.cli._running import say
    from bot.insight.status import describe, read_status
    from bot.workspace import Workspace

    workspace = Workspace()
    if as_json:
        click.echo(json.dumps(read_status(workspace)))
    else:
        say(workspace, describe(workspace))
