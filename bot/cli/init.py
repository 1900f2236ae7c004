from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from bot.cli import _options


@click.command()
@click.option(
    "--train",
    type=_options.SOURCE,
    help="What the bot learns from: an FAQ sheet, a file of examples, or a Rasa project.",
)
@click.option(
    "--maintainer",
    "maintainers",
    multiple=True,
    metavar="ID",
    help="The Slack member ID of somebody who may review. You can repeat this.",
)
@click.option(
    "--domain",
    type=click.Path(path_type=Path),
    help="A Rasa project's domain, if autolf does not find it by itself.",
)
@click.option("--language", help="The language that people ask in, such as de.")
@_options.encoder
def command(
    train: Path | None,
    maintainers: tuple[str, ...],
    domain: Path | None,
    language: str | None,
    encoder: str | None,
) -> None:
    """Set up a new bot in this folder.

    This writes the settings, autolf.toml, and creates the database. For a Rasa project, it asks a
    few questions. Without --train, the bot starts with no intents.

    \b
    Example:
      autolf init --train faq.csv --maintainer U012AB3CD
    """
    from bot.config import CONFIG_NAME, parse_config
    from bot.examples import check_examples
    from bot.service.installation import create_database, create_workspace
    from bot.slack.kit import count
    from bot.training.data import read_training
    from bot.training.retrain import train_first_model
    from bot.workspace import DATABASE_NAME
    from labeling.encoder import DEFAULT_ENCODER, load_encoder
    from labeling.encoder.languages import choose_encoder
    from labeling.errors import InputError
    from labeling.examples import TrainingData
    from storage.formats.faq import read_sheet
    from storage.formats.output import printable
    from storage.rasa.datasets import is_rasa_source, read_examples
    from storage.rasa.layout import is_rasa_project

    if Path(CONFIG_NAME).exists() and Path(DATABASE_NAME).exists():
        raise InputError(f"{CONFIG_NAME} is here already; edit it, or run init in another folder")
    if Path(CONFIG_NAME).exists():
        create_database(Path())
        click.echo(f"Kept {CONFIG_NAME}, and started an empty {DATABASE_NAME}.")
        return

    # All that can go wrong comes before anything is written.
    sheet = read_sheet(train) if train and not is_rasa_source(train) else None
    data = sheet.data if sheet else read_examples(train) if train else TrainingData()
    if train:
        check_examples(data, train)
    settings: dict[str, Any] = {"slack": {"maintainers": list(maintainers)}}
    parse_config(settings, "--maintainer")
    chosen = encoder or choose_encoder(replace(data, language=language or data.language))
    load_encoder(chosen)
    if encoder or chosen != DEFAULT_ENCODER:  # else it is left to follow the traffic
        settings["encoder"] = chosen
    if train and is_rasa_project(train):
        from bot.nlu.rasa.setup import ask_settings

        settings["rasa"] = ask_settings(train, domain).model_dump(mode="json", exclude_none=True)
    elif domain:
        raise click.UsageError("--domain needs --train with a Rasa project")

    workspace = create_workspace(Path(), train, **settings)
    train_first_model(workspace, read_training(workspace).data.examples)
    click.echo(
        f"Wrote the settings to {CONFIG_NAME}, and made the database {DATABASE_NAME}.\n"
        f"The bot starts with {count(len(data.examples), 'example')} of "
        f"{count(len(data.intents), 'intent')}."
    )
    if data.answers:
        click.echo(f"It has an answer for {count(len(data.answers), 'intent')}.")
    for fault in sheet.faults[:10] if sheet else ():
        click.echo(f"An answer was left out: {printable(fault)}", err=True)
    if not maintainers:
        click.echo(f"Put your Slack member id under maintainers in {CONFIG_NAME}.")
    click.echo("Next, set SLACK_BOT_TOKEN and SLACK_APP_TOKEN, and run `autolf serve`.")
