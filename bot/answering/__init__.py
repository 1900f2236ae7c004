"""Parsing what members ask, and replying to them."""
