"""A Rasa server that misbehaves on request, and model files to go with it."""

import io
import json
import tarfile
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from bot.nlu.interface import Model
from bot.nlu.rasa.models import read_archive
from storage.rasa.assistant import read_assistant
from tests.rasa import OFFICE, TOKEN


def model_file(path, model_id, *, like=None, has_dialogue=True, intents=("greet",)):
    """With `like`, a real model under another id; otherwise only the metadata."""
    path.parent.mkdir(parents=True, exist_ok=True)
    metadata = {"core_target": "select_prediction" if has_dialogue else None}
    metadata["domain"] = {"intents": list(intents)}
    with tarfile.open(path, "w:gz") as archive:
        if like:
            with tarfile.open(like) as original:
                metadata = json.load(original.extractfile("metadata.json"))
                for member in original:
                    if member.name != "metadata.json":
                        archive.addfile(member, original.extractfile(member))
        content = json.dumps(metadata | {"model_id": model_id}).encode()
        member = tarfile.TarInfo("metadata.json")
        member.size = len(content)
        archive.addfile(member, io.BytesIO(content))
    return Model(model_id, path)


def trains(folder):
    """A `rasa` command that yields a model of the office assistant."""
    intents = read_assistant(OFFICE, None).declared_intents
    model = model_file(folder / "trained.tar.gz", "trained", intents=intents).path
    return f"mkdir -p models; cp {model} models/candidate.tar.gz; true"


@contextmanager
def listening(handler):
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


class StandIn:
    def __init__(self):
        self.url = None
        self.model_id = "old"
        self.swaps = []
        self.on_swap = self.load
        self.on_parse = lambda text: 200
        self.blocked_until = 0

    def load(self, path):
        if not Path(path).exists():
            return 400
        self.model_id = read_archive(Path(path)).model_id
        return 204

    def answer(self, path, body):
        if time.monotonic() < self.blocked_until:
            return 504, {}
        if path == "/model":
            self.swaps.append(body["model_file"])
            return self.on_swap(body["model_file"]), None
        if path == "/model/parse":
            return self.on_parse(body["text"]), {"intent": {"name": "greet", "confidence": 0.5}}
        if path == "/model/predict":
            return 200, {"scores": [{"action": "utter_greet", "score": 1}]}
        return 200, {"model_id": self.model_id}

    def handler(self):
        stand_in = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                path, _, query = self.path.partition("?")
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"] or 0)) or "0")
                has_token = query == f"token={TOKEN}"
                status, reply = stand_in.answer(path, body) if has_token else (401, {})
                with suppress(ConnectionError):
                    self.send_response(status)
                    self.end_headers()
                    self.wfile.write(json.dumps(reply).encode() if reply else b"")

            do_POST = do_PUT = do_GET

            def log_message(self, *_):
                pass

        return Handler
