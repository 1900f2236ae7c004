"""Reviewing, apart from how Slack shows it."""
