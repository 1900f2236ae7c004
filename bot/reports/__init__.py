"""Drafting bug reports and requests from channel talk, and filing them."""
