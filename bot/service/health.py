"""/health and /metrics. They give counts and job names, and never a text."""

import logging
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from wsgiref.types import StartResponse, WSGIEnvironment

from prometheus_client import CollectorRegistry, ProcessCollector, make_wsgi_app
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from bot import jobs
from bot.insight.status import read_status
from bot.jobs.runner import FAILURES_BEFORE_TELLING
from bot.workspace import Workspace
from bot.wsgi import answer, serving
from storage.db import job_queue, outbox

logger = logging.getLogger(__name__)

LEAST_FREE_BYTES = 50 * 2**20

_COUNTS = {
    "queries": "Logged messages",
    "waiting": "Messages waiting for review",
    "approved": "Standing approvals",
    "unparsed": "Messages that the bot has yet to read",
    "set_aside": "Messages that broke a job",
}


class Health(Collector):
    def __init__(self, workspace: Workspace, is_connected: Callable[[], bool]) -> None:
        self._workspace = workspace
        self._is_connected = is_connected
        self._server: ExitStack | None = None
        self._has_warned = False
        registry = CollectorRegistry()
        registry.register(self)
        ProcessCollector(registry=registry)
        self._metrics = make_wsgi_app(registry)

    def listen(self) -> None:
        """Call it again and again: whoever has the port now may let go of it."""
        address = self._workspace.config.health_address
        if self._server or not address:
            return
        server = ExitStack()
        try:
            server.enter_context(serving(self._answer, address, threads=2))
            self._server = server
        except OSError as error:
            if not self._has_warned:
                logger.warning("No health endpoint on %s for now: %s", address, error.strerror)
            self._has_warned = True

    def close(self) -> None:
        if self._server:
            self._server.close()

    def collect(self) -> Iterator[GaugeMetricFamily]:
        status = read_status(self._workspace)
        for name, meaning in _COUNTS.items():
            yield GaugeMetricFamily(f"autolf_{name}", meaning, status[name])
        waiting = outbox.count(self._workspace.db)
        yield GaugeMetricFamily("autolf_outbox", "Posts waiting to go to Slack", waiting)
        yield GaugeMetricFamily("autolf_connected", "Slack can reach it", self._is_connected())
        yield GaugeMetricFamily("autolf_disk_free_bytes", "In the bot's folder", self._free_bytes())
        failures = GaugeMetricFamily("autolf_job_failures", "In a row", labels=["name"])
        successes = GaugeMetricFamily(
            "autolf_job_last_success_timestamp_seconds", "Zero if never", labels=["name"]
        )
        for record in self._records():
            failures.add_metric([record.name], record.failures)
            successes.add_metric([record.name], record.succeeded_at or 0)
        yield from (failures, successes)

    def _answer(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if environ["PATH_INFO"] == "/metrics":
            return self._metrics(environ, start_response)
        if environ["PATH_INFO"] != "/health":
            return answer(start_response, "404 Not Found", "There are /health and /metrics.")
        if problems := "\n".join(self._problems()):
            return answer(start_response, "503 Service Unavailable", problems)
        return answer(start_response, "200 OK", "ok")

    def _problems(self) -> Iterator[str]:
        if not self._is_connected():
            yield "not connected to Slack"
        if self._free_bytes() < LEAST_FREE_BYTES:
            yield "the disk is nearly full"
        if self._workspace.db.last_failure:
            yield "the last write to the database failed"
        for record in self._records():
            if record.failures >= FAILURES_BEFORE_TELLING:
                yield f"the {record.name} job keeps failing"

    def _records(self) -> list[job_queue.JobRecord]:
        return [job_queue.record_of(self._workspace.db, job) for job in jobs.BY_NAME]

    def _free_bytes(self) -> int:
        return shutil.disk_usage(self._workspace.folder).free
