"""Reviewing suggested labels in batches, and the history of decisions."""
