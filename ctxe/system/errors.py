"""The failures that ctxe reports to its user."""

from typing import Any

INVALID_PARAMS = "INVALID_PARAMS"


class CtxeError(Exception):
    """A failure whose message names its cause and the next step."""

    def __init__(self, code: str, message: str, **details: Any) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.details = details

    def as_json(self) -> dict[str, Any]:
        return {"error": {"code": self.code, "message": self.message, "details": self.details}}


class InvalidParams(CtxeError):
    """The call itself was wrong. On the command line this is exit status 2."""

    def __init__(self, message: str, **details: Any) -> None:
        super().__init__(INVALID_PARAMS, message, **details)


def storage_error(error: OSError) -> CtxeError:
    """What to tell the user when the system refuses a read or a write."""
    place = f" ({error.filename})" if error.filename else ""
    return CtxeError(
        "STORAGE",
        f"{error.strerror or error}{place}. Free some space or fix the permissions there, "
        "or point CTXE_HOME at a writable folder, then try again.",
        errno=error.errno,
    )
