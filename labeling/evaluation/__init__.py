"""How good an NLU is, and whether a new one may replace it."""
