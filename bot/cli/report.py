import json
from pathlib import Path

import click

from bot.cli import _options
from labeling.errors import InputError


@click.command()
@click.option(
    "-o",
    "--output",
    type=_options.FILE,
    help="Write a web page with plots to this .html file.",
)
@click.option("--with-text", is_flag=True, help="Quote members' messages in that file.")
@_options.as_json
def command(output: Path | None, with_text: bool, as_json: bool) -> None:
    """Show how often the bot is right, and what to do next.

    The figures come from the spot checks that maintainers answer in /autolf review.

    \b
    Example:
      autolf report -o report.html
    """
    from bot import jobs
    from bot.cli._running import catch_up, say
    from bot.insight import documents
    from bot.insight.measuring import parse_spot_checks
    from bot.insight.report import read_report
    from bot.nlu.interface import NLUUnavailable
    from bot.slack import command_name
    from bot.workspace import Workspace
    from labeling.atomic import check_writable, replacing

    if with_text and not output:
        raise click.UsageError("--with-text is for the file that -o names")
    if output and output.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{output}: the name must end in .html")
    workspace = Workspace()
    if output:
        check_writable(output)
    catch_up(workspace)
    report = read_report(workspace)
    if report.is_measuring:
        try:
            parse_spot_checks(workspace, jobs.Measure())
            report = read_report(workspace)
        except NLUUnavailable as error:
            click.echo(f"Some spot checks are left out: {error}", err=True)
    if output:
        page = documents.as_html(report, with_text=with_text)
        with replacing(output) as file:
            file.write(command_name.in_text(workspace.config.slack.command, page).encode())
    if as_json:
        click.echo(json.dumps(documents.as_json(report)))
    elif output:
        click.echo(f"Wrote {output}")
    else:
        say(workspace, documents.as_text(report))
