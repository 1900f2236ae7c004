"""Erasing messages, and all that was made from them."""
