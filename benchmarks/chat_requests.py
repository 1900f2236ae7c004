"""Finding and grouping improvement requests in chat. `--rebuild` fits the shipped weights."""

import time
from collections.abc import Sequence
from itertools import combinations, compress
from pathlib import Path
from random import Random
from typing import Any

import click
import numpy as np
import yaml
from scipy import sparse

from labeling.encoder import MemoEncoder, load_encoder
from labeling.models.linear import Linear, fit_logistic
from labeling.patterns.feedback import WEIGHTS, FeedbackModel, Sentences
from labeling.patterns.grouping import SAME, group_requests
from labeling.patterns.requests import RequestDetector
from storage.formats.rows import read_rows
from storage.formats.slack_markup import plain_text

WRITTEN = Path(__file__).with_name("data")
TUNING_MESSAGES = 6000
"""The replay's first messages were looked at while choosing settings; the rest are the test."""


def written(name: str) -> Any:
    return yaml.safe_load((WRITTEN / f"{name}.yml").read_bytes())


def filled_frames() -> Sequence[tuple[str, str]]:
    """Pairs of a kind and a sentence."""
    frames, rng = written("feedback_frames"), Random(0)
    return [
        (kind, frame.format(thing=thing, act=act))
        for kind in ("request", "other")
        for frame in frames[kind]
        for thing, act in zip(*(rng.sample(frames[k], 8) for k in ("thing", "act")), strict=True)
    ]


def rebuild(chat: Path) -> None:
    """Model-written sentences label public talk and issues, and the model learns from all three."""
    encoder = load_encoder()
    lines = [(kind, s) for kind, block in written("feedback").items() for s in block.splitlines()]
    own = Sentences([sentence for _, sentence in lines])
    own_features = own.features(encoder)[own.starts]
    is_request, is_defect = (
        np.array([k == kind for k, _ in lines]) for kind in ("request", "defect")
    )
    first = fit_logistic(own_features, is_request.astype(int), 2, c=10)

    def asks(sentences: Sentences, features: sparse.csr_array, least: float) -> np.ndarray:
        likely = first.probabilities(features)[:, 1] >= least
        return likely & sentences.fired["request"].any(axis=1)

    logs = [*read_rows(chat / "buglistener/dialogs.jsonl")]
    # The racket log is part of the replay on which the detector is measured.
    logs += [log for log in read_rows(chat / "slack_gold/logs.jsonl") if log["id"] != "racket"]
    talk = Sentences([m["text"] for log in logs for m in log.sequence("messages")])
    ordinary = talk.features(encoder)
    ordinary = ordinary[np.flatnonzero(~asks(talk, ordinary, 0.8))]

    issues = read_rows(chat / "nlbse24/train.jsonl")
    bodies = [row.text("body", None)[:1500] for row in issues if row["label"] == "feature"]
    wishes = Sentences(bodies)
    wish_features = wishes.features(encoder)
    asking = np.flatnonzero(asks(wishes, wish_features, 0.5))
    # Sentences of an issue template come back in many issues.
    _, rows, counts = np.unique(
        [wishes.verbatim[row] for row in asking], return_index=True, return_counts=True
    )
    asking = asking[rows[counts == 1]]

    kinds, sentences = zip(*filled_frames(), strict=True)
    framed = Sentences(sentences)

    sizes = [len(lines), len(kinds), len(asking), ordinary.shape[0]]
    blocks = [
        own_features,
        framed.features(encoder)[framed.starts],
        wish_features[asking],
        ordinary,
    ]
    requests = fit_logistic(
        sparse.vstack(blocks),
        np.concatenate([is_request, np.equal(kinds, "request"), np.repeat([1, 0], sizes[2:])]),
        2,
        c=3,
        sample_weight=np.repeat([10.0, 2.0, 2.0, 1.0], sizes),
    )
    defects = fit_logistic(own_features, is_defect.astype(int), 2, c=10)
    both = Linear(
        np.column_stack([requests.weights[:, 1], defects.weights[:, 1]]),
        np.array([requests.bias[1], defects.bias[1]]),
    )
    FeedbackModel(encoder, both, ordinary.mean(axis=0)).save(WEIGHTS)
    print(
        "Sentences: {} model-written, {} from frames, {} from issues, {} from talk".format(*sizes)
    )


