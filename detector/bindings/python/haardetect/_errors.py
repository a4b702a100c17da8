"""The exceptions. The extension module raises them by name."""


class Error(Exception):
    """The base of haardetect's errors."""


class ArgumentError(Error, ValueError):
    """An image, option or setting that is invalid or past a limit."""


class CascadeError(Error):
    """A cascade that cannot be found, read or used."""


class DeviceError(Error, RuntimeError):
    """A GPU that is missing, out of memory or failing."""
