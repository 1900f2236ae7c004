"""What embeddings get wrong about wording: boilerplate, negations and two requests in one text."""
