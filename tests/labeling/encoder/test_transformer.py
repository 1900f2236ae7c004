import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

from labeling.encoder import DEFAULT_ENCODER, INT8, hub, load_encoder
from labeling.encoder.english import is_default
from labeling.errors import InputError
from tests.damage import DAMAGE

pytestmark = pytest.mark.xdist_group("torch")

NAME = DEFAULT_ENCODER.removeprefix(INT8)
TEXTS = [
    "hi",
    "my card has not arrived yet, where is it?",
    "Error 0x80070005 when I run `pip install -e .` on C:\\Users",
    "Где моя карта? 😀",
    "The export stalls after the first page and nothing is logged. " * 40,
]


@pytest.fixture(scope="module")
def one_layer(tmp_path_factory):
    """MiniLM cut down to its first layer, as a folder."""
    load_encoder(NAME)
    folder = tmp_path_factory.mktemp("model") / "one-layer"
    shutil.copytree(hub.model_file(NAME, "config.json").parent, folder)
    edit(folder / "config.json", lambda config: config.update(num_hidden_layers=1))
    weights = load_file(folder / "model.safetensors")
    first = {name: w for name, w in weights.items() if "layer." not in name or "layer.0." in name}
    save_file(first, folder / "model.safetensors", metadata={"format": "pt"})
    return folder


@pytest.fixture
def folder(one_layer, tmp_path, monkeypatch):
    monkeypatch.setattr(hub, "HF_ASSETS_CACHE", tmp_path / "cache")
    return Path(shutil.copytree(one_layer, tmp_path / "model"))


def edit(path, change):
    content = json.loads(path.read_text())
    change(content)
    path.write_text(json.dumps(content))


def load_afresh(name):
    return load_encoder.__wrapped__(str(name))


def test_the_int8_vectors_are_those_of_sentence_transformers(encoder):
    original = load_encoder(NAME)
    assert (original.encode(TEXTS) * encoder.encode(TEXTS)).sum(axis=1).min() > 0.995
    assert original.identity != encoder.identity
    assert original.encode([]).shape == (0, 384)


@pytest.mark.parametrize("prefix", ["", INT8])
def test_a_folders_identity_follows_its_weights_and_not_its_place(folder, monkeypatch, prefix):
    monkeypatch.chdir(folder.parent)
    first = load_afresh(prefix + folder.name)
    assert first.name == f"{prefix}{folder}"
    moved = folder.rename(folder.with_name("moved"))
    assert load_afresh(f"{prefix}{moved}").identity == first.identity

    weights = load_file(moved / "model.safetensors")
    weights["embeddings.LayerNorm.bias"] += 0.5
    save_file(weights, moved / "model.safetensors", metadata={"format": "pt"})
    changed = load_afresh(f"{prefix}{moved}")
    assert changed.identity != first.identity
    assert not np.allclose(changed.encode(TEXTS[:2]), first.encode(TEXTS[:2]), atol=1e-3)


def test_code_in_a_models_folder_is_never_run(folder):
    (folder / "custom.py").write_text(f"open({str(folder / 'ran')!r}, 'w')\nclass Pooling: ...\n")
    edit(folder / "modules.json", lambda modules: modules[1].update(type="custom.Pooling"))
    with pytest.raises(InputError, match="cannot be loaded"):
        load_afresh(folder)
    assert not (folder / "ran").exists()


def test_int8_refuses_a_model_that_it_would_get_wrong(folder):
    edit(folder / "1_Pooling/config.json", lambda modes: modes.update(pooling_mode_cls_token=True))
    with pytest.raises(InputError, match="int8 needs BERT with mean pooling"):
        load_afresh(f"{INT8}{folder}")


@pytest.mark.parametrize("name", ["model.onnx", "words.npy", "tokenizer.json", "facts.json"])
def test_a_damaged_conversion_is_made_again(folder, tmp_path, name):
    load_afresh(f"{INT8}{folder}")
    (path,) = tmp_path.glob(f"cache/autolf/*/{name}")
    whole = path.read_bytes()
    for harm in (DAMAGE["flipped"], DAMAGE["truncated"], DAMAGE["missing"]):
        harm(path)
        load_afresh(f"{INT8}{folder}")
        assert path.read_bytes() == whole


def test_a_conversion_without_checksums_is_used_as_it_is(folder, tmp_path, monkeypatch):
    expected = load_afresh(f"{INT8}{folder}").encode(TEXTS)
    (facts,) = tmp_path.glob("cache/autolf/*/facts.json")
    edit(facts, lambda content: content.pop("crc32"))
    monkeypatch.delattr("labeling.encoder.convert.convert")
    assert np.array_equal(load_afresh(f"{INT8}{folder}").encode(TEXTS), expected)


def test_a_damaged_tokenizer_in_the_models_own_folder_is_named(folder):
    DAMAGE["truncated"](folder / "tokenizer.json")
    with pytest.raises(InputError, match="its files are damaged"):
        load_afresh(f"{INT8}{folder}")


def test_the_default_model_is_known_after_saving_it_again(folder, tmp_path):
    load_encoder(NAME)._model.save(str(tmp_path / "saved"))
    assert is_default(load_afresh(f"{INT8}{tmp_path / 'saved'}"))
    assert not is_default(load_afresh(f"{INT8}{folder}"))
