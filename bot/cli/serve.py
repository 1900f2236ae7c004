import click


@click.command()
def command() -> None:
    """Run the bot, until you stop it with Ctrl-C.

    Run this in the folder where you ran `autolf init`, with SLACK_BOT_TOKEN and SLACK_APP_TOKEN
    set. The bot logs and answers messages, and does its weekly work.
    """
    from bot.logs import start_logging
    from bot.service.serve import Secrets, running, wait_for_signal
    from bot.workspace import Workspace

    workspace = Workspace()
    workspace.check_named_files()
    secrets = Secrets.from_environment(workspace)
    start_logging()
    slack = workspace.config.slack
    state = f"at {slack.listen}/slack/events" if slack.mode == "http" else "connected to Slack"
    if not slack.maintainers:
        click.echo("No maintainers are configured, so nobody can review.", err=True)
    with wait_for_signal() as wait, running(workspace, secrets):
        click.echo(f"autolf is {state}. Ctrl-C stops it.", err=True)
        wait()
