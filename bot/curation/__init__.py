"""Finding new topics in the traffic, and auditing the examples."""
