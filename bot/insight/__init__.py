"""How the bot is doing: the Home tab, the status and the weekly summary."""
