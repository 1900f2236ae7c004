"""Stand-ins on loopback for Slack, GitHub and GitLab, for the demo and the tests."""

from bot.sandbox.slack import BulkReport, Post, Sandbox
from bot.sandbox.slack.blockkit import validate_blocks, validate_view
from bot.sandbox.slack.delivery import Delivery
from bot.sandbox.slack.refusals import Refusal
from bot.sandbox.slack.screen import Screen
from bot.sandbox.slack.user import User, escape
from bot.sandbox.slack.workspace import Channel, Message

__all__ = [
    "BulkReport",
    "Channel",
    "Delivery",
    "Message",
    "Post",
    "Refusal",
    "Sandbox",
    "Screen",
    "User",
    "escape",
    "validate_blocks",
    "validate_view",
]
