"""Rebuilding the shipped lexicon and tagger. It needs torch, faker, mimesis and django."""

import random
from pathlib import Path

import click
import numpy as np
import torch
from safetensors.numpy import load_file, save_file
from torch import nn
from torch.nn.utils.rnn import pad_sequence

from benchmarks.command_line import data_argument
from benchmarks.masking_tagger import lexicon
from benchmarks.masking_tagger.texts import UNKNOWN, Pieces, Writer
from labeling.batches import batched
from labeling.masking import words
from labeling.masking.tagger import DILATIONS, KINDS, WEIGHTS
from labeling.masking.words import Lexicon, Listed
from labeling.progress import track

_SPELLING, _WIDTH, _BATCH = 24, 64, 128


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.spellings = nn.EmbeddingBag(words.BUCKETS, _SPELLING)
        self.shapes = nn.Embedding(words.SHAPES, _WIDTH)
        self.word = nn.Linear(_SPELLING + words.FACTS, _WIDTH)
        self.mixes = nn.ModuleList(nn.Linear(3 * _WIDTH, _WIDTH) for _ in DILATIONS)
        self.out = nn.Linear(_WIDTH, len(KINDS))
        for table in (self.spellings, self.shapes):
            nn.init.normal_(table.weight, std=0.1)

    def forward(self, known: torch.Tensor, shapes: torch.Tensor) -> torch.Tensor:
        present = (shapes >= 0).unsqueeze(-1)
        x = (self.word(known).relu() + self.shapes(shapes.clamp(min=0))) * present
        for mix, reach in zip(self.mixes, DILATIONS, strict=True):
            padded = nn.functional.pad(x, (0, 0, reach, reach))
            around = torch.cat([padded[:, : -2 * reach], x, padded[:, 2 * reach :]], -1)
            x = (x + mix(around).relu()) * present
        return self.out(x)

    def arrays(self) -> dict[str, np.ndarray]:
        dense = {"word": self.word, "out": self.out}
        dense |= {f"mix{layer}": mix for layer, mix in enumerate(self.mixes)}
        tensors = {"spellings": self.spellings.weight, "shapes": self.shapes.weight}
        for name, layer in dense.items():
            tensors |= {name: layer.weight.T, f"{name}_bias": layer.bias}
        return {name: t.detach().contiguous().half().numpy() for name, t in tensors.items()}


def _encoded(pieces: Pieces, vocabulary: dict[str, int]) -> torch.Tensor:
    """(words, 3): each word's number, shape and tag."""
    text = "".join(piece for piece, _ in pieces)
    tags = [tag for piece, tag in pieces for _ in piece]
    found = list(words.WORD.finditer(text))
    numbers = [vocabulary.setdefault(word[0].lower(), len(vocabulary)) for word in found]
    columns = [numbers, words.shapes(text, found), [tags[word.start()] for word in found]]
    return torch.from_numpy(np.array(columns, dtype=np.int64).T)


def _train(writer: Writer, known: Lexicon, count: int, epochs: int) -> Network:
    vocabulary: dict[str, int] = {}
    texts = [_encoded(writer.text(), vocabulary) for _ in track(range(count), "Writing")]
    spellings = [np.array(words.spelling(word)) for word in vocabulary]
    facts = torch.from_numpy(np.array([known.facts(word) for word in vocabulary]))
    texts = sorted(filter(len, texts), key=len)
    batches = [pad_sequence(some, True, UNKNOWN) for some in batched(texts, _BATCH)] * epochs
    random.Random(0).shuffle(batches)

    network = Network()
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 8e-3, total_steps=len(batches))
    for batch in track(batches, "Training"):
        numbers, shapes, tags = batch.unbind(-1)
        distinct, places = numbers.clamp(min=0).unique(return_inverse=True)
        bags = [spellings[number] for number in distinct.tolist()]
        offsets = torch.from_numpy(np.cumsum([0, *map(len, bags[:-1])]))
        spelled = network.spellings(torch.from_numpy(np.concatenate(bags)), offsets)[places]
        listed = facts[distinct][places]
        # Every name here is in the lexicon, and many in real messages are not.
        is_word = listed[..., Listed.ENGLISH_WORD.bit_length() - 1] > 0
        unlisted = (tags > 0) & ~is_word & (torch.rand(tags.shape) < 0.25)
        listed[..., : len(words.NAME_LISTS)] *= ~unlisted.unsqueeze(-1)
        listed *= ~(~is_word & (torch.rand(tags.shape) < 0.06)).unsqueeze(-1)
        spelled = spelled * (torch.rand(tags.shape) > 0.1).unsqueeze(-1)
        scores = network(torch.cat([spelled, listed], -1), shapes)
        # Summed, so that a short text counts for no more than its words.
        loss = nn.functional.cross_entropy(scores.flatten(0, 1), tags.flatten(), reduction="sum")
        optimizer.zero_grad()
        (loss / _BATCH).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 3)
        optimizer.step()
        schedule.step()
    return network


@click.command(help=__doc__)
@data_argument
@click.option("--dictionary", type=Path, help="SCOWL's word list: also rebuild the lexicon.")
@click.option("--texts", default=320_000)
@click.option("--epochs", default=2)
def main(data: Path, dictionary: Path | None, texts: int, epochs: int) -> None:
    torch.manual_seed(0)
    if dictionary:
        save_file(lexicon.build(dictionary), WEIGHTS / "lexicon.safetensors")
    known = Lexicon(load_file(WEIGHTS / "lexicon.safetensors"))
    network = _train(Writer(data, known), known, texts, epochs)
    save_file(network.arrays(), WEIGHTS / "tagger.safetensors")


if __name__ == "__main__":
    main()
