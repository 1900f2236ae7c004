"""Looking after the intents: the page of each, and renaming, merging, splitting and deleting."""
