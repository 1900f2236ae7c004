import json

import numpy as np
from safetensors.numpy import save_file

from labeling.models import saved

FACTS = {"intents": ["greet", "退款"], "sure": 0.75}
ARRAYS = {"weights": np.arange(6, dtype="f4").reshape(2, 3).T, "none": np.zeros((0, 3), bool)}


def is_whole(facts, arrays):
    return (facts, arrays.keys()) == (FACTS, ARRAYS.keys()) and all(
        np.array_equal(arrays[name], array) and arrays[name].dtype == array.dtype
        for name, array in ARRAYS.items()
    )


def test_no_flipped_bit_changes_what_is_loaded(tmp_path):
    path = tmp_path / "thing"
    saved.save(path, "thing", 1, FACTS, ARRAYS)
    assert is_whole(*saved.load(path, "thing", 1))
    whole = path.read_bytes()
    for bit in range(len(whole) * 8):
        content = bytearray(whole)
        content[bit // 8] ^= 1 << bit % 8
        path.write_bytes(content)
        try:
            assert is_whole(*saved.load(path, "thing", 1))
        except saved.Unusable as error:
            assert str(path) in str(error)


def test_a_file_without_a_checksum_loads(tmp_path):
    header = json.dumps({"kind": "thing", "version": 1, "facts": FACTS})
    arrays = {name: np.ascontiguousarray(array) for name, array in ARRAYS.items()}
    save_file(arrays, tmp_path / "thing", metadata={"autolf": header})
    assert is_whole(*saved.load(tmp_path / "thing", "thing", 1))
