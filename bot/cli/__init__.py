"""The `autolf` command. Each module here is one subcommand, with a click `command`.

They import their work inside the function, so that `--help` stays quick.
"""

import importlib
import os
import pkgutil
import sys
from typing import Any

import click

from bot.cli._options import refuse_repeats
from bot.logs import redacted
from labeling.errors import InputError


class _Commands(click.Group):
    """A command for each module of this package, imported when it is called."""

    def main(self, *arguments: Any, **options: Any) -> Any:
        # Before any command is imported: they need what Windows lacks, such as process groups.
        if sys.platform == "win32":
            sys.exit(
                "autolf needs Linux, macOS or WSL. On Windows, run `wsl --install`, "
                "then install autolf inside WSL."
            )
        return super().main(*arguments, **options)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(self._modules())

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        module = self._modules().get(cmd_name)
        return importlib.import_module(module).command if module else None

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, arguments = super().resolve_command(ctx, args)
        if command and not ctx.resilient_parsing:
            refuse_repeats(click.Context(command, ctx, name, resilient_parsing=True), arguments)
        return name, command, arguments

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise click.ClickException(redacted(str(error))) from None
        except BrokenPipeError:
            raise  # click ends quietly on it, as `| head` expects
        except OSError as error:
            cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
            raise click.ClickException(redacted(cause)) from None

    @staticmethod
    def _modules() -> dict[str, str]:
        return {
            module.name.rstrip("_"): f"{__name__}.{module.name}"
            for module in pkgutil.iter_modules(__path__)
            if not module.name.startswith("_")
        }


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="autolf")
def main() -> None:
    """A Slack bot that learns from what people ask.

    \b
    To try it with no Slack account:  demo
    To start a bot of your own:       manifest, init, doctor, serve
    To label a file of messages:      label

    Run `autolf COMMAND --help` to see what a command does. An intent is what a message is about,
    such as reset_password, and an example is a message with its intent.
    """
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
