"""One small interface, with the embedded NLU and Rasa behind it."""
