"""The parts of the stand-in, wired together."""

from collections.abc import Sequence

from bot.sandbox.blockkit.elements import Json
from bot.sandbox.delivery import Courier
from bot.sandbox.events import Events
from bot.sandbox.faults import Faults
from bot.sandbox.modals import Modals
from bot.sandbox.responses import Responses
from bot.sandbox.server import LoopbackServer
from bot.sandbox.workspace import Workspace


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
        self.courier = Courier(self.workspace, server, retry_delays, self.faults)
        self.events = Events(self.workspace, self.courier)
        self.modals = Modals(self.workspace)
        self.responses = Responses(self.workspace, self.events, self.faults)
        server.app.router.add_post("/respond/{key}", self.responses.serve)
