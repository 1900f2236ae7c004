"""A maintainer who knows the right answers, and gives them by pressing what the screen shows."""

from collections.abc import Mapping

from bot.sandbox.screen import Screen
from bot.sandbox.user import User
from bot.slack.blocks import kit
from labeling.errors import InputError
from storage.db import Database, queue

_PATIENCE_SECONDS = 60


def is_review(screen: Screen) -> bool:
    return screen.data.get("callback_id") == "review_save"


def shown_texts(screen: Screen) -> dict[int, str]:
    """The id of each message on a review screen, with the id of its block of choices."""
    blocks = [e.block_id for e in screen.elements if e.action_id.startswith("review_pick")]
    return {int(block_id.split(":")[1]): block_id for block_id in blocks}


def answer_screen(
    db: Database, maintainer: User, screen: Screen, answers: Mapping[str, str | None]
) -> tuple[int, Screen]:
    """Correct what is wrong and save. Returns how many messages it showed, and the next screen."""
    dossiers = queue.dossiers(db, list(shown_texts(screen)))
    for text_id, dossier in dossiers.items():
        screen = choose(maintainer, screen, text_id, answers[dossier.key])
    return len(dossiers), save(maintainer, screen)


def save(maintainer: User, screen: Screen) -> Screen:
    """Save, and insist if the bot asks about hard cases that were left as they were."""
    if (delivery := screen.submit()) and delivery.error:
        raise InputError(f"Slack would refuse autolf's answer to Save: {delivery.error}")
    shown = after(maintainer, screen)
    return save(maintainer, shown) if "⚠ Not saved yet" in str(shown.data["blocks"][0]) else shown


def choose(maintainer: User, screen: Screen, text_id: int, intent: str | None) -> Screen:
    """Give a message this intent, or none, with as few presses as the screen allows."""
    block = [e for e in screen.elements if e.block_id == shown_texts(screen)[text_id]]
    *buttons, search = block
    ending = f'"{kit.token(intent)}"]' if intent else '"no_intent",null]'
    button = next((b for b in buttons if b.data["value"].endswith(ending)), None)
    if button and button.data.get("style") == "primary":
        return screen
    if button:
        screen.press(button)
    else:
        screen.search(search, intent or "")
        screen.choose(search, f'"{kit.token(intent or "")}"')
    return after(maintainer, screen)


def after(maintainer: User, screen: Screen) -> Screen:
    maintainer.wait_change(screen, _PATIENCE_SECONDS)
    return maintainer.wait_modal()
