"""Readers and writers of files as people save them."""
