"""The exceptions. Each is also the built-in one of its kind."""


class Error(Exception):
    """Any failure of hmsx. The message names its cause."""


class ArgumentError(Error, ValueError):
    """A shape, index or size is wrong."""


class OutOfMemoryError(Error, MemoryError):
    """The work does not fit in memory."""


class DeviceError(Error, RuntimeError):
    """No device that was asked for can serve, or the device failed."""


class NotFiniteError(Error, ArithmeticError):
    """The result depends on NaN, infinity, or a negative length or rate."""
