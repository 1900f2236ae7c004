"""Fixtures that give a workspace, and the real bot connected to the sandbox."""

from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

import pytest

from bot import jobs
from bot.jobs import LANES, runner
from bot.sandbox import Sandbox, escape
from bot.sandbox.hosting import sandbox_workspace
from bot.service.serve import connected
from bot.slack import outbox
from bot.slack.client import identify, web_client
from bot.training.data import read_training
from bot.training.retrain import train_first_model
from bot.workspace import Workspace
from storage.db import job_queue
from tests.support import write_jsonl

EXAMPLES = {
    "greet": ["hello there", "hi", "good morning", "hey, how are you", "hello bot"],
    "refund": [
        "I want my money back",
        "please refund my order",
        "can I get a refund",
        "return the payment to me",
        "how do I get reimbursed",
    ],
    "freeze_card": [
        "freeze my card",
        "block my credit card",
        "my card was stolen, lock it",
        "please suspend my debit card",
        "stop all payments on my card",
    ],
}


def example_rows(examples=EXAMPLES):
    return [{"text": text, "intent": name} for name, texts in examples.items() for text in texts]


def hang_up(slack, handler):
    """Closing would wait seconds for the SDK's two blocked readers, so wake them first."""
    handler.client.auto_reconnect_enabled = False
    handler.client.closed = True
    handler.client.enqueue_message("")
    slack.disconnect(None)


@dataclass
class Bot:
    """Bolt and the sandbox are real. Jobs run in this process, and only when `work` says so."""

    workspace: Workspace
    slack: Sandbox

    @property
    def db(self):
        return self.workspace.db

    @property
    def maintainer(self):
        return self.slack.maintainer

    @property
    def client(self):
        return web_client(self.workspace.config, self.slack.bot_token)

    @contextmanager
    def connected(self):
        identity = identify(self.client)
        with connected(self.workspace, self.client, identity, self.slack.app_token) as handler:
            self.slack.wait_connected()
            try:
                yield self
            finally:
                hang_up(self.slack, handler)

    def work(self):
        """Run every requested job, and deliver what they post."""
        names = [job for lane in LANES.values() for job in lane]
        while job_queue.is_requested(self.db, names):
            job_queue.hurry(self.db, names)
            for lane in LANES:
                runner.run_requested(self.workspace, lane)
            failed = [
                record for job in names if (record := job_queue.record_of(self.db, job)).failures
            ]
            assert not failed
        outbox.deliver(self.workspace, self.client)

    def run(self, job, **arguments):
        outcome = runner.run_now(self.workspace, jobs.BY_NAME[job](**arguments))
        self.work()
        return outcome

    def ask(self, *texts):
        """A member sends each text as a direct message, and the jobs catch up."""
        sent = [self.slack.member.say(self.slack.member.dm, escape(text)) for text in texts]
        self.work()
        return sent

    def open(self, command, user=None):
        """Type a command and wait for its modal."""
        user = user or self.maintainer
        while user.modal:
            user.modal.close()
        user.command(command)
        return user.wait_modal()


@pytest.fixture
def slack(request):
    # Tests run side by side on few cores, so acks get more time than Slack gives.
    with Sandbox(time_limit=getattr(request, "param", 20)) as sandbox:
        yield sandbox


@pytest.fixture
def make_bot(tmp_path, slack):
    """`make_bot(examples or a path or None, **config)`. With threshold 1 every message waits."""
    with ExitStack() as stack:

        def make(train=EXAMPLES, *, connect=True, threshold=1, **settings):
            folder = tmp_path / "workspace"
            folder.mkdir()
            if isinstance(train, dict):
                train = write_jsonl(folder / "examples.jsonl", example_rows(train))
            workspace = sandbox_workspace(folder, slack, train, threshold=threshold, **settings)
            train_first_model(workspace, read_training(workspace).data.examples)
            bot = Bot(workspace, slack)
            return stack.enter_context(bot.connected()) if connect else bot

        yield make
        assert slack.refusals == []
        assert slack.stale_inputs == []


@pytest.fixture
def bot(make_bot):
    return make_bot()
