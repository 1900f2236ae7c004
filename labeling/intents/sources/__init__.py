"""Labeling functions over embeddings, which learn from the unlabelled pool too.

Each of these sources scores every intent, where a rule votes for one.
"""
