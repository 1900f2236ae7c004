"""The workspace's labeler: fitting it, and the maintainers' choices about its LFs."""
