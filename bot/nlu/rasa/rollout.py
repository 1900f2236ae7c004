"""Getting a server to answer with a model.

If it is not seen to, its file is taken back. A rollback insists, and leaves the file in place: the
bad model may be the very reason that the server is down.
"""

import shutil
import time
from contextlib import suppress
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from bot.nlu.interface import Model, NLUUnavailable
from bot.nlu.rasa.models import copy_model
from bot.nlu.rasa.server import RasaServer, ServerRefused
from bot.nlu.rasa.settings import RasaSettings
from labeling.errors import InputError

_POLL_SECONDS = 0.5
_MINUTES_AFTER_ACCEPTING = 1


def swap(
    server: RasaServer, model: Model, project: Path, settings: RasaSettings, *, insist: bool
) -> None:
    """The model goes into the server's folder as its newest, so that a restart keeps it."""
    folder = project / settings.models
    placed = folder / f"autolf-{model.id}.tar.gz"
    as_seen = str(PurePosixPath(settings.models_on_server or folder, placed.name))
    copy_model(model.path, placed)
    try:
        _load(server, model, as_seen, settings.deploy_minutes)
    except InputError as error:
        if insist:
            raise InputError(f"{error} A restart will load {placed}.") from None
        placed.unlink()
        raise
    for earlier in set(folder.glob("autolf-*.tar.gz")) - {placed}:
        earlier.unlink()


def publish(
    server: RasaServer, model: Model, project: Path, settings: RasaSettings, *, insist: bool
) -> None:
    """Replace the file that the servers pull."""
    target, minutes = project / (settings.publish_to or ""), settings.deploy_minutes
    not_pulled = f"The server has not pulled {target} within {minutes:g} minutes"
    with TemporaryDirectory() as folder:
        earlier = Path(shutil.copy(target, folder)) if target.exists() else None
        copy_model(model.path, target)
        if _comes_to_serve(server, model, minutes):
            return
        if insist:
            raise InputError(f"{not_pulled}; that file now holds the earlier model.")
        if earlier:
            copy_model(earlier, target)
        else:
            target.unlink()
    raise InputError(
        f"{not_pulled}, so that file is as it was. "
        "Check that `models: url:` leads to it, and that the web server sends an ETag."
    )


def _load(server: RasaServer, model: Model, path: str, minutes: float) -> None:
    try:
        server.load(path, minutes * 60)
    except NLUUnavailable as error:
        status = error.status if isinstance(error, ServerRefused) else None
        if status == 400:
            raise InputError(
                f"The server could not load {path}, and the old model stays live. If it sees "
                "that folder under another name, set models_on_server under [rasa]."
            ) from None
        # Loading blocks the server, which may outlast the connection or a proxy's patience.
        if status not in (None, 502, 503, 504):
            raise
        if not _comes_to_serve(server, model, minutes):
            raise InputError(
                f"The server has not reported the model within {minutes:g} minutes."
            ) from None
    else:
        if not _comes_to_serve(server, model, min(minutes, _MINUTES_AFTER_ACCEPTING)):
            raise InputError(
                "The server accepted the model but still reports another. With `models: url:` in "
                'endpoints.yml it ignores a swap; use deploy = "publish".'
            )


def _comes_to_serve(server: RasaServer, model: Model, minutes: float) -> bool:
    deadline = time.monotonic() + minutes * 60
    while True:
        with suppress(NLUUnavailable):
            if server.model_id() == model.id:
                return True
        if time.monotonic() > deadline:
            return False
        time.sleep(_POLL_SECONDS)
