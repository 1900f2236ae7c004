"""The weekly summary."""

from bot.review.overview import Overview
from bot.slack.blocks import kit
from bot.slack.blocks.overview import headline
from bot.slack.notices import Notice


def weekly(overview: Overview) -> Notice:
    text = headline(overview)
    return Notice(text, [kit.section(text, kit.button("Review", "review", None, "primary"))])
