"""What 300 reads do for a real Rasa: autolf's review beside an inbox sorted by confidence."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import click

from benchmarks.command_line import data_argument
from benchmarks.labeler_tasks import OUT_OF_SCOPE, rows
from benchmarks.rasa_labels import LIGHT, rasa_worker
from benchmarks.reading import Bot
from benchmarks.reviewer import reviewing
from labeling.encoder import MemoEncoder, load_encoder
from labeling.examples import Example, TrainingData
from labeling.text import normalize

READS, INTENTS, TRAFFIC, TESTED = 300, 60, 1_500, 700


@click.command(help=__doc__)
@data_argument
def main(data: Path) -> None:
    # The set's intents are whole questions, and Rasa reads a slash in a name as a retrieval intent.
    start, traffic, test = (
        [replace(row, intent=row.intent.replace("/", " ")) for row in rows(data, f"vira/{part}")]
        for part in ("train_5", "traffic", "test")
    )
    # Rasa takes minutes to train on all of them.
    asked = Counter(row.intent for row in traffic if row.intent != OUT_OF_SCOPE)
    intents = dict(asked.most_common(INTENTS))
    start, traffic, test = (
        [r for r in part if r.intent in intents] for part in (start, traffic, test)
    )
    bot = Bot(start, traffic[:TRAFFIC], test[:TESTED])
    waiting = bot.waiting

    with rasa_worker(LIGHT) as rasa:

        def train(name: str, examples: Sequence[Example], also: Sequence[Example] = ()) -> dict:
            texts = [row.text for row in (*bot.unseen, *also)]
            said = rasa(examples, texts)
            accuracy = bot.accuracy([each.intent for each in said[: len(bot.unseen)]])
            print(
                f"{name}: {len(examples)} examples, {accuracy:.1f}% of {len(bot.unseen)}",
                flush=True,
            )
            return dict(zip(map(normalize, texts), said, strict=True))

        logged = latest = train("Before", start, bot.traffic)
        examples = list(start)
        for reads in (READS // 2, READS):
            waiting.sort(key=lambda row, said=latest: said[normalize(row.text)].confidence)
            read, waiting = waiting[: READS // 2], waiting[READS // 2 :]
            examples += read
            latest = train(f"Inbox, {reads} reads", examples, waiting * (reads < READS))

        # The workspace logs Rasa's predictions, as it would from the tracker store.
        with (
            reviewing(TrainingData(tuple(start)), MemoEncoder(load_encoder())) as review,
            patch.multiple(
                review.workspace.nlu,
                is_a_labeler=False,
                parse=lambda texts: [logged[normalize(text)] for text in texts],
            ),
        ):
            review.log(bot.traffic)
            review.read(READS)
            print(review.summary())
            approved = review.trainable()
        train(f"autolf, {READS} reads", approved)
        train("The same without unread approvals", [each for each in approved if each.read])


if __name__ == "__main__":
    main()
