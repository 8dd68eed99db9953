"""The one exception that means "fix your input"."""


class InputError(ValueError):
    """Input that cannot be used. The message is one line and names the cause."""
