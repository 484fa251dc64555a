"""The two ways in which work stops without being a fault of the program."""


class UserError(Exception):
    """Something the user can mend. The message is one sentence that names the cause."""


class Cancelled(Exception):
    """Raised by a progress callback to stop the job that called it."""
