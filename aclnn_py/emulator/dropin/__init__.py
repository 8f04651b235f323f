"""Libraries under CANN's names, through which unmodified programs reach the emulator."""


class DropInError(RuntimeError):
    """The drop-in libraries cannot be built or used here. The message says what to do."""
