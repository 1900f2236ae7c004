"""Texts and arrays in, labels out. Usable alone as a library."""
