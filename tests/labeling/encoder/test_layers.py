import numpy as np

from labeling.encoder.layers import MemoLayers


def test_a_memo_keeps_the_texts_last_asked_for_and_gives_the_encoders_own_vectors(
    encoder, monkeypatch
):
    layers, vectors = encoder.encode_layers(["a", "b", "c", "a"]), encoder.encode(["c", "a"])
    tokenised, tokenise = [], encoder._tokenise
    monkeypatch.setattr(encoder, "_tokenise", lambda t: tokenised.extend(t) or tokenise(t))
    memo = MemoLayers(encoder, capacity=2)
    assert np.array_equal(memo.encode_layers(["a", "b", "c", "a"]), layers)
    assert np.array_equal(memo.encode(["c", "a"]), vectors)
    assert memo.encode([]).shape == (0, 384)
    assert tokenised == ["a", "b", "c"]
    assert np.array_equal(memo.encode_layers(["b"]), layers[1:2])
    assert tokenised == ["a", "b", "c", "b"]
