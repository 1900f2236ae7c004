"""A Rasa project's files and tracker store, read and written without importing Rasa."""
