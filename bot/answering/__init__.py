"""Answering questions, for teams without an assistant."""
