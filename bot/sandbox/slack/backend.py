"""The parts of the stand-in, wired together."""

from collections.abc import Sequence

from bot.sandbox.slack.delivery import Transport
from bot.sandbox.slack.events import Events
from bot.sandbox.slack.modals import Modals
from bot.sandbox.slack.refusals import Faults
from bot.sandbox.slack.responses import Responses
from bot.sandbox.slack.server import Json, LoopbackServer
from bot.sandbox.slack.workspace import Workspace


class Backend:
    def __init__(
        self,
        server: LoopbackServer,
        manifest: Json,
        time_limit: float,
        retry_delays: Sequence[float],
    ) -> None:
        self.workspace = Workspace(manifest, server.url, time_limit)
        self.faults = Faults()
        self.transport = Transport(self.workspace, server, retry_delays, self.faults)
        self.events = Events(self.workspace, self.transport)
        self.modals = Modals(self.workspace)
        self.responses = Responses(self.workspace, self.events, self.faults)
        server.app.router.add_post("/respond/{key}", self.responses.serve)
