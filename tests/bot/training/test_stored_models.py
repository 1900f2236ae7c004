import pickle
from pathlib import Path

import numpy as np
import pytest

from bot.labeler import fitting
from bot.workspace import Workspace
from labeling.errors import InputError
from labeling.intents import Labeler
from labeling.intents.frozen import FrozenLabeler
from storage.db import models
from tests.bot.curating import log
from tests.running import Bot


class Halved:
    """Another encoder: its vectors have another length, and another meaning."""

    name = identity = "halved"

    def __init__(self, encoder):
        self._encoder = encoder

    def encode(self, texts):
        vectors = self._encoder.encode(texts)[:, ::-2]
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


@pytest.fixture
def bot(make_bot):
    bot = make_bot(connect=False)
    log(bot, ["give me a refund now"])
    bot.run("parse")
    return bot


def test_a_changed_encoder_embeds_again_and_the_old_vectors_go(bot, encoder, monkeypatch):
    monkeypatch.setattr("labeling.encoder.load_encoder", lambda _: Halved(encoder))
    bot = Bot(Workspace(bot.workspace.folder), bot.slack)
    assert fitting.current(bot.workspace) is None
    log(bot, ["please block my card now"])
    bot.run("parse")
    for table in ("queries", "suggestions"):
        intents = bot.db.column(f"SELECT intent FROM {table} ORDER BY intent")
        assert intents == ["freeze_card", "refund"]
    bot.run("expire")
    kinds = bot.db.rows("SELECT DISTINCT encoder, length(vector) / 4 FROM vectors")
    assert [tuple(kind) for kind in kinds] == [("halved", 192)]


def test_a_pickle_in_place_of_a_saved_model_is_refused_and_not_run(bot, tmp_path):
    sprung = tmp_path / "sprung"
    labeler = fitting.folder(bot.workspace)
    model = bot.workspace.folder / models.latest(bot.db, "serving").path
    for path in (model, *labeler.iterdir()):
        path.write_bytes(pickle.dumps(Trap(sprung)))
    for load, path in ((FrozenLabeler.load, model), (Labeler.load, labeler)):
        with pytest.raises(InputError, match="not a saved"):
            load(path)
    assert not sprung.exists()
    pickle.loads(model.read_bytes())
    assert sprung.exists()
