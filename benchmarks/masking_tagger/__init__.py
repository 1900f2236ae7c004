"""Building the lexicon and the tagger that ship in `labeling/masking/weights`."""
