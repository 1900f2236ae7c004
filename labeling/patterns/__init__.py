"""The pattern language, its genetic search, and the classifiers trained on patterns' labels."""
