"""`autolf faq`"""

import getpass
from pathlib import Path

import click

from bot.cli import _options


@click.command("faq")
@click.argument("file", type=_options.SOURCE, required=False)
@click.option("--dry-run", is_flag=True, help="Say what would change, and change nothing.")
@click.option("--undo", is_flag=True, help="Take back the sheet that was loaded last.")
@click.option(
    "--propose",
    is_flag=True,
    help="Read FILE as a Slack export, and propose answers from its threads.",
)
@click.option(
    "--channel",
    "channels",
    multiple=True,
    metavar="NAME",
    help="With --propose, read this channel instead of all public ones. You can repeat this.",
)
@click.option(
    "--by", metavar="ID", help="Record this member ID as the approver, instead of your login name."
)
def command(
    file: Path | None,
    dry_run: bool,
    undo: bool,
    propose: bool,
    channels: tuple[str, ...],
    by: str | None,
) -> None:
    """Add or update the bot's answers from a sheet.

    FILE has the columns question and answer. Loading it removes no answer that the bot has.

    \b
    Example:
      autolf faq faq.csv --dry-run
    """
    from bot.cli._running import say
    from bot.helpdesk import sheet
    from bot.helpdesk.rewritten import with_rewritten_rows
    from bot.training.data import read_training
    from bot.training.retrain import train_first_model
    from bot.workspace import Workspace
    from storage.formats.faq import read_faq
    from storage.formats.output import printable

    if undo == bool(file) or undo + dry_run + propose > 1:
        raise click.UsageError("name a FILE, with --dry-run or --propose, or give --undo alone")
    if channels and not propose:
        raise click.UsageError("--channel needs --propose")
    if file and propose:
        _propose(file, [channel.lstrip("#") for channel in channels])
        return
    workspace, maintainer = Workspace(), by or f"{_login()} at the command line"
    if file is None:
        is_undone = sheet.take_back(workspace, maintainer)
        click.echo("Took back the last sheet." if is_undone else "There is no sheet to take back.")
        return

    faq = read_faq(file)
    read_training(workspace)
    faq = with_rewritten_rows(workspace, faq)
    changes = sheet.plan(workspace, faq)
    notes = [*map(sheet.note_on_replaced, changes), sheet.note_on_left_out(workspace.db, changes)]
    if is_followed := sheet.is_training_file(workspace, file):
        notes.append(f"{file} is the training file, so the bot has followed its changes already.")
    for note in filter(None, notes):
        say(workspace, note)
    if dry_run:
        for change in filter(None, changes):
            click.echo(printable(f"{change.title}: {sheet.summary([change])}"))
        click.echo(f"Would load {file}: {sheet.summary(changes)}.")
        return
    changes = sheet.load(workspace, faq, maintainer)
    has_model = not workspace.nlu.lacks_first_model()
    train_first_model(workspace, read_training(workspace).data.examples)
    click.echo(f"Loaded {file}: {sheet.summary(changes)}.")
    if is_behind := is_followed and not sheet.is_learnt(workspace, faq):
        sheet.request_learning(workspace)
    if has_model and (is_behind or any(change.added or change.moved for change in changes)):
        click.echo(
            "These very questions are answered from now on. Other wordings follow the retraining "
            "that `autolf serve` now starts; `autolf run retrain` does it here."
        )


def _propose(export: Path, channels: list[str]) -> None:
    from bot import jobs
    from bot.cli._running import say
    from bot.helpdesk import past_replies, publishing, sheet
    from bot.jobs.runner import run_now
    from bot.slack.kit import clip, count
    from bot.workspace import Workspace
    from labeling.errors import InputError
    from storage.db import people_replies
    from storage.formats.output import printable

    workspace = Workspace()
    if workspace.nlu.has_own_replies:
        raise InputError(sheet.WITH_RASA)
    found = past_replies.from_export(workspace, export, channels)
    for job in (jobs.Parse(), jobs.Backlog(), jobs.Propose()):
        run_now(workspace, job)
    ranked = people_replies.proposed(workspace.db)
    for proposal in filter(None, (publishing.proposal(workspace, reply) for reply in ranked[:10])):
        question = proposal.questions[0].text if proposal.questions else "A very long question"
        click.echo(printable(f"{proposal.asked:>4} × {clip(question, 90)}"))
    say(
        workspace,
        f"Found {count(found, 'question')} with a reply, and proposed "
        f"{count(len(ranked), 'entry', 'entries')}. Nothing is published until you read them "
        "under /autolf faq in Slack.",
    )


def _login() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "somebody"
