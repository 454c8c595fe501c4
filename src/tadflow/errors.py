"""The errors that users see as one line, without a traceback."""


class TadflowError(Exception):
    """Something that the user can mend: a file, a setting, a missing program."""


class CalculationError(Exception):
    """A calculation failed because of its molecule, and would fail again."""


class MachineError(Exception):
    """A calculation was stopped from outside (killed, out of time), and may work next time."""


class FallbackWarning(UserWarning):
    """A calculation needed a second way. It is recorded in the molecule's `message`."""
