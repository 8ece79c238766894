"""The one kind of failure that is shown to users as it stands."""


class InputError(Exception):
    """Something the user gave can't be used. The message names the cause and, if any, the fix."""
