"""LFs over embeddings, which learn from the unlabelled pool too.

Each of them scores every intent, where a rule votes for one.
"""
