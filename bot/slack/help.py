"""`/autolf help`, and any word that is not a command."""

from bot.slack import kit
from bot.slack.interaction import Interaction, Reply
from bot.slack.notices import Notice
from bot.slack.routes import Routes
from bot.slack.widgets import quoted
from storage.formats.slack_markup import plain_text


def register(routes: Routes) -> None:
    def show_help(interaction: Interaction) -> Reply:
        remarks = _not_understood(interaction.body.get("text", ""))
        if not interaction.is_maintainer:
            about = (
                "To ask the bot a question, mention it or send it a direct message. Its Home tab "
                "says what it logs. The commands are for its maintainers. To become one, have "
                f"your member id, {interaction.user}, added to autolf.toml."
            )
            return " ".join([*remarks, about])
        lines = [f"`/autolf {route.usage}`\n{route.help}." for route in routes.commands]
        blocks = [
            *map(kit.section, [*remarks, "You can type these commands:"]),
            *map(kit.markup, lines),
        ]
        return Notice(" ".join([*remarks, "autolf's commands"]), blocks)

    routes.command("help", show_help, "Show this list", public=True)


def _not_understood(typed: str) -> list[str]:
    if typed.lower().split()[:1] in ([], ["help"]):
        return []
    return [
        f"autolf did not understand {quoted(plain_text(typed) or typed, 80)}, so it did nothing."
    ]
