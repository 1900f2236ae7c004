"""Which logged texts have the words, and which mean much the same."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

import numpy as np

from bot.workspace import Workspace
from labeling.batches import batched
from labeling.progress import track
from storage.db import Database, search, search_index
from storage.db.search import Filters

_LEAST_SIMILARITY = 0.4
# At that similarity 37% of two vectors' signs differ, give or take 2.5.
_MOST_SIGNS_DIFFERING = 0.42
_CANDIDATES = 2_000


def by_words(db: Database, words: str, filters: Filters) -> Iterator[list[int]]:
    """Newest first. Each list, which may be empty, takes a few milliseconds."""
    return (search.narrowed(db, ids, filters) for ids in search_index.with_words(db, words))


def first(chunks: Iterable[list[int]], count: int) -> list[int]:
    return list(islice(chain.from_iterable(chunks), count))


def catch_up(db: Database) -> None:
    if search_index.is_behind(db):
        for _ in track(search_index.catching_up(db), "Preparing the search"):
            pass


def by_meaning(workspace: Workspace, words: str, filters: Filters, embed_newest: int) -> list[int]:
    """The closest first, without those that have the words.

    Jobs embed texts as they arrive. Of the newest `embed_newest`, this embeds any that they lack.
    """
    db, encoder = workspace.db, workspace.encoder
    if missing := search_index.without_vectors(db, encoder.identity, embed_newest):
        for texts in track(list(batched(missing, 500)), "Reading new messages"):
            encoder.encode(texts)
    catch_up(db)
    [wanted] = encoder.encode([words])
    passing = (
        search.narrowed(db, search_index.lacking_words(db, words, ids), filters)
        for ids in batched(_by_signs(db, wanted), _CANDIDATES)
    )
    vectors = search_index.vectors_of(db, encoder.identity, first(passing, _CANDIDATES))
    similarity = {
        text_id: float(np.frombuffer(vector, np.float32) @ wanted)
        for text_id, vector in vectors.items()
        if len(vector) == wanted.nbytes
    }
    close = [text_id for text_id, value in similarity.items() if value >= _LEAST_SIMILARITY]
    return sorted(close, key=lambda text_id: -similarity[text_id])


def _by_signs(db: Database, wanted: np.ndarray) -> list[int]:
    """The texts that may be close enough, the likeliest first."""
    signs = np.frombuffer(search_index.signs_of(wanted.tobytes()), np.uint8)
    ids, distances = [np.empty(0, int)], [np.empty(0, int)]
    for some, bits in search_index.sign_bits(db, len(signs)):
        differing = np.bitwise_count(np.frombuffer(bits, np.uint8).reshape(len(some), -1) ^ signs)
        distance = differing.sum(axis=1, dtype=int)
        is_near = distance <= _MOST_SIGNS_DIFFERING * len(wanted)
        ids.append(np.array(some)[is_near])
        distances.append(distance[is_near])
    return np.concatenate(ids)[np.argsort(np.concatenate(distances), kind="stable")].tolist()
