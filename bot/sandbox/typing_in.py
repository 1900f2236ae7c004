"""From what a person types to the markup that Slack sends."""

import html
import re

from bot.sandbox.workspace import BOT_USER_ID, Workspace

_SPECIAL = re.compile(
    r"(?P<url>https?://[^\s<>|]*[^\s<>|.,;:!?)'\"])"
    r"|(?<![\w.+-])(?P<email>[\w.+-]+@[\w-]+(?:\.[\w-]+)+)"
    r"|(?<!\w)(?P<name>[@#][\w-]+)"
    r"|[&<>]"
)


def escape(text: str) -> str:
    """Markup that shows `text` as it is."""
    return html.escape(text, quote=False)


def as_typed(workspace: Workspace, text: str) -> str:
    """Escape, and link addresses, @names and #channels, as Slack's composer does."""
    bot_name = workspace.features["bot_user"]["display_name"]
    names = {f"@{bot_name}": f"<@{BOT_USER_ID}>", "@here": "<!here>", "@channel": "<!channel>"}
    names |= {f"@{person.name}": f"<@{person.id}>" for person in workspace.people.values()}
    names |= {
        f"#{channel.name}": f"<#{channel.id}|{channel.name}>"
        for channel in workspace.channels.values()
        if channel.kind != "im"
    }

    def mark_up(match: re.Match[str]) -> str:
        found = escape(match[0])
        if match["url"]:
            return f"<{found}>"
        return f"<mailto:{found}|{found}>" if match["email"] else names.get(found, found)

    return _SPECIAL.sub(mark_up, text)
