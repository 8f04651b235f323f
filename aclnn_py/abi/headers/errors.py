"""How trouble with a header is reported."""


class HeaderError(ValueError):
    """A header, or the declaration that was asked for, cannot be read."""


class HeaderWarning(UserWarning):
    """One declaration or one file was left out; the others were read."""
