"""`autolf add`"""

from pathlib import Path

import click

from bot.cli import _options

_COLUMNS = ("text", "intent", "written", "skipped")


@click.command("add")
@click.argument("rows", type=_options.SOURCE)
@click.option(
    "--to",
    "project",
    type=_options.SOURCE,
    required=True,
    metavar="PROJECT",
    help="A Rasa project, its data folder, or one training file.",
)
@click.option(
    "--domain",
    type=click.Path(path_type=Path),
    help="The domain's file or folder, if autolf does not find it by itself.",
)
@click.option("--dry-run", is_flag=True, help="Show the changes, and do not make them.")
@click.option(
    "--mask/--no-mask",
    default=True,
    show_default=True,
    help="Replace names, addresses, numbers and secrets with made-up ones.",
)
@click.option(
    "--mask-pattern",
    "patterns",
    multiple=True,
    metavar="RE2",
    help="Also mask what this regular expression matches, besides the patterns in autolf.toml.",
)
@click.option(
    "--annotate/--no-annotate",
    default=True,
    show_default=True,
    help="Mark the kinds of entity that the intent's other examples mark.",
)
@click.option(
    "-o",
    "--output",
    type=_options.FILE,
    help="Also write what became of each row to this file.",
)
@_options.seed
def command(
    rows: Path,
    project: Path,
    domain: Path | None,
    dry_run: bool,
    mask: bool,
    patterns: tuple[str, ...],
    annotate: bool,
    output: Path | None,
    seed: int,
) -> None:
    """Add examples to a Rasa project, and change no other line.

    ROWS is a file with the columns text and intent. You are told what became of each row.

    \b
    Example:
      autolf add rows.csv --to my-assistant --dry-run
    """
    from bot.config import CONFIG_NAME, load_config
    from storage.formats.output import check_output, printable, write_rows
    from storage.rasa.adding import add_rows
    from storage.rasa.layout import project_of, typed_path

    check_output(output, rows, project)
    if patterns and not mask:
        raise click.UsageError("--mask-pattern has no effect with --no-mask")
    root = project_of(project) or project
    domain = domain and typed_path(domain, root)
    if Path(CONFIG_NAME).exists():
        config = load_config(Path(CONFIG_NAME))
        patterns += config.privacy.mask
        if config.rasa and config.train and config.train.resolve() == root.resolve():
            domain = domain or config.rasa.domain_in(root)
    results, rewrites = add_rows(
        rows,
        project,
        patterns=patterns if mask else None,
        annotate=annotate,
        dry_run=dry_run,
        domain=domain,
    )
    added = "Would add" if dry_run else "Added"
    lines = [
        f"{result.place}: skipped {result.text[:80]!r}: {result.skipped}"
        if result.skipped
        else f"{result.place}: {added.lower()} under {result.intent}: {result.written}"
        + "".join(f" ({note})" for note in result.notes)
        for result in results
    ]
    skipped = sum(bool(result.skipped) for result in results)
    files = " to " + ", ".join(str(rewrite.new.path) for rewrite in rewrites) if rewrites else ""
    lines.append(f"{added} {len(results) - skipped} of {len(results)}{files}; skipped {skipped}.")
    click.echo("\n".join(map(printable, lines)), err=True)
    if dry_run:
        click.echo("".join(rewrite.diff() for rewrite in rewrites), nl=False)
    if output:
        write_rows((vars(result) for result in results), output, _COLUMNS)
