"""The help desk: the FAQ sheet, feedback, hand-overs, and learning from people's replies."""
