"""The Slack machinery that every feature uses. No feature's screens are here."""
