"""Which earlier message each message of a channel replies to."""
