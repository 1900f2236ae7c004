"""Rasa 3.6, reached by its command line and HTTP API and never imported."""
