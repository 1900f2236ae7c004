"""What follows a reply: whether it helped, and the offer to ask the team."""

from dataclasses import replace

from bot.config import Config
from bot.slack import kit
from bot.slack.kit import Block
from bot.slack.notices import Notice

VOTE_WITHIN_SECONDS = 60
"""How soon an asker's press counts in the review's suggestions."""

_ID = "follow_up"


def with_buttons(
    config: Config, notice: Notice, message_id: int, channel: str | None, is_answer: bool
) -> Notice:
    added = _feedback(message_id) if is_answer else offer(config, message_id, channel)
    return replace(notice, blocks=[*(notice.blocks or [kit.section(notice.text)]), *added])


def offer(config: Config, message_id: int, channel: str | None) -> list[Block]:
    """The button holds whom the words beside it name, so that a press agrees to just them."""
    if not config.handover_places:
        return []
    ask = kit.button("Ask the team", "hand_over", [message_id, consent(config)], "primary")
    told = remark(f"That shows your question and your name to {audience(config, channel)}.")
    return [buttons(ask), told]


def audience(config: Config, channel: str | None) -> str:
    """In mrkdwn. People are named only in a direct message, where a name pings nobody."""
    places = config.handover_places
    people = [place for place in places if place != config.helpdesk.channel]
    names = [f"everybody in <#{place}>" for place in places if place not in people]
    if (channel or "").startswith("D"):
        names += [f"<@{person}>" for person in people]
    elif config.helpdesk.people:
        names.append(f"{kit.count(len(people), 'person', 'people')} from the help desk")
    if not set(config.team) <= set(people) or not names:
        names.append("this bot's maintainers")
    return kit.listed(names)


def consent(config: Config) -> str:
    return kit.token(repr((config.handover_places, config.team)))


def remark(source: str, name: str = "remark") -> Block:
    return kit.markup_note(source) | {"block_id": f"{_ID}:{name}"}


def buttons(*elements: Block, name: str = "buttons") -> Block:
    return kit.actions(*elements, block_id=f"{_ID}:{name}")


def without_follow_up(blocks: list[Block]) -> list[Block]:
    return [block for block in blocks if not block.get("block_id", "").startswith(_ID)]


def _feedback(message_id: int) -> list[Block]:
    helped = kit.button("Helped", "helped", [message_id, True])
    return [buttons(helped, kit.button("Did not help", "helped", [message_id, False]))]
