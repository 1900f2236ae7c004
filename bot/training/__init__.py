"""The training data, and retraining, deploying and rolling back the NLU."""
