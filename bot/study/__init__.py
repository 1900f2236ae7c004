"""The report of `autolf evaluate`."""
