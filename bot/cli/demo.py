import sys

import click


@click.command()
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=0,
    help="The page's port. By default, a free one.",
)
def command(port: int) -> None:
    """Try the bot in your browser, with no Slack account.

    This runs the real bot in an imitation of Slack, with a week of sample messages. Nothing is kept
    when you stop it with Ctrl-C.
    """
    from bot.sandbox.demo import demo
    from bot.service.serve import wait_for_signal

    click.echo("Starting a sample helpdesk bot with a week of model-written traffic…", err=True)
    with demo(port) as slack, wait_for_signal() as wait:
        click.echo(f"Open {slack.url} and follow #start-here. Ctrl-C stops it.")
        if sys.stdout.isatty():
            click.launch(slack.url)
        wait()
