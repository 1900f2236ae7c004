"""Slack saying no."""


class Refusal(Exception):
    """`error` is Slack's name for the fault, and `details` say where it lies."""

    def __init__(self, error: str, *details: str, **fields: str) -> None:
        super().__init__(error, *details)
        self.error = error
        self.details = list(details)
        self.fields = fields
        self.during = ""

    def __str__(self) -> str:
        return ": ".join(filter(None, [self.during, self.error, "; ".join(self.details)]))

    def __repr__(self) -> str:
        return f"Refusal({self})"


class NotYet(Refusal):
    """A call overtook an ack. No app can prevent that, so it is not recorded as a fault."""
