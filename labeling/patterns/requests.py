"""Whether a chat message asks for an improvement."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

from scipy import special

from labeling.batches import batched
from labeling.encoder import Encoder
from labeling.encoder.english import english_encoder
from labeling.patterns.feedback import SIGNS, FeedbackModel, Sentences, cues
from labeling.patterns.learning import reweighed

REQUEST = 0.6
"""From this confidence on, a message counts as a request."""

_TEXTS_AT_ONCE = 500


@dataclass(frozen=True, slots=True)
class Request:
    is_request: bool
    confidence: float
    sentence: str
    """The sentence that most likely asks, verbatim."""
    matches: tuple[str, ...]
    """The shipped patterns that occur in it."""


@dataclass(frozen=True)
class RequestDetector:
    model: FeedbackModel
    encoder: Encoder
    confirmed: Sequence[str] = ()
    dismissed: Sequence[str] = ()

    @classmethod
    def shipped(cls, encoder: Encoder | None = None) -> "RequestDetector":
        default = english_encoder(encoder.name if encoder else None)
        return cls(FeedbackModel.load(default), default)

    def detect(self, texts: Sequence[str]) -> list[Request]:
        names = [str(cue) for cue in cues("request")]
        found = []
        for batch in batched(texts, _TEXTS_AT_ONCE):
            sentences = Sentences(batch)
            scores = self.model.scores(sentences)[:, SIGNS.index("request")]
            rows = sentences.best(scores)
            asking = [sentences.verbatim[row] for row in rows]
            before = special.expit(sentences.pooled(scores))
            after = reweighed(before, asking, self.confirmed, self.dismissed, self.encoder).tolist()
            for row, sentence, confidence in zip(rows, asking, after, strict=True):
                matches = tuple(compress(names, sentences.fired["request"][row]))
                found.append(Request(confidence >= REQUEST, confidence, sentence, matches))
        return found

    def learn(self, confirmed: Sequence[str], dismissed: Sequence[str]) -> "RequestDetector":
        """A detector that leans towards these decisions. Earlier learning is forgotten."""
        plain = RequestDetector(self.model, self.encoder)
        asked = ([each.sentence for each in plain.detect(own)] for own in (confirmed, dismissed))
        return RequestDetector(self.model, self.encoder, *asked)
