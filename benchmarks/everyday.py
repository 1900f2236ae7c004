"""Bugs and requests in everyday talk and in reviews. `--rebuild` fits the shipped weights."""

from pathlib import Path

import click
import numpy as np

from benchmarks.command_line import data_argument
from benchmarks.feedback_fitting import Fitting
from benchmarks.feedback_sources import (
    HELD_OUT,
    Source,
    conversations,
    evernote,
    reports,
    training_sources,
)
from benchmarks.reports import f1
from labeling.dialogs.detect import BUG, Detector
from labeling.encoder.english import english_encoder
from labeling.encoder.layers import MemoLayers
from labeling.patterns.feedback import WEIGHTS

LEFT_OUT = (
    "product commerce chatter train_office jha angular gitter",
    "operations engineering office questions train_products panichella appium dl4j",
    "creative messaging threads community train_technical maalej docker typescript",
)


def show(source: Source, detector: Detector) -> None:
    found = detector.find([each.dialog for each in source.dialogs])
    line = f"  {source.name:16} {len(found):5}"
    for kind, right, said in (
        ("bugs", [d.is_bug for d in source.dialogs], [f.bug.probability >= BUG for f in found]),
        ("requests", [d.is_request for d in source.dialogs], [bool(f.requests) for f in found]),
    ):
        if any(right):
            line += f"  {sum(right):4} {kind} {f1(np.array(right), np.array(said)).round(1)}"
        elif None not in right:
            line += f"  {sum(said):4} false {kind}"
    told = [(d.report, f.bug.position) for d, f in zip(source.dialogs, found, strict=True)]
    if placed := [right == said for right, said in told if right is not None]:
        line += f"  right message {sum(placed)} of {len(placed)}"
    print(line)


@click.command(help=__doc__)
@data_argument
@click.option("--rebuild", is_flag=True, help="Fit on all sources, replace the weights, stop.")
@click.option("--leave-out", is_flag=True, help="Also refit with each source left out.")
def main(data: Path, rebuild: bool, leave_out: bool) -> None:
    if not rebuild:
        print("The shipped weights, on sources that they never saw (precision, recall, F1):")
        for source in conversations(HELD_OUT), reports("test"), evernote(data / "chat"):
            show(source, Detector.load())
    if rebuild or leave_out:
        fitting = Fitting(training_sources(data), MemoLayers(english_encoder()))
        if rebuild:
            detector = fitting.detector()
            detector.feedback.save(WEIGHTS)
            detector.save(Detector.SHIPPED)
            return
        for names in map(str.split, LEFT_OUT):
            print("Fitted without these:")
            detector = fitting.detector(names)
            for source in fitting.sources:
                if source.name in names:
                    show(source, detector)


if __name__ == "__main__":
    main()
