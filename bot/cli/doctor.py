from pathlib import Path

import click


@click.command()
def command() -> None:
    """Check the setup, and say how to mend each fault.

    This tries the settings, the Slack app, the training files and the model, and Rasa and the issue
    tracker if you use them. It posts and files nothing, and exits with 1 if there is a fault.
    """
    from bot.logs import redacted
    from bot.service.doctor import examine
    from bot.slack.kit import count
    from storage.formats.output import printable

    faults = 0
    for name, fault in examine(Path()):
        if fault:
            faults += 1
            click.echo(f"{click.style('FAULT', fg='red')} {name}: {printable(redacted(fault))}")
        else:
            click.echo(f"{click.style('ok', fg='green')}    {name}")
    if faults:
        raise click.ClickException(
            f"autolf found {count(faults, 'fault')}. The lines marked FAULT say what to do."
        )
    click.echo("Everything is in order.", err=True)
