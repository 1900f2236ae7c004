"""How the bot is doing: the report, the Home tab, the status and the weekly summary."""
