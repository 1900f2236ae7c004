"""`/autolf help`, and any word that is not a command."""

from bot.slack.blocks import kit
from bot.slack.interaction import Interaction, Reply
from bot.slack.notices import Notice
from bot.slack.routes import Routes


def register(routes: Routes) -> None:
    def show_help(interaction: Interaction) -> Reply:
        if not interaction.is_maintainer:
            return (
                "autolf learns from questions to improve this workspace's bot. Its commands are "
                f"for its maintainers, who are listed by id in autolf.toml; yours is "
                f"{interaction.user}. Its Home tab says what is logged."
            )
        lines = [f"`/autolf {route.usage}`  {route.help}" for route in routes.commands]
        return Notice("autolf's commands", [kit.markup("\n".join(lines))])

    routes.command("help", show_help, "This list", public=True)
