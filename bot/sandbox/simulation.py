"""Simulating a week: labelled traffic goes to the real bot, and a scripted maintainer reviews."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from filelock import BaseFileLock

from bot import jobs
from bot.insight.measuring import parse_spot_checks
from bot.review import spot_checking
from bot.review.batches import SCREEN_SIZE
from bot.review.saving import is_worth_a_refit
from bot.sandbox import Post, Sandbox, escape
from bot.sandbox.hosting import hosted, sandbox_workspace, wait_for_jobs
from bot.sandbox.slack.screen import Screen
from bot.sandbox.slack.user import User
from bot.slack import kit, outbox
from bot.slack.client import web_client
from bot.training.data import read_training
from bot.training.retrain import LAST_VERDICT, train_first_model
from bot.workspace import Workspace
from labeling.batches import batched
from labeling.errors import InputError
from labeling.examples import Example
from labeling.progress import track
from storage.db import Database, decisions, differences, job_queue, messages, models, review_batches
from storage.db.differences import NEITHER, Difference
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
    counts: dict[str, float | str | None]


@dataclass(frozen=True)
class Reviewer:
    is_careless: bool = False
    """Saves every screen untouched."""
    slips: float = 0
    """The chance that an answer is another intent than the true one."""

    def answers(
        self, truth: Mapping[str, str], intents: Sequence[str], random: Random
    ) -> dict[str, str | None] | None:
        """What this maintainer would say of each text, by its key."""
        if self.is_careless:
            return None

        def answer(intent: str) -> str | None:
            if random.random() < self.slips:
                return random.choice([name for name in intents if name != intent] or [None])
            return intent if intent in intents else None

        return {key: answer(intent) for key, intent in truth.items()}


def simulate(
    traffic: Sequence[Example],
    train: Path,
    reads: int,
    test: Sequence[Example],
    encoder: str,
    seed: int,
    reviewer: Reviewer,
    keep: Path | None = None,
) -> Outcome:
    """The workspace is made in `keep`, which must be empty, and else thrown away."""
    # Of repeats with different labels, the first one's stands.
    truth = {key_of(plain_text(escape(row.text))): row for row in reversed(traffic)}
    with TemporaryDirectory() as scratch, Sandbox(time_limit=_ACK_SECONDS) as slack:
        folder = keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        lifted = {"messages_per_minute": _NO_LIMIT}
        workspace = sandbox_workspace(folder, slack, train, encoder=encoder, slack=lifted)
        data = read_training(workspace).data
        train_first_model(workspace, data.examples)
        spot_checking.SEED.put(workspace.db, seed)
        random = Random(seed)
        scores = {"accuracy_before": _accuracy(workspace, test)} if test else {}

        # Holding its lane lets the labeler run only where this run waits for it, so runs repeat.
        # The played maintainer names no new intents, so nothing looks for them.
        with (
            workspace.lock("labeler") as lane,
            workspace.lock("curation"),
            hosted(workspace, slack),
        ):
            _send(slack, random.sample(list(traffic), len(traffic)))
            wait_for_jobs(workspace, ["parse", "backlog"])
            true_intents = {key: row.intent for key, row in truth.items()}
            answers = reviewer.answers(true_intents, data.intents, random)
            screens = _review(workspace, slack, lane, answers, reads)
            read = sum(track(screens, "Reviewing", -(-reads // SCREEN_SIZE)))
            verdict = _retrain(workspace, slack, answers)
            outbox.deliver(workspace, web_client(workspace.config, slack.bot_token))
        _stop_if_refused(slack)
        if keep:
            parse_spot_checks(workspace, jobs.Measure())

        if test:
            scores["accuracy_after"] = _accuracy(workspace, test)
        approved = [
            Example(truth[decision.subject].text, decision.intent or "", read=decision.read)
            for decision in decisions.approvals(workspace.db)
        ]
        logged = messages.count(workspace.db)
    counts = {"sent": len(traffic), "logged": logged, "read": read, "approved": len(approved)}
    return Outcome(approved, {**counts, **scores, "verdict": verdict})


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
    answers: Mapping[str, str | None] | None,
    reads: int,
) -> Iterator[int]:
    """Yields the number of messages on each screen."""
    maintainer = slack.maintainer

    def refit() -> None:
        job_queue.hurry(workspace.db, ["label"])  # which leaves nothing for `LabelUpcoming` to do
        lane.release()
        try:
            wait_for_jobs(workspace, ["label", "labelbacklog"])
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


def _retrain(
    workspace: Workspace, slack: Sandbox, answers: Mapping[str, str | None] | None
) -> str | None:
    """Returns the gate's own verdict. No refusal is overruled, and the careless answer nothing."""
    db, maintainer = workspace.db, slack.maintainer
    maintainer.command("/autolf retrain")
    wait_for_jobs(workspace, ["retrain"])
    verdict, offered = LAST_VERDICT.get(db), models.latest(db, "offered")
    if verdict == "asked" and offered and answers is not None:
        asking = maintainer.wait_message("trained but not deployed", maintainer.dm, _ACK_SECONDS)
        if questions := differences.questions(db, offered.id):
            asking.press(next(e for e in asking.elements if "model_questions" in e.action_id))
            answer_questions(maintainer, questions, answers)
        else:
            asking.press("Deploy it")
        wait_for_jobs(workspace, ["deploy"])
    return verdict


def answer_questions(
    maintainer: User, questions: Sequence[Difference], answers: Mapping[str, str | None]
) -> None:
    """Say what the messages mean on which the two models disagree."""
    screen = maintainer.wait_modal("disagree on these messages", _ACK_SECONDS)
    for question in questions:
        intent = answers[key_of(question.text)]
        said = intent if intent and intent in (question.before, question.after) else NEITHER
        ending = f',{question.id},"{kit.token(said)}"]'
        screen.press(next(e for e in screen.elements if e.data.get("value", "").endswith(ending)))
        screen = after(maintainer, screen)
    screen.submit()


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
    db: Database, maintainer: User, screen: Screen, answers: Mapping[str, str | None] | None
) -> tuple[int, Screen]:
    """Give these answers, or touch nothing, and save.

    Returns how many messages the screen showed, and the next one.
    """
    shown = review_batches.find(db, int(screen.data["private_metadata"]), maintainer.id)
    items = shown.items if shown else []
    if answers is not None:
        for item in items:
            screen = choose(maintainer, screen, item.text_id, answers[item.key], item.is_hard)
    return len(items), save(maintainer, screen)


def save(maintainer: User, screen: Screen) -> Screen:
    """Save, and insist if the bot asks about hard cases that were left as they were."""
    if (delivery := screen.submit()) and delivery.error:
        raise InputError(f"Slack would refuse autolf's answer to Save: {delivery.error}")
    shown = after(maintainer, screen)
    return save(maintainer, shown) if "⚠ Not saved yet" in str(shown.data["blocks"][0]) else shown


def choose(
    maintainer: User, screen: Screen, text_id: int, intent: str | None, confirm: bool = False
) -> Screen:
    """Give a message this intent, or none. A marked choice is pressed only to `confirm` it."""
    block = [e for e in screen.elements if e.block_id == shown_texts(screen)[text_id]]
    buttons = [e for e in block if e.action_id.startswith("review_choose")]
    search = next(e for e in block if e.action_id.startswith("review_pick"))
    ending = f'"{kit.token(intent)}"]' if intent else '"no_intent",null]'
    button = next((b for b in buttons if b.data["value"].endswith(ending)), None)
    if button and button.data.get("style") == "primary" and not confirm:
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
