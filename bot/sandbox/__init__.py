"""Stand-ins on loopback for Slack, GitHub and GitLab, for the demo and the tests."""

from bot.sandbox.blockkit import validate_blocks, validate_view
from bot.sandbox.delivery import Delivery
from bot.sandbox.refusal import Refusal
from bot.sandbox.screen import Screen
from bot.sandbox.slack import BulkReport, Post, Sandbox
from bot.sandbox.typing_in import escape
from bot.sandbox.user import User
from bot.sandbox.workspace import Channel, Message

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
