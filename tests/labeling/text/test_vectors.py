"""What autolf computes itself, to spare an import, is what scikit-learn computes."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import normalize

from labeling.text.hashing import rarity_of, tf_idf
from labeling.text.vectors import most_similar, shares, unit_length


@pytest.fixture(params=range(3))
def counts(request):
    drawn = np.random.default_rng(request.param).poisson(0.4, (30, 20)).astype(np.float32)
    drawn[[0, 7, -1]] = 0
    return drawn


@pytest.mark.parametrize(("scale", "norm"), [(unit_length, "l2"), (shares, "l1")])
def test_dense_and_sparse_rows_are_scaled_alike_and_left_unchanged(counts, scale, norm):
    expected, dense, compressed = normalize(counts, norm), counts.copy(), sparse.csr_array(counts)
    assert scale(dense) == pytest.approx(expected, abs=1e-6)
    assert scale(compressed).toarray() == pytest.approx(expected, abs=1e-6)
    assert (dense == counts).all()
    assert (compressed.toarray() == counts).all()


@pytest.mark.parametrize("by_rarity", [True, False])
def test_tf_idf_is_scikit_learns(counts, by_rarity):
    counts = sparse.csr_array(counts)
    expected = TfidfTransformer(sublinear_tf=True, use_idf=by_rarity).fit_transform(counts)
    found = tf_idf(counts, rarity_of(counts) if by_rarity else None)
    assert found.toarray() == pytest.approx(expected.toarray(), abs=1e-6)


def test_nothing_is_most_similar_among_no_rows():
    vectors = np.eye(3)
    assert most_similar(vectors, vectors[::-1])[0].tolist() == [2, 1, 0]
    assert most_similar(vectors, vectors[:0])[0].tolist() == [-1, -1, -1]
