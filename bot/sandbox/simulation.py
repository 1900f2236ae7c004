"""Simulating a week: labelled traffic goes to the real bot, and a scripted maintainer reviews."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from filelock import BaseFileLock

from bot.review.batches import SCREEN_SIZE
from bot.review.saving import is_worth_a_refit
from bot.sandbox import Post, Sandbox, escape
from bot.sandbox.hosting import hosted, sandbox_workspace, wait_for_jobs
from bot.sandbox.slack.screen import Screen
from bot.sandbox.slack.user import User
from bot.slack import kit, outbox
from bot.slack.client import web_client
from bot.training.data import read_training
from bot.training.retrain import train_first_model
from bot.workspace import Workspace
from labeling.batches import batched
from labeling.errors import InputError
from labeling.examples import Example
from labeling.progress import track
from storage.db import Database, decisions, messages, models, review_queue
from storage.db.values import key_of
from storage.formats.slack_markup import plain_text

_ASKERS = 50
_SENT_AT_ONCE = 500
_NO_LIMIT = 10**9
# A machine busy with other work should make the run slow, not wrong.
_ACK_SECONDS = 60
_PATIENCE_SECONDS = 60


@dataclass(frozen=True)
class Outcome:
    approved: list[Example]
    counts: dict[str, float]


def simulate(
    traffic: Sequence[Example],
    train: Path,
    reads: int,
    test: Sequence[Example],
    encoder: str,
    seed: int,
) -> Outcome:
    # Of repeats with different labels, the first one's stands.
    truth = {key_of(plain_text(escape(row.text))): row for row in reversed(traffic)}
    with TemporaryDirectory() as folder, Sandbox(time_limit=_ACK_SECONDS) as slack:
        lifted = {"messages_per_minute": _NO_LIMIT}
        workspace = sandbox_workspace(Path(folder), slack, train, encoder=encoder, slack=lifted)
        data = read_training(workspace).data
        train_first_model(workspace, data.examples)
        intents = set(data.intents)
        scores = {"accuracy_before": _accuracy(workspace, test)} if test else {}

        # Holding its lane lets the labeler run only where this run waits for it, so runs repeat.
        # The played maintainer names no new intents, so nothing looks for them.
        with (
            workspace.lock("labeler") as lane,
            workspace.lock("curation"),
            hosted(workspace, slack),
        ):
            _send(slack, Random(seed).sample(list(traffic), len(traffic)))
            wait_for_jobs(workspace, ["parse"])
            answers = {k: row.intent if row.intent in intents else None for k, row in truth.items()}
            screens = _review(workspace, slack, lane, answers, reads)
            read = sum(track(screens, "Reviewing", -(-reads // SCREEN_SIZE)))
            _retrain(workspace, slack)
            outbox.deliver(workspace, web_client(workspace.config, slack.bot_token))
        _stop_if_refused(slack)

        if test:
            scores["accuracy_after"] = _accuracy(workspace, test)
        approved = [
            Example(truth[decision.subject].text, decision.intent or "", read=decision.read)
            for decision in decisions.approvals(workspace.db)
        ]
        logged = messages.count(workspace.db)
    counts = {"sent": len(traffic), "logged": logged, "read": read, "approved": len(approved)}
    return Outcome(approved, {**counts, **scores})


def _send(slack: Sandbox, traffic: Sequence[Example]) -> None:
    askers = cycle([slack.add_user(f"Asker {number}") for number in range(_ASKERS)])
    for some in track(list(batched(traffic, _SENT_AT_ONCE)), "Sending"):
        slack.say_all(
            Post(asker, asker.dm, escape(row.text))
            for row, asker in zip(some, askers, strict=False)
            if row.text.strip()
        )


def _review(
    workspace: Workspace,
    slack: Sandbox,
    lane: BaseFileLock,
    answers: Mapping[str, str | None],
    reads: int,
) -> Iterator[int]:
    """Yields the number of messages on each screen."""
    maintainer = slack.maintainer

    def refit() -> None:
        lane.release()
        try:
            wait_for_jobs(workspace, ["label"])
        finally:
            lane.acquire()

    while reads:
        refit()
        maintainer.command(f"/autolf review {reads}")
        screen = maintainer.wait_modal(timeout=_ACK_SECONDS)
        if not is_review(screen):
            break
        while is_review(screen):
            shown, screen = answer_screen(workspace.db, maintainer, screen, answers)
            _stop_if_refused(slack)
            reads -= shown
            yield shown
            if reads and is_worth_a_refit(workspace.db):
                refit()
        screen.close()


def _retrain(workspace: Workspace, slack: Sandbox) -> None:
    maintainer = slack.maintainer
    maintainer.command("/autolf retrain")
    wait_for_jobs(workspace, ["retrain"])
    if models.latest(workspace.db, "offered"):
        maintainer.wait_message("trained but not deployed", maintainer.dm).press("Deploy it")
        wait_for_jobs(workspace, ["deploy"])


def _stop_if_refused(slack: Sandbox) -> None:
    if slack.refusals:
        raise InputError(f"Slack would refuse what autolf sent: {slack.refusals[0]}")


def _accuracy(workspace: Workspace, test: Sequence[Example]) -> float:
    predictions = workspace.nlu.parse([row.text for row in test])
    return sum(p.intent == row.intent for p, row in zip(predictions, test, strict=True)) / len(test)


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
    suggestions = review_queue.suggestions(db, list(shown_texts(screen)))
    for text_id, suggestion in suggestions.items():
        screen = choose(maintainer, screen, text_id, answers[suggestion.key])
    return len(suggestions), save(maintainer, screen)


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
