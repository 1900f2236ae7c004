"""Getting payloads to the app, over Socket Mode or signed HTTP, and timing its acks."""

import asyncio
import json
import secrets
import time
import uuid
from collections import deque
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal
from urllib.parse import urlencode

import aiohttp
from aiohttp import web
from slack_sdk.signature import SignatureVerifier

from bot.sandbox.slack.refusals import Faults, Refusal
from bot.sandbox.slack.server import Json, LoopbackServer
from bot.sandbox.slack.workspace import APP_ID, SIGNING_SECRET, Workspace

Kind = Literal["events_api", "slash_commands", "interactive"]
OnReply = Callable[[Json], None]

_MAX_CONNECTIONS = 10
_MAX_FRAME_BYTES = 20_480


@dataclass(eq=False)
class Delivery:
    """One payload on its way to the app. An event's fields go on changing while it is retried."""

    kind: Kind
    payload: Json = field(repr=False)
    retry: int = 0
    """The retry number of the latest try."""
    tries: int = 0
    acked: bool = False
    seconds: float | None = None
    """From sending to the ack."""
    reply: Json = field(default_factory=dict)
    error: str | None = None

    @property
    def name(self) -> str:
        inner = self.payload.get("event", self.payload)
        return inner.get("command") or inner["type"]


