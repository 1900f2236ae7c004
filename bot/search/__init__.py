"""Finding logged messages by their words and their meaning, and labelling them."""
