"""Logging queries: from Slack, from files and from Rasa's tracker store."""
