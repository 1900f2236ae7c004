"""The one error that is shown to people as it is."""


class InputError(Exception):
    """Something the user can mend. The message names the cause, and the file and line if any."""