def flagged(detector: RequestDetector, texts: Sequence[str]) -> np.ndarray:
    return np.array([request.is_request for request in detector.detect(texts)])


def measure_replay(chat: Path, detector: RequestDetector, show: bool) -> list[str]:
    rows = [*read_rows(chat / "slack_replay/racket-general.jsonl")][TUNING_MESSAGES:]
    texts = [plain_text(row.text(), keep_code=True) for row in rows]
    start = time.process_time()
    found = [request for request in detector.detect(texts) if request.is_request]
    each = 1000 * (time.process_time() - start) / len(texts)
    weeks = (np.datetime64(rows[-1]["time"]) - np.datetime64(rows[0]["time"])) / np.timedelta64(
        1, "W"
    )
    groups = group_requests([request.sentence for request in found], load_encoder())
    print(
        f"Help channel: {len(found)} of {len(texts)} messages flagged, in {len(set(groups))} "
        f"groups; {len(found) / weeks:.1f} a week; {each:.1f} ms of CPU a message"
    )
    for group, request in (
        sorted(zip(groups, found, strict=True), key=lambda p: p[0]) if show else ()
    ):
        print(f"  {group} {request.confidence:.2f} {request.sentence[:200]!r}")
    return texts


def measure_learning(chat: Path, detector: RequestDetector, talk: Sequence[str]) -> None:
    """A maintainer decides on what the shipped model drafts from the training reviews."""
    reviews = [*read_rows(chat / "evernote/reviews.jsonl")]
    train, test = ([row for row in reviews if row["split"] == part] for part in ("train", "test"))
    drafts = [*compress(train, flagged(detector, [row.text() for row in train]))]
    confirmed = [row.text() for row in drafts if row.flag("improvement")]
    dismissed = [row.text() for row in drafts if not row.flag("improvement")]
    missed = [row.text() for row in train if row.flag("improvement") and row not in drafts]
    truth = np.array([row.flag("improvement") for row in test])
    print("| Detector | Review precision | Review recall | Help-channel messages flagged |")
    for name, learnt in {
        "shipped": detector,
        f"{len(confirmed)} confirmed, {len(dismissed)} dismissed": detector.learn(
            confirmed, dismissed
        ),
        f"and {len(missed)} missed ones": detector.learn(confirmed + missed, dismissed),
    }.items():
        found = flagged(learnt, [row.text() for row in test])
        print(
            f"| {name} | {truth[found].mean():.0%} | {found[truth].mean():.0%} "
            f"| {flagged(learnt, talk).sum()} of {len(talk)} |"
        )


def measure_grouping() -> None:
    plain = [sentence for same in written("request_groups")["test"] for sentence in same]
    print(
        f"Plain requests flagged: {flagged(RequestDetector.shipped(), plain).sum()} of {len(plain)}"
    )
    for part, thresholds in (("tuning", (0.45, 0.5, 0.55, 0.6, 0.65, 0.7)), ("test", (SAME,))):
        asks = [(n, s) for n, same in enumerate(written("request_groups")[part]) for s in same]
        for least in thresholds:
            groups = group_requests([s for _, s in asks], load_encoder(), least_similarity=least)
            pairs = [*combinations(range(len(asks)), 2)]
            same = np.array([asks[a][0] == asks[b][0] for a, b in pairs])
            joined = np.array([groups[a] == groups[b] for a, b in pairs])
            print(
                f"Grouping, {part}, at {least}: {(same & joined).sum()} of {same.sum()} pairs "
                f"joined, {(~same & joined).sum()} wrongly"
            )


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path), default="../shared/data")
@click.option("--rebuild", "rebuilding", is_flag=True, help="Fit the shipped weights, and stop.")
@click.option("--show", is_flag=True, help="Print each flagged sentence.")
def main(data: Path, rebuilding: bool, show: bool) -> None:
    if rebuilding:
        rebuild(data / "chat")
        return
    detector = RequestDetector.shipped(MemoEncoder(load_encoder()))
    talk = measure_replay(data / "chat", detector, show)
    measure_learning(data / "chat", detector, talk[:2000])
    measure_grouping()


if __name__ == "__main__":
    main()