class Transport:
    def __init__(
        self,
        workspace: Workspace,
        server: LoopbackServer,
        retry_delays: Sequence[float],
        faults: Faults,
    ) -> None:
        self.workspace = workspace
        self.request_url: str | None = None
        self.sockets: deque[web.WebSocketResponse] = deque()
        self.under_way: set[Delivery] = set()
        self._server = server
        self._faults = faults
        self._retry_delays = retry_delays
        self._tickets: set[str] = set()
        self._replaced: list[web.WebSocketResponse] = []
        self._connected = asyncio.Event()
        self._awaited: dict[str, tuple[web.WebSocketResponse, asyncio.Future[Json]]] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        server.app.router.add_get("/link", self._serve_socket)
        server.app.cleanup_ctx.append(self._http_session)

    def send(
        self, kind: Kind, payload: Json, on_reply: OnReply | None = None, retry: int = 0
    ) -> Delivery:
        """Start a delivery, from any thread. `on_reply` runs as the ack arrives, and may refuse."""
        delivery = Delivery(kind, payload, retry)
        self.under_way.add(delivery)
        self._server.loop.call_soon_threadsafe(self._start, delivery, on_reply)
        return delivery

    def wait(self, delivery: Delivery) -> Delivery:
        """Until the first try is acked or has failed."""
        with self.workspace.lock:
            self.workspace.lock.wait_for(lambda: delivery.tries or delivery not in self.under_way)
        return delivery

    def new_socket_url(self) -> str:
        ticket = secrets.token_hex(8)
        self._tickets.add(ticket)
        return f"{self.workspace.url.replace('http', 'ws', 1)}/link?ticket={ticket}"

    async def disconnect(self, reason: str | None) -> None:
        """With a reason, ask the app to reconnect; without, just hang up."""
        for socket in list(self.sockets):
            self._retire(socket)
            if reason:
                self._replaced.append(socket)
                await socket.send_json({"type": "disconnect", "reason": reason})
            else:
                await socket.close()

    def _start(self, delivery: Delivery, on_reply: OnReply | None) -> None:
        task = asyncio.create_task(self._deliver(delivery, on_reply))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _deliver(self, delivery: Delivery, on_reply: OnReply | None) -> None:
        try:
            await self._try(delivery, on_reply)
            delays = self._retry_delays[delivery.retry :] if "event" in delivery.payload else ()
            for delay in delays:
                if delivery.acked:
                    break
                await asyncio.sleep(delay)
                delivery.retry += 1
                await self._try(delivery, on_reply)
        finally:
            with self.workspace.changing():
                self.under_way.discard(delivery)

    async def _try(self, delivery: Delivery, on_reply: OnReply | None) -> None:
        try:
            reply = await (self._post if self.request_url else self._push)(delivery)
            if self._faults.loses_acks:
                raise ConnectionError
            if self._faults.ack_seconds:
                await asyncio.sleep(self._faults.ack_seconds)
            with self.workspace.changing():
                delivery.acked, delivery.reply, delivery.error = True, reply, None
                if on_reply:
                    on_reply(reply)
        except (ConnectionError, aiohttp.ClientConnectionError):
            delivery.error = "connection_failed"
        except TimeoutError:
            detail = f"no ack within {self.workspace.time_limit} s"
            self._refuse(delivery, Refusal("operation_timeout", detail))
        except Refusal as refusal:
            self._refuse(delivery, refusal)
        with self.workspace.changing():
            delivery.tries += 1

    def _refuse(self, delivery: Delivery, refusal: Refusal) -> None:
        delivery.error = refusal.error
        self.workspace.record(refusal, f"ack of {delivery.name}")

    async def _push(self, delivery: Delivery) -> Json:
        socket = await self._next_socket()
        envelope_id = str(uuid.uuid4())
        envelope: Json = {
            "envelope_id": envelope_id,
            "type": delivery.kind,
            "payload": delivery.payload,
            "accepts_response_payload": delivery.kind != "events_api",
        }
        if delivery.kind == "events_api":
            envelope["retry_attempt"] = delivery.retry
            envelope["retry_reason"] = "timeout" if delivery.retry else ""
        ack: asyncio.Future[Json] = self._server.loop.create_future()
        self._awaited[envelope_id] = socket, ack
        started = time.monotonic()
        try:
            async with asyncio.timeout(self.workspace.time_limit):
                await socket.send_json(envelope)
                reply = await ack
        finally:
            del self._awaited[envelope_id]
        delivery.seconds = time.monotonic() - started
        return reply

    async def _next_socket(self) -> web.WebSocketResponse:
        """Connections take turns. An app that is reconnecting gets a moment to do so."""
        try:
            async with asyncio.timeout(self.workspace.time_limit):
                while not self.sockets:
                    await self._connected.wait()
        except TimeoutError:
            raise ConnectionError from None
        self.sockets.rotate()
        return self.sockets[0]

    async def _serve_socket(self, request: web.Request) -> web.WebSocketResponse:
        ticket = request.query.get("ticket", "")
        if ticket not in self._tickets or len(self.sockets) >= _MAX_CONNECTIONS:
            self.workspace.record(Refusal("invalid_ticket"), "Socket Mode")
            raise web.HTTPUnauthorized
        self._tickets.remove(ticket)
        socket = web.WebSocketResponse(compress=False, timeout=0.1, max_msg_size=0)
        await socket.prepare(request)
        hello = {"num_connections": len(self.sockets) + 1, "connection_info": {"app_id": APP_ID}}
        await socket.send_json({"type": "hello", **hello})
        if self._replaced:
            await self._replaced.pop().close()
        with self.workspace.changing():
            self.sockets.append(socket)
        self._connected.set()
        try:
            async for frame in socket:
                if frame.type is not aiohttp.WSMsgType.TEXT:
                    continue
                if (size := len(frame.data.encode())) > _MAX_FRAME_BYTES:
                    await self._hang_up_on(socket, frame.json(), size)
                    break
                self._take_ack(frame.json())
        finally:
            self._retire(socket)
            for carrier, ack in self._awaited.values():
                if carrier is socket and not ack.done():
                    ack.set_exception(ConnectionError())
        return socket

    async def _hang_up_on(self, socket: web.WebSocketResponse, frame: Json, size: int) -> None:
        self._retire(socket)
        refusal = Refusal("message_too_big", f"{size:,} bytes in one frame")
        if ack := self._awaiting(frame):
            ack.set_exception(refusal)
        else:
            self.workspace.record(refusal, "Socket Mode")
        await socket.close(code=aiohttp.WSCloseCode.MESSAGE_TOO_BIG)

    def _awaiting(self, frame: Json) -> asyncio.Future[Json] | None:
        _, ack = self._awaited.get(frame.get("envelope_id", ""), (None, None))
        return ack if ack and not ack.done() else None

    def _take_ack(self, frame: Json) -> None:
        if ack := self._awaiting(frame):
            ack.set_result(frame.get("payload") or {})

    def _retire(self, socket: web.WebSocketResponse) -> None:
        with self.workspace.changing():
            if socket in self.sockets:
                self.sockets.remove(socket)
        if not self.sockets:
            self._connected.clear()

    async def _http_session(self, app: web.Application) -> AsyncIterator[None]:
        async with aiohttp.ClientSession() as self._session:
            yield

    async def _post(self, delivery: Delivery) -> Json:
        body, headers = _signed_request(delivery)
        started = time.monotonic()
        async with (
            asyncio.timeout(self.workspace.time_limit),
            self._session.post(
                str(self.request_url), data=body, headers=headers, allow_redirects=False
            ) as response,
        ):
            text = await response.text()
        if response.status != 200:
            raise Refusal("http_error", f"status {response.status}")
        delivery.seconds = time.monotonic() - started
        if not text:
            return {}
        return json.loads(text) if response.content_type == "application/json" else {"text": text}


def _signed_request(delivery: Delivery) -> tuple[str, dict[str, str]]:
    content_type = "application/x-www-form-urlencoded"
    if delivery.kind == "events_api":
        body, content_type = json.dumps(delivery.payload), "application/json"
    elif delivery.kind == "slash_commands":
        body = urlencode(delivery.payload)
    else:
        body = urlencode({"payload": json.dumps(delivery.payload)})
    now = str(int(time.time()))
    signature = SignatureVerifier(SIGNING_SECRET).generate_signature(timestamp=now, body=body)
    headers = {
        "Content-Type": content_type,
        "X-Slack-Request-Timestamp": now,
        "X-Slack-Signature": str(signature),
    }
    if delivery.retry:
        headers["X-Slack-Retry-Num"] = str(delivery.retry)
        headers["X-Slack-Retry-Reason"] = "http_timeout"
    return body, headers
