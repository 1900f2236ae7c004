"""`autolf search`"""

from datetime import UTC, datetime, timedelta
from pathlib import Path

import click

from bot.cli import _options
from labeling.errors import InputError

_COLUMNS = ("text", "intent", "asked", "confidence", "found_by")
_DAY = click.DateTime(["%Y-%m-%d"])
_EMBEDDED_AT_MOST = 20_000


@click.command("search")
@click.argument("words", nargs=-1, required=True)
@click.option("--intent", help="Show only messages with this intent.")
@click.option("--min-confidence", type=_options.SHARE, help="The bot was at least this sure.")
@click.option("--max-confidence", type=_options.SHARE, help="The bot was at most this sure.")
@click.option("--channel", metavar="ID", help="Show only messages from this Slack channel.")
@click.option("--since", type=_DAY, metavar="YYYY-MM-DD", help="The first day, in UTC.")
@click.option("--until", type=_DAY, metavar="YYYY-MM-DD", help="The last day, in UTC.")
@click.option(
    "--limit",
    type=click.IntRange(1, 10**9),
    default=100,
    show_default=True,
    help="Show at most this many by their words, and as many by their meaning.",
)
@_options.output
def command(
    words: tuple[str, ...],
    intent: str | None,
    min_confidence: float | None,
    max_confidence: float | None,
    channel: str | None,
    since: datetime | None,
    until: datetime | None,
    limit: int,
    output: Path | None,
) -> None:
    """Find logged messages by their words and their meaning.

    Messages with all the WORDS come first, and then those that mean much the same. Each row has
    text, intent (a maintainer's choice, or else the bot's guess), asked (how often), confidence
    (the bot's), and found_by (words or meaning).

    \b
    Example:
      autolf search money back --since 2026-01-01
    """
    from bot.cli._running import catch_up
    from bot.search import finding
    from bot.workspace import Workspace
    from labeling.text import well_formed
    from storage.db import answers, search
    from storage.formats.output import check_output, printable, write_rows

    if not (typed := well_formed(" ".join(words)).strip()):
        raise InputError("WORDS is empty; give a word to search for")
    if since and until and since > until:
        raise InputError("--since is later than --until")
    if max_confidence is not None and (min_confidence or 0) > max_confidence:
        raise InputError("--min-confidence is above --max-confidence")
    check_output(output)
    workspace = Workspace()
    db = workspace.db
    if intent is not None:
        if (named := answers.intent_called(db, intent)) is None:
            raise InputError(f"--intent: there is no intent {printable(intent)}")
        intent = named
    start = since.replace(tzinfo=UTC).timestamp() if since else None
    end = until.replace(tzinfo=UTC).timestamp() + timedelta(1).total_seconds() if until else None
    filters = search.Filters(intent, min_confidence, max_confidence, channel, start, end)
    catch_up(workspace)
    finding.catch_up(db)
    found = {
        "words": finding.first(finding.by_words(db, typed, filters), limit + 1),
        "meaning": finding.by_meaning(workspace, typed, filters, _EMBEDDED_AT_MOST),
    }
    rows = (
        dict(zip(_COLUMNS, (f.text, f.intent, f.asked, _rounded(f.confidence), how), strict=True))
        for how, text_ids in found.items()
        for f in search.load(db, text_ids[:limit])
    )
    write_rows(rows, output, _COLUMNS)
    if any(len(text_ids) > limit for text_ids in found.values()):
        click.echo("There are more; raise --limit to see them.", err=True)


def _rounded(confidence: float | None) -> float | None:
    return confidence and round(confidence, 4)
