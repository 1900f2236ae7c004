import os
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import numpy as np
import pytest
from huggingface_hub.constants import HF_ASSETS_CACHE

from labeling.cores import usable_cores
from labeling.encoder import (
    DEFAULT_ENCODER,
    MULTILINGUAL_ENCODER,
    MemoEncoder,
    encoder_for,
    load_encoder,
)
from labeling.encoder import int8 as int8_module
from tests.support import ROOT

WORDS = ["my", "card", "was", "lost", "refund", "how", "do", "I", "top", "up", "€20", "?", "vpn"]
RANDOM = np.random.default_rng(0)
TEXTS = [" ".join(RANDOM.choice(WORDS, RANDOM.integers(1, 9))) for _ in range(120)]


def test_a_vector_is_the_same_alone_in_a_batch_and_on_threads(encoder, monkeypatch):
    alone = np.vstack([encoder.encode([text]) for text in TEXTS])
    assert np.array_equal(encoder.encode(TEXTS), alone)
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    monkeypatch.setattr(int8_module, "_TEXTS_A_ROUND", 50)
    assert np.array_equal(encoder.encode(TEXTS[::-1])[::-1], alone)


def test_a_processor_without_vnni_gets_the_same_vectors(encoder, monkeypatch):
    monkeypatch.setattr(int8_module, "overflows", lambda probe: True)
    widened = load_encoder.__wrapped__()
    assert np.array_equal(widened.encode(TEXTS[:20]), encoder.encode(TEXTS[:20]))


def test_the_last_layer_is_the_vector_and_the_others_differ(encoder):
    layers = encoder.encode_layers(TEXTS[:5] * 2)
    assert layers.shape == (10, 6, 384)
    layers /= np.linalg.norm(layers, axis=2, keepdims=True)
    assert np.allclose(layers[:, -1], encoder.encode(TEXTS[:5] * 2), atol=1e-6)
    assert not np.allclose(layers[:, 0], layers[:, -1], atol=0.01)


def test_the_identity_is_pinned_to_these_vectors(encoder):
    """If this fails after a change to the conversion, raise both of its versions."""
    assert encoder.identity.startswith("int8-1-")
    assert encoder.encode(["my card is lost"])[0, :6] == pytest.approx(
        [-0.045, 0.022, -0.005, 0.041, 0.006, 0.009], abs=0.008
    )


def test_any_text_gives_a_unit_vector(encoder):
    vectors = encoder.encode(["", " ", "\ud83d", "\0", "😀", "word " * 1_000_000, "a" * 40_000])
    assert vectors.dtype == np.float32
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1)
    assert encoder.encode([]).shape == (0, 384)


def test_a_text_is_encoded_once_in_a_call_and_with_a_memo_once_in_all(encoder, monkeypatch):
    expected, tokenised, tokenise = encoder.encode(["b", "c", "a"]), [], encoder._tokenise
    monkeypatch.setattr(encoder, "_tokenise", lambda t: tokenised.extend(t) or tokenise(t))
    encoder.encode(["a", "a ", "a"])
    assert tokenised == ["a"]
    memo = MemoEncoder(encoder, capacity=2)
    memo.encode(["a", "b", "c"])
    assert np.array_equal(memo.encode(["b", "c", "a"]), expected)
    assert tokenised == ["a", "a", "b", "c", "c"]


def test_the_multilingual_encoder_matches_a_text_with_its_translation():
    assert (encoder_for(None), encoder_for("en_GB")) == (DEFAULT_ENCODER, DEFAULT_ENCODER)
    encoder = load_encoder(encoder_for("ru"))
    english = encoder.encode(["I lost my card", "What is the weather?", "Book a meeting room"])
    others = encoder.encode(["Ich habe meine Karte verloren", "Какая погода?", "预订会议室"])
    assert encoder.name == MULTILINGUAL_ENCODER
    assert (english @ others.T).argmax(axis=1).tolist() == [0, 1, 2]
    assert np.diag(english @ others.T).min() > 0.7


@pytest.mark.parametrize(("setting", "threads"), [("3", 3), ("5,2", 5)])
def test_omp_num_threads_sets_the_threads(monkeypatch, setting, threads):
    monkeypatch.setenv("OMP_NUM_THREADS", setting)
    assert usable_cores() == threads


@pytest.fixture
def broken_hub():
    class Refusing(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.server.requests.append(self.path)
            self.send_error(403)

        do_GET = do_HEAD

    with HTTPServer(("127.0.0.1", 0), Refusing) as server:
        server.requests = []
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def encode_in_a_process(hub, home, **more):
    program = (
        "import sys; from labeling.encoder import load_encoder; load_encoder().encode(['hi']);"
        "assert not {'torch', 'onnx', 'sklearn'} & set(sys.modules)"
    )
    environment = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
    environment |= {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_HOME": str(home)}
    environment |= {"HF_HUB_DISABLE_TELEMETRY": "1", **more}
    command = [sys.executable, "-c", program]
    return subprocess.run(command, env=environment, cwd=ROOT, capture_output=True, text=True)


def test_once_downloaded_it_needs_neither_the_hub_nor_torch(encoder, broken_hub, tmp_path):
    done = encode_in_a_process(broken_hub, tmp_path, HF_ASSETS_CACHE=HF_ASSETS_CACHE)
    assert (done.returncode, done.stderr, broken_hub.requests) == (0, "", [])


def test_without_the_hub_the_first_use_says_what_to_do(broken_hub, tmp_path):
    message = encode_in_a_process(broken_hub, tmp_path).stderr.splitlines()[-1]
    assert "the language model sentence-transformers/all-MiniLM-L6-v2 cannot be" in message
    assert "Hugging Face hub. Check that it can be reached" in message
    assert broken_hub.requests
    assert not list(tmp_path.glob("assets/autolf/*"))
