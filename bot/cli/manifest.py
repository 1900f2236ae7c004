"""`autolf manifest`"""

import re
from pathlib import Path

import click

_LONGEST_NAME = 35


@click.command("manifest")
@click.option("--name", help="The app's name in Slack.  [default: its command, without the slash]")
@click.option(
    "--command",
    "slash",
    metavar="/NAME",
    help="Its slash command.  [default: as in this folder's autolf.toml, or /autolf]",
)
def command(name: str | None, slash: str | None) -> None:
    """Print the manifest that creates the Slack app.

    Paste it at api.slack.com/apps, under Create New App > From a manifest. The options are for
    running a second bot in the same Slack workspace.
    """
    import yaml

    from bot.config import COMMAND, CONFIG_NAME, load_config, parse_config
    from bot.slack.client import load_manifest

    has_config = Path(CONFIG_NAME).exists()
    configured = load_config(Path(CONFIG_NAME)).slack.command if has_config else COMMAND
    slash = configured if slash is None else "/" + slash.removeprefix("/")
    parse_config({"slack": {"command": slash}}, "--command")
    name = slash[1:] if name is None else name.strip()
    if not 0 < len(name) <= _LONGEST_NAME:
        raise click.BadParameter(f"needs 1 to {_LONGEST_NAME} characters", param_hint="--name")

    manifest = load_manifest()
    manifest["display_information"]["name"] = name
    # Slack allows few characters in the name that people mention.
    handle = re.sub(r"[^a-z0-9._]+", "-", name.lower()).strip("-") if name.isascii() else ""
    manifest["features"]["bot_user"]["display_name"] = handle or slash[1:]
    manifest["features"]["slash_commands"][0]["command"] = slash
    click.echo(yaml.safe_dump(manifest, sort_keys=False, allow_unicode=True, width=1000), nl=False)
    if slash != configured:
        click.echo(f'Put command = "{slash}" under [slack] in this app\'s {CONFIG_NAME}.', err=True)
