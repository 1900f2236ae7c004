"""The pattern language, its genetic search, and the classifiers that patterns teach."""
