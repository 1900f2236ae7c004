"""One module a command, each with a `command`.

`--help` imports them all, so each imports its libraries inside the function.
"""
