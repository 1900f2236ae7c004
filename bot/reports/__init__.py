"""Bug reports and requests out of channel talk."""
