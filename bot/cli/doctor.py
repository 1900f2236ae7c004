from pathlib import Path

import click


@click.command()
def command() -> None:
    """Check tokens, scopes, NLU, files and model, and say how to fix each fault."""
    from bot.logs import redacted
    from bot.service.doctor import examine
    from storage.formats.output import printable

    faults = 0
    for name, fault in examine(Path()):
        if fault:
            faults += 1
            click.echo(f"{click.style('FAULT', fg='red')} {name}: {printable(redacted(fault))}")
        else:
            click.echo(f"{click.style('ok', fg='green')}    {name}")
    if faults:
        raise click.ClickException(f"{faults} to mend")
