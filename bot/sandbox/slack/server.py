"""An aiohttp application on a loopback port, served from a background thread."""

import asyncio
import os
import socket
import threading
from collections.abc import Coroutine
from typing import Any, Self, TypeVar

from aiohttp import web
from aiohttp.typedefs import Handler

from labeling.errors import InputError

T = TypeVar("T")

LOOPBACK_NAMES = ("127.0.0.1", "localhost")
_MAX_REQUEST_BYTES = 64 * 2**20


@web.middleware
async def _refuse_other_sites(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Any page open in the user's browser can reach loopback, directly or by DNS rebinding."""
    own_origin = f"http://{request.host}"
    if (
        request.host.partition(":")[0] not in LOOPBACK_NAMES
        or request.headers.get("Origin", own_origin) != own_origin
    ):
        raise web.HTTPForbidden(text="The sandbox answers only its own page on this machine.")
    return await handler(request)


Json = dict[str, Any]


class LoopbackServer:
    """Add routes to `app`, then enter. Port 0 takes a free port."""

    def __init__(self, port: int = 0) -> None:
        try:
            self._socket = socket.create_server(("127.0.0.1", port))
        except OSError as error:
            cause = os.strerror(error.errno or 0)
            raise InputError(f"Cannot listen on port {port}: {cause}.") from error
        self.url = f"http://127.0.0.1:{self._socket.getsockname()[1]}"
        self.app = web.Application(
            middlewares=[_refuse_other_sites], client_max_size=_MAX_REQUEST_BYTES
        )
        self.loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self.loop.run_forever, name="sandbox", daemon=True)

    def run(self, coroutine: Coroutine[Any, Any, T]) -> T:
        """Run on the server's thread and wait for the result."""
        return asyncio.run_coroutine_threadsafe(coroutine, self.loop).result()

    def __enter__(self) -> Self:
        self._thread.start()
        self.run(self._start())
        return self

    def __exit__(self, *exception: object) -> None:
        self.run(self._stop())
        self.loop.call_soon_threadsafe(self.loop.stop)
        self._thread.join()
        self.loop.close()

    async def _start(self) -> None:
        self._runner = web.AppRunner(self.app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.SockSite(self._runner, self._socket).start()

    async def _stop(self) -> None:
        await self._runner.cleanup()
        unfinished = asyncio.all_tasks() - {asyncio.current_task()}
        for task in unfinished:
            task.cancel()
        await asyncio.gather(*unfinished, return_exceptions=True)
