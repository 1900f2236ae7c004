"""Setting up, running, checking and backing up the bot."""
