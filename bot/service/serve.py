"""The running bot: the Slack connection, the schedule, the workers and the outbox."""

import logging
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from urllib.parse import urlsplit
from urllib.request import proxy_bypass

from slack_bolt.adapter.socket_mode import SocketModeHandler
from slack_sdk import WebClient

from bot import jobs
from bot.curation.due import ONLY_IF
from bot.features import routes
from bot.jobs import schedule
from bot.jobs.supervisor import Supervisor
from bot.privacy import members
from bot.service.health import Health
from bot.slack import outbox
from bot.slack.app import application, build_app
from bot.slack.catch_up import CatchUp
from bot.slack.client import Identity, asking_slack, identify, secret, web_client
from bot.workspace import Workspace
from bot.wsgi import serving
from labeling.errors import InputError

logger = logging.getLogger(__name__)

_BYTES_A_READ = 2**17


@dataclass(frozen=True)
class Secrets:
    bot_token: str
    connection: str
    """The app token in Socket Mode, the signing secret over HTTP."""

    @classmethod
    def from_environment(cls, workspace: Workspace) -> "Secrets":
        is_socket = workspace.config.slack.mode == "socket"
        connection = "SLACK_APP_TOKEN" if is_socket else "SLACK_SIGNING_SECRET"
        return cls(secret("SLACK_BOT_TOKEN"), secret(connection))

    def __repr__(self) -> str:
        return "Secrets(…)"


@contextmanager
def running(workspace: Workspace, secrets: Secrets) -> Iterator[None]:
    client = web_client(workspace.config, secrets.bot_token)
    identity = identify(client)
    supervisor, catch_up = Supervisor(workspace), CatchUp(workspace, client, identity, routes())
    # Either may have been cut short, and the config or the files may have changed since.
    jobs.Parse().request(workspace.db)
    jobs.Label().request(workspace.db)
    with ExitStack() as stack:
        stack.callback(supervisor.stop)
        if workspace.config.slack.mode == "http":
            stack.enter_context(listening(workspace, client, identity, secrets.connection))
            health = Health(workspace, lambda: True)
        else:
            socket = connected(workspace, client, identity, secrets.connection, catch_up.request)
            health = Health(workspace, stack.enter_context(socket).client.is_connected)
        stack.callback(health.close)
        stack.enter_context(every(5, health.listen))
        stack.enter_context(every(0.5, catch_up.tick))
        stack.enter_context(every(0.1, supervisor.tick))
        stack.enter_context(every(0.1, lambda: outbox.deliver(workspace, client)))
        stack.enter_context(every(2, lambda: schedule.request_due(workspace, time.time(), ONLY_IF)))
        stack.enter_context(
            every(members.REFRESH_SECONDS, lambda: members.refresh(workspace.db, client))
        )
        yield


@contextmanager
def wait_for_signal() -> Iterator[Callable[[], object]]:
    """Gives a function that returns once SIGTERM or Ctrl-C has come, however early."""
    stop = threading.Event()
    signals = (signal.SIGTERM, signal.SIGINT)
    before = [signal.signal(number, lambda *_: stop.set()) for number in signals]
    try:
        yield stop.wait
    finally:
        for number, handler in zip(signals, before, strict=True):
            signal.signal(number, handler)


@contextmanager
def every(seconds: float, chore: Callable[[], object]) -> Iterator[None]:
    """Repeat a chore on a thread of its own. An error, such as a full disk, does not end it."""
    stopped = threading.Event()

    def repeat() -> None:
        wait = 0.0
        while not stopped.wait(wait):
            try:
                chore()
                wait = seconds
            except Exception as error:
                is_bug = not isinstance(error, OSError)
                logger.error(
                    "Background work failed and will be tried again: %s", error, exc_info=is_bug
                )
                wait = max(seconds, 5)

    thread = threading.Thread(target=repeat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopped.set()
        thread.join(timeout=5)


@contextmanager
def connected(
    workspace: Workspace,
    client: WebClient,
    identity: Identity,
    app_token: str,
    on_connection: Callable[[], object] = lambda: None,
) -> Iterator[SocketModeHandler]:
    def on_message(_: object, message: dict[str, object], __: str | None) -> None:
        if message.get("type") == "hello":
            on_connection()

    handler = SocketModeHandler(
        build_app(workspace, client, identity, routes()), app_token, ping_interval=5
    )
    if proxy_bypass(urlsplit(client.base_url).netloc):
        handler.client.proxy = None  # the SDK's socket heeds HTTPS_PROXY, but not NO_PROXY
    # The SDK closes a connection between two reads, which by default take only 1 kB of a message.
    handler.client.receive_buffer_size = _BYTES_A_READ
    handler.client.message_listeners.append(on_message)
    try:
        with asking_slack(client, "SLACK_APP_TOKEN"):
            handler.connect()
        yield handler
    finally:
        # What comes now cannot be acked any more. Slack sends an event again.
        handler.client.socket_mode_request_listeners = []
        # The SDK would close the socket first, and only then wait for those who have yet to ack.
        busy, handler.client.message_workers = handler.client.message_workers, ThreadPoolExecutor()
        busy.shutdown()
        handler.close()


@contextmanager
def listening(
    workspace: Workspace, client: WebClient, identity: Identity, signing_secret: str
) -> Iterator[None]:
    address = workspace.config.slack.listen
    app = application(
        workspace.db, build_app(workspace, client, identity, routes()), signing_secret
    )
    with ExitStack() as stack:
        try:
            stack.enter_context(serving(app, address, threads=16))
        except OSError as error:
            raise InputError(f"{address}: {error.strerror}; change listen under [slack]") from None
        yield
