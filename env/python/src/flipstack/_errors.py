"""The exceptions of this package."""


class FlipstackError(Exception):
    """The base of every exception here."""


class BinaryNotFoundError(FlipstackError, FileNotFoundError):
    """The flipstack program is missing."""


class VersionError(FlipstackError):
    """The program and this package speak different versions of the protocol."""


class ServerError(FlipstackError):
    """The server cannot start, has ended or been closed, or does not answer within the ``timeout``."""


class IllegalActionError(FlipstackError):
    """A policy chose an action outside the mask. The message shows the position."""


class RequestError(FlipstackError, ValueError):
    """The server refused an argument. The environment is unchanged."""
